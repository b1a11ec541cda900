"""Timing, peak memory, and the tables that the book's performance page shows."""

import csv
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import psutil

SCRATCH = Path("_build/benchmarks")


class Measured(NamedTuple):
    result: Any
    seconds: float
    gigabytes: float


def measure(work: Callable[[], Any]) -> Measured:
    """Run `work`, watching the memory of this process and its children together."""
    me, done, peak = psutil.Process(), threading.Event(), [psutil.Process().memory_info().rss]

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


def in_own_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function` in a fresh interpreter, which has imported nothing and holds no memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_then_stop_workers, function, *arguments).result()


def _then_stop_workers(function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*arguments)
    from joblib.externals.loky import get_reusable_executor

    # Idle joblib workers would keep the process waiting for five minutes.
    get_reusable_executor().shutdown(kill_workers=True)
    return result


def run_part(module: str, *arguments: Any) -> None:
    import_module(f"benchmarks.{module}").main(*arguments)


def record(table: str, rows: Iterable[dict[str, Any]]) -> None:
    """Write rows to a table of the book. A row with the same first cell as an earlier one updates it."""
    path = Path("book/performance", f"{table}.csv")
    for row in rows:
        print(row, flush=True)
        saved = csv.DictReader(path.read_text("utf-8").splitlines() if path.exists() else [])
        by_name = {next(iter(each.values())): each for each in saved}
        by_name.setdefault(next(iter(row.values())), {}).update(row)
        headers = list(dict.fromkeys(header for each in by_name.values() for header in each))
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, headers, lineterminator="\n")
            writer.writeheader()
            writer.writerows(by_name.values())
