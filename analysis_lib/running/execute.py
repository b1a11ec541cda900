"""Executing one notebook through papermill."""

import io
import logging
import re
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbformat import NotebookNode

from analysis_lib.errors import InputError, MissingColumnError
from analysis_lib.progress import step
from analysis_lib.reporting.outputs import LOCAL, published
from analysis_lib.reporting.parameters import shareable

# As `-m ipykernel_launcher`. Importing the libraries makes millions of objects, which Python would keep sweeping.
LAUNCH = (
    "import gc, sys; gc.set_threshold(100_000); sys.path[:] = filter(None, sys.path); "
    "from ipykernel.kernelapp import launch_new_instance; launch_new_instance()"
)
ERRORS = {kind.__name__: kind for kind in (InputError, MissingColumnError)}


class Executed(NamedTuple):
    """A notebook that has run, and its files, which are not yet published."""

    notebook: NotebookNode
    files: dict[str, bytes]


class _OwnKernel(AsyncKernelManager):
    """A kernel on this interpreter, whichever one the name python3 is registered to."""

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=[sys.executable, "-c", LAUNCH, "-f", "{connection_file}"], language="python")


def execute(notebook: Path, parameters: Mapping[str, Any]) -> Executed:
    """Run a notebook with a temporary `output_dir`, so that its files can be published together with its report."""
    # The notebook reports an unknown parameter itself, and better.
    logging.getLogger("papermill").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder, step("Starting the notebook") as rename:

        def name_the_step(cell: NotebookNode, cell_index: int) -> None:
            if cell.cell_type == "markdown" and (headings := re.findall(r"(?m)^#{2,} (.+)", cell.source)):
                rename(headings[-1])

        try:
            executed = papermill.execute_notebook(
                notebook,
                None,
                {**parameters, "output_dir": folder},
                progress_bar=False,
                on_cell_start=name_the_step,
                kernel_name="python3",
                kernel_manager_class=_OwnKernel,
                extra_arguments=["--log-level=CRITICAL", "--HistoryManager.hist_file=:memory:"],
            )
        except papermill.PapermillExecutionError as error:
            if kind := ERRORS.get(error.ename):
                raise kind(error.evalue) from None
            raise
        files = published(Path(folder))
    if not files:
        raise InputError("The notebook wrote no results. It must call page.finish.")
    return Executed(_fit_to_share(nbformat.from_dict(executed), parameters), files)


def _fit_to_share(notebook: NotebookNode, parameters: Mapping[str, Any]) -> NotebookNode:
    """The notebook without papermill's metadata, the temporary folder's name, and any address that was typed in."""
    notebook.metadata.pop("papermill", None)
    for number, cell in enumerate(notebook.cells):
        tags = cell.metadata.get("tags", [])
        cell.id, cell.metadata = f"cell-{number}", {"tags": tags}
        if {"hide-input", "remove-input", "injected-parameters"} & set(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "injected-parameters" in tags:
            cell.source = "\n".join(f"{name} = {value!r}" for name, value in shareable(parameters).items())
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if output.get("metadata") != LOCAL]
    return notebook


def side_by_side(runs: Mapping[str, Callable[[int], str]], say: Callable[[str], None]) -> None:
    """Call each named run with its share of the cores, and `say` what each returns as it ends."""
    # Each run may take a few GB, so memory and not the cores limits how many go at once.
    at_once = min(max(len(runs), 1), joblib.cpu_count(), 3)
    # joblib replaces a worker whose memory has grown between runs, and loses nothing by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    waiting = list(runs)
    tasks = (joblib.delayed(_named)(name, run, joblib.cpu_count() // at_once) for name, run in runs.items())
    finished = joblib.Parallel(at_once, batch_size=1, return_as="generator_unordered")(tasks)
    while waiting:
        with step(f"Executing {', '.join(waiting[:at_once])}"):
            name, line = next(finished)
        waiting.remove(name)
        say(line)


def _named(name: str, run: Callable[[int], str], n_jobs: int) -> tuple[str, str]:
    # The terminal is the parent's to write on.
    with redirect_stderr(io.StringIO()):
        return name, run(n_jobs)
