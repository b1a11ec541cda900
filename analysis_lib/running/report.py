"""One study on one file, to an executed notebook and a one-file HTML report."""

import html
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.project import NOTEBOOKS, ROOT
from analysis_lib.reporting import outputs
from analysis_lib.reporting.parameters import coerce
from analysis_lib.running.execute import execute

LOCAL_LINK = re.compile(r"\[([^]]+)\]\(([^):]+\.(?:md|ipynb)(?:#[\w-]+)?)\)")
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>body {{ font: 1rem/1.6 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }}
p {{ overflow-wrap: break-word }} img {{ max-width: 100% }} pre {{ overflow-x: auto }}
{style}</style></head>
<body>{body}</body></html>
"""


def run_study(study: str, parameters: Mapping[str, Any]) -> tuple[Path, list[str]]:
    """Run a study. Returns the report's path, and what became of any file in the way.

    A project's own copy of the notebook is used.
    """
    if study not in NOTEBOOKS:
        raise InputError(f"There is no study {study!r}. {did_you_mean(study, NOTEBOOKS)}")
    path = Path(NOTEBOOKS[study])
    source = path if path.is_file() else ROOT / path
    # A reader may have set the data or the folder in the notebook itself.
    settings = {}
    for name, declared in papermill.inspect_notebook(source).items():
        if name in ("output_dir", *outputs.INPUTS):
            settings[name] = coerce(name, parameters.get(name, declared["default"].strip("'\"")), str | None)
    outputs.check_folder(settings)
    notebook, files = execute(source, parameters)
    files |= {path.name: nbformat.writes(notebook).encode(), "report.html": report_html(notebook).encode()}
    settings["data"] = settings.get("data") or json.loads(files["results.json"])["data"]
    folder, notes = outputs.publish_run(study, settings, files)
    return folder / "report.html", notes


def report_html(executed: NotebookNode) -> str:
    """The notebook's prose and results, without code or scripts."""
    markdown, parts = MarkdownIt().enable("table"), []
    for cell in executed.cells:
        if cell.cell_type == "markdown" and "not-in-report" not in cell.metadata.get("tags", []):
            # A report travels alone, so its links to the manual would lead nowhere.
            parts.append(markdown.render(LOCAL_LINK.sub(r"\1", cell.source)))
        for output in cell.get("outputs", []):
            data = output.get("data", {"text/plain": output.get("text", "")})
            if "image/png" in data:
                parts.append(f'<img alt="A figure" src="data:image/png;base64,{data["image/png"]}">')
            elif "text/html" in data or "text/markdown" in data:
                parts.append(data.get("text/html") or markdown.render(data["text/markdown"]))
            elif output.get("name") != "stderr":
                parts.append(f"<pre>{html.escape(data.get('text/plain', ''))}</pre>")
    title = html.escape(executed.cells[0].source.partition("\n")[0].lstrip("# "))
    style = (ROOT / "book/_static/results.css").read_text("utf-8")
    return PAGE.format(title=title, style=style, body="\n".join(parts))
