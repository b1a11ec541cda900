"""Executing one notebook through papermill."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbformat import NotebookNode

from analysis_lib.errors import InputError


def execute(notebook: Path, parameters: Mapping[str, Any], progress: str) -> NotebookNode:
    """The executed notebook, less papermill's metadata, which holds paths and times."""
    # The notebook reports an unknown parameter itself, and better.
    logging.getLogger("papermill").setLevel(logging.ERROR)
    bar = {"desc": progress, "leave": False, "mininterval": 2, "bar_format": "{desc}: cell {n} of {total}, {elapsed}"}
    try:
        executed = papermill.execute_notebook(
            notebook,
            None,
            dict(parameters),
            progress_bar=bar,
            kernel_name="python3",
            extra_arguments=["--log-level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == InputError.__name__:
            raise InputError(error.evalue) from None
        raise
    executed.metadata.pop("papermill", None)
    for number, cell in enumerate(executed.cells):
        tags = cell.metadata.get("tags", [])
        cell.id, cell.metadata = (
            f"cell-{number}",
            {"tags": [*tags, "remove-input"] if "injected-parameters" in tags else tags},
        )
    return nbformat.from_dict(executed)


def output_folder(executed: NotebookNode) -> Path:
    """Where the notebook wrote its results, as its colophon says."""
    outputs = (output for cell in executed.cells for output in cell.get("outputs", []))
    return next(Path(o.metadata["output_dir"]) for o in outputs if "output_dir" in o.get("metadata", {}))
