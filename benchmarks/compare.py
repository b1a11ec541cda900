"""Time the whole commands in the working folder against any commit: python -m benchmarks.compare COMMIT [WORD...]

Only the commands whose description holds every WORD are run. Both sides use the libraries that are installed now.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from analysis_lib import read_listings, sample_rows
from analysis_lib.project import ROOT
from benchmarks.measure import measure

# The speed was tuned on King County, Spain, Melbourne and simulated listings, and on none of these.
COMMANDS = [
    ("spain", "valencia", 2_000),
    ("victoria", "valencia", 2_000),
    ("malaysia", "valencia", 2_000),
    ("value", "valencia", 2_000),
    ("review", "valencia", 2_000),
    ("spain", "singapore", 100_000),
    ("victoria", "sydney", 100_000),
    ("malaysia", "singapore", 100_000),
    ("value", "singapore", 100_000),
    ("review", "singapore", 100_000),
]
# A run below this size is timed twice, and the small runs come first, so that neither side pays for compiling.
FEW_ROWS = 10_000


def export(commit: str, folder: Path) -> Path:
    archive = folder / "commit.tar"
    if subprocess.run(["git", "archive", f"--output={archive}", commit], cwd=ROOT, check=False).returncode:
        sys.exit(f"There is no commit {commit!r}.")
    shutil.unpack_archive(archive, folder / "commit")
    return folder / "commit"


def seconds(code: Path, study: str, folder: Path) -> float:
    """The time of `compendium run` on the folder's listings, with the library and the notebooks in `code`."""
    command = [sys.executable, "-c", "from analysis_lib.cli import app; app()", "run", study, "--data", "listings.csv"]
    environment = os.environ | {"PYTHONPATH": str(code)}
    timed = measure(lambda: subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False))
    if timed.result.returncode:
        sys.exit(timed.result.stderr.decode())
    return timed.seconds


def main(commit: str, *words: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        earlier = export(commit, folder)
        print(f"| Command | {commit} (s) | Now (s) | Times as fast |\n|---|--:|--:|--:|")
        for study, market, n_rows in COMMANDS:
            description = f"run {study} on {n_rows} rows of {market}"
            if not set(words) <= set(description.split()):
                continue
            sample_rows(read_listings(market), n_rows, seed=0).to_csv(folder / "listings.csv", index=False)
            n_turns = 2 if n_rows < FEW_ROWS else 1
            turns = [(seconds(earlier, study, folder), seconds(ROOT, study, folder)) for _ in range(n_turns)]
            before, now = map(min, zip(*turns, strict=True))
            print(f"| {description} | {before:.1f} | {now:.1f} | {before / now:.2f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
