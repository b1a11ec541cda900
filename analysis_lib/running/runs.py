"""The book's runs: a notebook plus its parameters, executed only when something changed."""

import hashlib
import json
import math
import re
import shutil
import sys
import time
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
import pydantic
import yaml

from analysis_lib.errors import InputError
from analysis_lib.listings import registry
from analysis_lib.plain_yaml import load_yaml
from analysis_lib.project import PACKAGE, ROOT
from analysis_lib.reporting.outputs import INPUTS, check_folder, publish
from analysis_lib.reporting.parameters import shareable
from analysis_lib.running.execute import execute

STORED = Path("book/runs")
CACHE = Path("_build/runs")
CITATION = re.compile(r"\[[^]]+\]\(\.\./book/references\.md#(\w+)\)")
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 0.03, 0.015


class BookRun(pydantic.BaseModel, extra="forbid"):
    """One entry of ``book/runs.yml``. `cover` names the figure that stands for the run."""

    name: str
    title: str
    notebook: Path
    parameters: dict[str, Any]
    cover: str | None = None

    @property
    def chapter(self) -> Path:
        """The folder that holds the executed chapter, its results and its cover."""
        return CACHE / self.name / "chapter"

    @property
    def can_execute(self) -> bool:
        known = registry.registered(self.parameters.get("data"))
        return known is None or known.is_fetched

    def key(self) -> str:
        """A hash of all that the run depends on."""
        inputs = [registry.fingerprint(self.parameters[n]) for n in INPUTS if self.parameters.get(n)]
        return hash_files([self.notebook], self.model_dump_json(), *inputs, software_key())

    def is_current(self, key: str) -> bool:
        stamp = CACHE / self.name / "key"
        return stamp.is_file() and stamp.read_text() == key and self.chapter.is_dir()

    def execute(self, key: str, n_jobs: int) -> str:
        """Execute the notebook and keep its chapter. Returns a line of progress."""
        start = time.perf_counter()
        stamp = CACHE / self.name / "key"
        stamp.unlink(missing_ok=True)
        try:
            check_folder(self.parameters)
            notebook, files = execute(self.notebook, {"n_jobs": n_jobs} | self.parameters)
        except InputError as error:
            raise InputError(f"Run {self.name}: {error}") from None
        publish(Path(self.parameters.get("output_dir") or CACHE / self.name / "outputs"), files)
        shutil.rmtree(self.chapter, ignore_errors=True)
        self.chapter.mkdir(parents=True)
        nbformat.write(self._as_chapter(notebook), self.chapter / f"{self.name}.ipynb")
        (self.chapter / f"{self.name}.json").write_bytes(files["results.json"])
        if cover := files.get(f"figures/{self.cover}.png"):
            (self.chapter / f"{self.name}.png").write_bytes(cover)
        stamp.write_text(key)
        return f"{self.name}: executed in {time.perf_counter() - start:.0f} s"

    def stamp_on(self, notebook: nbformat.NotebookNode, note: str) -> None:
        """Give a notebook the run's title, a note under it, and the run's values in its parameters cell."""
        notebook.cells[0].source = f"# {self.title}\n\n{note}\n" + notebook.cells[0].source.partition("\n")[2]
        for cell in notebook.cells:
            for name, value in (
                shareable(self.parameters).items() if "parameters" in cell.metadata.get("tags", []) else ()
            ):
                shown = repr(value).replace("\\", "\\\\")
                cell.source = re.sub(rf"(?m)^({name}\b[^=]*= ).+?(  # .*)?$", rf"\g<1>{shown}\2", cell.source)

    def _as_chapter(self, notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
        """The executed notebook, with links and citations that work from ``book/runs``."""
        address = quote(f"{self.name}.ipynb")
        self.stamp_on(notebook, f'<a class="download" href="{address}" download>Download this chapter’s notebook</a>')
        notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata["tags"]]
        for cell in notebook.cells:
            # The book folds cells by their tags, and would fold them twice.
            cell.metadata.pop("jupyter", None)
            cell.source = re.sub(r"\A# papermill_description=.*\n", "", cell.source)
            if cell.cell_type == "markdown":
                cell.source = CITATION.sub(r"{cite:t}`\1`", cell.source).replace("](../book/", "](../")
        return notebook

    def differences(self) -> list[str]:
        """How the stored run differs from the executed one: in cells, verdicts or headline figures."""
        if not (STORED / f"{self.name}.ipynb").is_file():
            return ["it has never been stored"]
        cells = [
            [cell.source for cell in nbformat.read(folder / f"{self.name}.ipynb", 4).cells]
            for folder in (STORED, self.chapter)
        ]
        stored, fresh = (json.loads((folder / f"{self.name}.json").read_bytes()) for folder in (STORED, self.chapter))
        differences = result_differences(stored, fresh)
        return differences if cells[0] == cells[1] else ["its cells differ", *differences]


def result_differences(stored: dict[str, Any], fresh: dict[str, Any]) -> list[str]:
    old, new = (
        {"input": r["sha256"], **r["headline"], **{c["claim"]: c["verdict"] for c in r["claims"]}}
        for r in (stored, fresh)
    )

    def same(a: Any, b: Any) -> bool:
        if isinstance(a, float) and isinstance(b, float):
            return math.isclose(a, b, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
        return a == b

    return [
        f"{name}: {old.get(name)} is now {new.get(name)}"
        for name in old | new
        if not same(old.get(name), new.get(name))
    ]


def read_runs(project: Path = Path()) -> list[BookRun]:
    path = project / "book/runs.yml"
    if not path.is_file():
        raise InputError(
            "There is no book/runs.yml here. Go to the project's folder, or make one with `compendium init DIR`."
        )
    try:
        runs = [BookRun(name=name, **entry) for name, entry in load_yaml(path.read_text("utf-8")).items()]
    except (yaml.YAMLError, pydantic.ValidationError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} cannot be read. Each run needs a title, a notebook and parameters. {error}"
        ) from error
    for run in runs:
        if not (project / run.notebook).is_file() or not run.parameters.get("data"):
            raise InputError(f"Run {run.name} needs a notebook that exists, and data among its parameters.")
    return runs


def hash_files(paths: Iterable[Path], *extra: str) -> str:
    parts = [f"{path.name}:{registry.sha256(path)}" for path in sorted(paths) if path.is_file()]
    return hashlib.sha256("\n".join([*parts, *extra]).encode()).hexdigest()


def software_key() -> str:
    """A hash of the library, its bundled data, Python and every installed version."""
    versions = sorted(f"{d.name}=={d.version}" for d in metadata.distributions())
    return hash_files(
        [*PACKAGE.rglob("*.py"), *PACKAGE.glob("listings/words/*"), *(ROOT / "data").iterdir()], *versions, sys.version
    )
