"""Timing, peak memory, and the tables that the book's performance page shows."""

import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import psutil

SCRATCH = Path("_build/benchmarks")
# Python 3.12 admits an XGBoost with a much faster TreeSHAP, so rows with SHAP name their Python.
PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"


class Measured(NamedTuple):
    result: Any
    seconds: float
    gigabytes: float


def measure(work: Callable[[], Any]) -> Measured:
    """Run `work`, watching the memory of this process and its children together."""
    me, done, peak = psutil.Process(), threading.Event(), [0]

    def watch() -> None:
        while not done.is_set():
            with suppress(psutil.NoSuchProcess):
                peak.append(sum(p.memory_info().rss for p in [me, *me.children(recursive=True)]))
            done.wait(0.2)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    done.set()
    return Measured(result, seconds, max(peak) / 1e9)


def record(table: str, rows: Iterable[dict[str, Any]]) -> None:
    """Write rows to a table of the book, replacing those with the same first cell."""
    path = Path("book/performance", f"{table}.csv")
    for row in rows:
        print(row, flush=True)
        saved = pd.read_csv(path, dtype=str).fillna("").to_dict("records") if path.exists() else []
        by_name = {next(iter(each.values())): each for each in [*saved, row]}
        pd.DataFrame(by_name.values()).to_csv(path, index=False)
