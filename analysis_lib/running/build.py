"""Building the book, and copying its sources out of an installed package."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from analysis_lib.errors import InputError
from analysis_lib.progress import step
from analysis_lib.project import BOOK_SOURCES, ROOT
from analysis_lib.running.downloads import PACKAGES, build_packages
from analysis_lib.running.execute import side_by_side
from analysis_lib.running.runs import STORED, BookRun, hash_files, software_key

BUILD = Path("_build")
HTML = BUILD / "html"
type Say = Callable[[str], None]


def copy_sources(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in BOOK_SOURCES:
        if (source / name).is_dir():
            shutil.copytree(source / name, target / name, ignore=shutil.ignore_patterns(".*", "outputs", "__pycache__"))
        else:
            shutil.copy(source / name, target / name)


def init(target: Path) -> None:
    if target.is_file():
        raise InputError(f"{target} is a file. Name a folder.")
    if taken := [name for name in BOOK_SOURCES if (target / name).exists()]:
        raise InputError(f"{target} already holds {', '.join(taken)}. Name another folder.")
    copy_sources(ROOT, target)


def execute_runs(runs: list[BookRun], say: Say) -> list[BookRun]:
    """Bring up to date, side by side, every run whose data is here. Returns those runs."""
    live, due = [run for run in runs if run.can_execute], []
    for run in runs:
        if run not in live:
            say(f"{run.name}: showing the stored run; `compendium fetch {run.parameters['data']}` gets its data")
        elif run.is_current(key := run.key()):
            say(f"{run.name}: unchanged")
        else:
            due.append((run, key))
    side_by_side({run.name: partial(run.execute, key) for run, key in due}, say)
    return live


def store(runs: list[BookRun], target: Path = STORED) -> None:
    for run in runs:
        shutil.copytree(run.chapter, target, dirs_exist_ok=True)


def render(live: list[BookRun], say: Say) -> None:
    """Render a copy of the book with the executed runs in it. The last good book stays until then."""
    source, rendered, stamp = BUILD / "source", BUILD / "rendered", HTML / ".sources"
    for folder in (source, rendered):
        shutil.rmtree(folder, ignore_errors=True)
    copy_sources(Path(), source)
    store(live, source / STORED)
    try:
        build_packages(source / PACKAGES)
    except OSError as error:
        say(f"The site gets no package to download: {error}")
    key = hash_files(source.rglob("*"), software_key())
    if stamp.is_file() and stamp.read_text() == key:
        return
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    arguments = ["build", str(source), "--path-output", str(rendered), "--warningiserror", "--keep-going", "-q"]
    with step("Rendering the pages"):
        result = subprocess.run([*jupyter_book, *arguments], capture_output=True, text=True, check=False)
    if result.returncode:
        problems = result.stderr.partition("Traceback")[0].strip() or result.stderr
        raise InputError(f"The book did not render, and the last good one is left in place.\n{problems}")
    if HTML.exists():
        HTML.rename(rendered / "previous")
    (rendered / HTML).rename(HTML)
    stamp.write_text(key)
    shutil.rmtree(rendered)
    say("Rendered the pages")
