"""What a reader can take from the site: each chapter's notebook, the package and a citation."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from datetime import date
from pathlib import Path

import nbformat
import yaml

from analysis_lib import __version__
from analysis_lib.listings.registry import registered
from analysis_lib.project import ROOT
from analysis_lib.running.runs import BookRun

PACKAGE_NAME = "property-listings-compendium"
PACKAGES = Path("book/packages")
# uv does not hold a wheel to its upper bound on Python, so the command names the version.
INSTALL = "uv tool install --python 3.14 --with-executables-from papermill,jupyter-core,jupyterlab"


def chapter_notebook(run: BookRun, project: Path) -> str:
    """The run's notebook without outputs, with the run's parameters, and saying what it needs."""
    notebook, known = nbformat.read(project / run.notebook, 4), registered(run.parameters["data"])
    needs = "Its data comes with the package." if known else "Set `data` to your copy of its file."
    if known and not known.is_bundled:
        needs = f"Get its data with `compendium fetch {known.name}`."
    run.stamp_on(
        notebook,
        f"To run this chapter, install the compendium {__version__}, make a folder with `compendium init DIR`, "
        f"and put this file in it. {needs}",
    )
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = cell.source.replace("](../book/", "](book/")
    return nbformat.writes(notebook)


def build_packages(target: Path) -> None:
    """In a clone of the project, write a source archive and a wheel of the last commit.

    The working folder may hold a user's listings, or notebooks saved with their results.
    """
    settings = Path("pyproject.toml")
    if not (Path(".git").exists() and settings.is_file()):
        return
    project = tomllib.loads(settings.read_text("utf-8")).get("project", {})
    if project.get("name") != PACKAGE_NAME:
        return
    target.mkdir(parents=True, exist_ok=True)
    stem = f"{PACKAGE_NAME.replace('-', '_')}-{project['version']}"
    archive = target / f"{stem}.tar.gz"
    _call("git", "archive", f"--prefix={stem}/", f"--output={archive}", "HEAD")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.unpack_archive(archive, scratch)
        wheel = ["build", "--target", "wheel", "--directory", str(target.resolve())]
        _call(sys.executable, "-m", "hatchling", *wheel, folder=Path(scratch, stem))


def _call(*command: str, folder: Path | None = None) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        raise OSError(result.stderr.strip())


def packages(project: Path, _: str) -> str:
    """Links to the wheel and the source archive."""
    wheel, archive = (next((project / PACKAGES).glob(pattern), None) for pattern in ("*.whl", "*.tar.gz"))
    if wheel is None or archive is None:
        return "This copy of the book carries no package, since it was not built from a git clone."
    return (
        f"Download the {{download}}`wheel </{PACKAGES.as_posix()}/{wheel.name}>`, and install it:\n\n"
        f"```console\n{INSTALL} ./{wheel.name}\n```\n\n"
        f"The {{download}}`source archive </{PACKAGES.as_posix()}/{archive.name}>` unpacks to the whole project, "
        "in which the `make` commands below work."
    )


def citation(_project: Path, _: str) -> str:
    """How to cite this version, from ``CITATION.cff``."""
    work = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    author, released = work["authors"][0]["name"], date.fromisoformat(str(work["date-released"]))
    fields = {
        "author": f"{{{author}}}",
        "title": f"{{{work['title']}}}",
        "version": work["version"],
        "year": released.year,
        "date": released,
        "note": f"Version {work['version']}",
    }
    entry = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return (
        f"> {author}. *{work['title']}*, version {work['version']}, {released.day} {released:%B %Y}.\n\n"
        f"```bibtex\n@misc{{compendium{released.year},\n{entry}}}\n```"
    )


def licence(_project: Path, _: str) -> str:
    return (ROOT / "LICENSE").read_text("utf-8")
