"""A Sphinx extension for the pages that are generated from the runs and the registry."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from analysis_lib.listings.registry import data_sets
from analysis_lib.reporting.markup import as_markdown
from analysis_lib.running import downloads, findings
from analysis_lib.running.runs import STORED, read_runs

# Takes the project's folder and what the page asks for. Gives Markdown or, for a role, plain text.
type Writer = Callable[[Path, str], str]


def data_card(_project: Path, name: str) -> str:
    entry = data_sets()[name]
    getting = "it comes with the project" if entry.is_bundled else f"`compendium fetch {name}`"
    facts = {"Name": f"`{name}`", "Source": as_markdown(entry.credit), "Licence": entry.licence, "To get it": getting}
    lines = [entry.about, "", *(f"**{key}:** {value}\\" for key, value in facts.items()), "**Quirks:**", ""]
    return "\n".join([*lines, *(f"- {as_markdown(quirk)}" for quirk in entry.quirks)])


def _directive(write: Writer) -> type[SphinxDirective]:
    class Generated(SphinxDirective):
        optional_arguments, final_argument_whitespace, has_content = 1, True, True

        def run(self) -> list[nodes.Node]:
            self.env.note_reread()
            return self.parse_text_to_nodes(write(Path(self.env.srcdir), "\n".join([*self.arguments, *self.content])))

    return Generated


def _role(write: Writer) -> SphinxRole:
    class Generated(SphinxRole):
        def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
            self.env.note_reread()
            return [nodes.Text(write(Path(self.env.srcdir), " ".join(self.text.split())))], []

    return Generated()


def _write_notebooks(app: Sphinx, error: Any) -> None:
    for run in () if error else read_runs(Path(app.srcdir)):
        path = Path(app.outdir, STORED, f"{run.name}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(downloads.chapter_notebook(run, Path(app.srcdir)), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    of_results = findings.grid_of_claims, findings.scorecard, findings.forest_plot, findings.means
    for write in (*of_results, downloads.packages, downloads.citation, downloads.licence, data_card):
        app.add_directive(write.__name__.replace("_", "-"), _directive(write))
    for quote in (findings.result, findings.effect, findings.tally):
        app.add_role(quote.__name__, _role(quote))
    app.connect("build-finished", _write_notebooks)
    return {"parallel_read_safe": True}
