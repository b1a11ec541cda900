"""The manual's tables of parameters, from the notebooks. `python -m tests.parameter_tables` rewrites them.

They are plain Markdown, so that they show in JupyterLab too.
"""

import re

import papermill

from analysis_lib.project import NOTEBOOKS, ROOT
from analysis_lib.reporting.markup import markdown_table

PAGE = ROOT / "book/manual/parameters.md"


def current_page():
    rows = {}
    for study, path in NOTEBOOKS.items():
        declared = papermill.inspect_notebook(ROOT / path).values()
        rows[study.title()] = [[f"`{own['name']}`", f"`{own['default']}`", own["help"]] for own in declared]
    common = [row for row in rows["Spain"] if all(row in own for own in rows.values())]
    tables = {name: [row for row in own if row not in common] for name, own in rows.items()}
    tables["Every notebook"] = common
    text = PAGE.read_text()
    for heading, own in tables.items():
        table = markdown_table(["Parameter", "Default", "Meaning"], own).replace("<", "&lt;")
        text = re.sub(rf"(?<=## {heading}\n\n)(.+\n)+", lambda _, table=table: table + "\n", text)
    return text


if __name__ == "__main__":
    PAGE.write_text(current_page())
