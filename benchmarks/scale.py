"""Time and peak memory on simulated listings: python -m benchmarks.scale [WORK...]"""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from analysis_lib import Valuer, ratio_study, read_listings, review_queue, silhouette_scores
from analysis_lib.project import NOTEBOOKS
from benchmarks.measure import SCRATCH, measure, record
from tests.simulated import simulate

SIZES = (1_000, 100_000, 1_000_000)
BIN = Path(sys.executable).parent
FUNCTIONS = {
    "Valuer": lambda rows: Valuer().fit(rows, rows["price"]).predict_interval(rows.head(1_000)),
    "review_queue": review_queue,
    "ratio_study": lambda rows: ratio_study(rows["area"], rows["price"]),
    "silhouette_scores": lambda rows: silhouette_scores(
        rows[["area", "latitude", "longitude"]], [np.arange(len(rows)) % 3]
    ),
}
WORK = ["read_listings", *FUNCTIONS, "check", *NOTEBOOKS]


def time_one(work: str, path: Path) -> str:
    if work in FUNCTIONS:
        rows = read_listings(path)
        if work == "silhouette_scores" and len(rows) > 100_000:
            return "quadratic: not run"
        measured = measure(lambda: FUNCTIONS[work](rows))
    elif work == "read_listings":
        measured = measure(lambda: read_listings(path))
    else:
        command = (
            ["check", path] if work == "check" else ["run", work, "--data", path, "-p", "output_dir", SCRATCH / work]
        )
        measured = measure(
            lambda: subprocess.run([BIN / "compendium", *command], check=True, stdout=subprocess.DEVNULL)
        )
    return f"{measured.seconds:,.1f} s, {measured.gigabytes:.1f} GB"


def in_own_process(work: str, n_rows: int) -> str:
    path = SCRATCH / f"simulated-{n_rows}.csv"
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        if not path.exists():
            pool.submit(write_listings, n_rows, path).result()
        return pool.submit(time_one, work, path).result()


def write_listings(n_rows: int, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    simulate(n_rows).to_csv(path, index=False)


def title(work: str) -> str:
    return f"compendium run {work}" if work in NOTEBOOKS else "compendium check" if work == "check" else work


if __name__ == "__main__":
    record(
        "scale",
        (
            {"Work": title(work), **{f"{n:,} rows": in_own_process(work, n) for n in SIZES}}
            for work in sys.argv[1:] or WORK
        ),
    )
