"""Our side of a study's benchmark: the notebook's own cells, without their figures."""

import __future__

import io
import json
import time
from contextlib import redirect_stdout
from typing import Any
from unittest.mock import MagicMock

from analysis_lib.project import NOTEBOOKS, ROOT

FIRST = "## The study as published"


def published_steps(study: str, last: str, parameters: dict[str, Any]) -> tuple[dict[str, Any], float]:
    """Run the cells before the heading `last`. Gives their variables, and the seconds of the imports and the study.

    Reading and cleaning are timed on neither side, since the plain side starts from these cleaned rows.
    """
    names: dict[str, Any] = {}
    seconds, is_timed = 0.0, True
    for cell in json.loads((ROOT / NOTEBOOKS[study]).read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            if source.startswith(last):
                return names, seconds
            is_timed = source.startswith(FIRST) or (is_timed and not source.startswith("## The data"))
            continue
        start = time.perf_counter()
        with redirect_stdout(io.StringIO()):
            exec(compile(source, study, "exec", flags=__future__.annotations.compiler_flag), names)
        seconds += is_timed * (time.perf_counter() - start)
        if "parameters" in cell["metadata"].get("tags", []):
            names |= parameters | {"plots": MagicMock(), "sns": MagicMock()}
        if "page" in names:
            names["page"].figure = MagicMock()
    raise ValueError(f"The notebook has no heading {last!r}.")
