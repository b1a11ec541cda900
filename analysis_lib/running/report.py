"""One study on one file, to an executed notebook and a one-file HTML report."""

import html
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.project import NOTEBOOKS, ROOT
from analysis_lib.reporting.outputs import publish
from analysis_lib.running.execute import execute, output_folder

PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>body {{ font: 1rem/1.6 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }}
p {{ overflow-wrap: break-word }}
{style}</style></head>
<body>{body}</body></html>
"""


def run_study(study: str, parameters: Mapping[str, Any]) -> Path:
    """Run a study, and return the report's path. A project's own copy of the notebook is used."""
    if study not in NOTEBOOKS:
        raise InputError(f"There is no study {study!r}. {did_you_mean(study, NOTEBOOKS)}")
    notebook = Path(NOTEBOOKS[study])
    executed = execute(notebook if notebook.is_file() else ROOT / notebook, parameters, study)
    folder = output_folder(executed)
    files = {notebook.name: nbformat.writes(executed), "report.html": report_html(executed)}
    publish(folder, {name: text.encode() for name, text in files.items()}, add=True)
    return folder / "report.html"


def report_html(executed: NotebookNode) -> str:
    """The notebook's prose and results, without code or scripts."""
    markdown, parts = MarkdownIt().enable("table"), []
    for cell in executed.cells:
        if cell.cell_type == "markdown":
            parts.append(markdown.render(cell.source))
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "image/png" in data:
                parts.append(f'<img alt="A figure" src="data:image/png;base64,{data["image/png"]}">')
            else:
                parts.append(data.get("text/html") or markdown.render(data.get("text/markdown", "")))
    title = html.escape(executed.cells[0].source.partition("\n")[0].lstrip("# "))
    style = (ROOT / "book/_static/results.css").read_text("utf-8")
    return PAGE.format(title=title, style=style, body="\n".join(parts))
