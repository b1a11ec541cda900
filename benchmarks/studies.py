"""Each study's published steps, ours against the plain way, on the same rows, grids and starts.

    python -m benchmarks.studies [DATA...] [--sides fast]

Each side runs in a process of its own, and its time includes its imports. Figures are not drawn.
"""

import argparse
import importlib
import json
import multiprocessing

from joblib.externals.loky import get_reusable_executor

from benchmarks import rows
from benchmarks.measure import PYTHON, SCRATCH, measure, record

WORK = {
    "sydney": ("victoria", "10x"),
    "melbourne": ("victoria", "4x"),
    "spain": ("spain", "4x"),
    "kuala_lumpur": ("malaysia", "2x"),
}


def run_side(side: str, data: str) -> None:
    table = getattr(rows, data)()
    answers, seconds, gigabytes = measure(
        lambda: importlib.import_module(f"benchmarks.{side}.{WORK[data][0]}").run(table)
    )
    result = {"rows": len(table), "seconds": seconds, "bytes": gigabytes * 1e9, "answers": answers}
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / f"{side}-{data}.json").write_text(json.dumps(result, default=float))
    # Idle joblib workers would keep this process waiting for five minutes.
    get_reusable_executor().shutdown(kill_workers=True)


def compare(data: str, sides: list[str]) -> dict[str, str]:
    for side in sides:
        process = multiprocessing.get_context("spawn").Process(target=run_side, args=(side, data))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(process.exitcode)
    plain, fast = (json.loads((SCRATCH / f"{side}-{data}.json").read_text()) for side in ("plain", "fast"))
    gaps = {
        name: abs(value - plain["answers"][name]) for name, value in fast["answers"].items() if name in plain["answers"]
    }
    widest = max(gaps, key=gaps.__getitem__)
    work = f"{WORK[data][0].title()}: {fast['rows']:,} rows of {data.replace('_', ' ').title()}"
    return {
        "Work": f"{work}, {PYTHON}" if WORK[data][0] == "malaysia" else work,
        "Plain (s)": f"{plain['seconds']:,.0f}",
        "Ours (s)": f"{fast['seconds']:,.0f}",
        "Ratio": f"{plain['seconds'] / fast['seconds']:.1f}x",
        "Target": WORK[data][1],
        "Peak GB, plain / ours": f"{plain['bytes'] / 1e9:.1f} / {fast['bytes'] / 1e9:.1f}",
        "Largest gap in a score": f"{gaps[widest]:.4f} ({widest})",
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=list(WORK))
    parser.add_argument("--sides", nargs="*", default=["plain", "fast"])
    arguments = parser.parse_args()
    record("studies", (compare(data, arguments.sides) for data in arguments.data))
