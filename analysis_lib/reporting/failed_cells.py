"""Noticing a cell that failed in JupyterLab, where a reader can run on with the values of an earlier run."""

import re
from typing import Any

from IPython import get_ipython

from analysis_lib.errors import InputError

# The first assignment in each failed cell, by the cell's id.
_failed: dict[str, str] = {}


def watch_cells() -> None:
    """Forget earlier failures, and note new ones."""
    _failed.clear()
    if shell := get_ipython():
        shell.events.register("post_run_cell", _note)


def _note(result: Any) -> None:
    source = result.info.raw_cell
    cell = result.info.cell_id or source
    _failed.pop(cell, None)
    # A failure matters only if a variable that the cell should have set has an older value.
    assigned = re.findall(r"(?m)^ *(?:\w+, )*(\w+)(?:\[.*\])? = ", source)
    if not result.success and get_ipython().user_ns.keys() & assigned:
        _failed[cell] = next(line for line in source.splitlines() if " = " in line).strip()


def require_no_failures() -> None:
    if _failed:
        line = next(iter(_failed.values()))
        raise InputError(
            f"The cell with `{line}` failed, so these results may be those of an earlier run, and nothing was saved. "
            "Mend that cell and run from there down, or start again from the parameters cell."
        )
