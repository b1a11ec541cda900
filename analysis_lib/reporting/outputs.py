"""Writing a run's files without harming the input, an earlier run or the user's own files."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from itertools import chain, count
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from analysis_lib.errors import InputError

MANIFEST = ".compendium.json"
# Holds a hash of the input's path, so that a folder knows whose results it has.
ORIGIN = ".origin"
LOCK = ".compendium.lock"
# The parameters that name a file which must never be written over.
INPUTS = ["data", "new_listings", "verdicts"]
# Marks a cell's output that names the folder, which `compendium` leaves out of the pages that it makes.
LOCAL = {"compendium": "local"}
OUR_NAMES = r"(listings|valuations|comparables|new_clusters|review_queue)\.csv|results\.json|(tables|figures)/.*"


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def origin(data: str) -> bytes:
    """What `ORIGIN` holds. A path inside the working folder counts from there, so that a project can move."""
    path = Path(data).expanduser().resolve()
    return _sha256(os.fsencode(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)).encode()


def default_folder(study: str, data: str, checksum: str | None = None, others: Iterable[str] = ()) -> Path:
    """``outputs/<study>-<data>``, or a longer name if that holds the results of a file at another path."""
    path = Path(data).expanduser().resolve()
    name = f"{study}-{re.sub(r'([.][A-Za-z]+)+$', '', path.name) or 'data'}"
    # A checked review queue is the next run's data, and may lie in the very folder named after it.
    has_telling_parent = path.parent not in (Path.cwd(), Path("outputs", name).resolve())
    by_parent = [f"{name}-{path.parent.name}"] if has_telling_parent else []
    folders = (Path("outputs", each) for each in chain([name], by_parent, (f"{name}-{n}" for n in count(2))))

    def is_free(folder: Path) -> bool:
        if (folder / ORIGIN).is_file():
            return (folder / ORIGIN).read_bytes() == origin(data)
        # A folder from 0.1.0 names no path, so only the same bytes may replace its results.
        results = folder / "results.json"
        return not results.is_file() or f'"{checksum}"'.encode() in results.read_bytes()

    inputs = [Path(each).expanduser().resolve() for each in (data, *others)]
    return next(each for each in folders if not any(p.is_relative_to(each.resolve()) for p in inputs) and is_free(each))


def _inputs(parameters: Mapping[str, Any]) -> list[str]:
    return [str(parameters[name]) for name in INPUTS if parameters.get(name)]


def check_folder(parameters: Mapping[str, Any]) -> None:
    """Refuse at the start a folder that cannot be written, or where we would write on an input."""
    target = Path(parameters.get("output_dir") or "outputs/new").expanduser().resolve()
    for source in (Path(each).expanduser().resolve() for each in _inputs(parameters)):
        is_inside = source.exists() and source.is_relative_to(target)
        if is_inside and re.fullmatch(rf"\.|{OUR_NAMES}", source.relative_to(target).as_posix()):
            raise InputError(
                f"The results would be written over or among the input, {source}. Set output_dir to another folder."
            )
    existing = next(path for path in (target, *target.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"Cannot write to {existing}. Set output_dir to another folder.")


def publish_run(study: str, parameters: Mapping[str, Any], files: Mapping[str, bytes]) -> tuple[Path, list[str]]:
    """`publish` a run's files in its `output_dir` or its default folder. Returns the folder, and the notes."""
    files = {**files, ORIGIN: origin(parameters["data"])}
    try:
        if given := parameters.get("output_dir"):
            folder = Path(given).expanduser()
            return folder, publish(folder, files)
        # Two runs on files of the same name must not both find the folder free.
        with FileLock(Path("outputs", LOCK)):
            checksum = json.loads(files["results.json"])["sha256"]
            folder = default_folder(study, parameters["data"], checksum, _inputs(parameters))
            return folder, publish(folder, files)
    except OSError as error:
        raise InputError(f"The results could not be written, and the earlier ones are as they were: {error}") from error


def _manifest(folder: Path) -> dict[str, str]:
    """The checksum of each file that we last wrote. Without a sound list, every file counts as the user's."""
    try:
        return TypeAdapter(dict[str, str]).validate_json((folder / MANIFEST).read_bytes())
    except FileNotFoundError, ValidationError:
        return {}


def published(folder: Path) -> dict[str, bytes]:
    """The files that the last `publish` left in the folder."""
    return {name: (folder / name).read_bytes() for name in _manifest(folder)}


def publish(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Replace our earlier files in `folder` with these: all of them, or none.

    A file in the way that we did not write, or that was edited since, is renamed and not lost.
    Returns a sentence for each of those.
    """
    folder.mkdir(parents=True, exist_ok=True)
    written = {name: _sha256(content) for name, content in files.items()}
    contents = {**files, MANIFEST: json.dumps(written, indent=1).encode()}

    def is_ours(name: str) -> bool:
        path = folder / name
        is_here = path.is_file() and path.resolve().is_relative_to(folder.resolve())
        return is_here and (name == MANIFEST or _sha256(path.read_bytes()) in (earlier.get(name), written.get(name)))

    notes = []
    with (
        FileLock(folder / LOCK),
        tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as staging,
        ExitStack() as undo,
    ):
        earlier = _manifest(folder)

        def move(source: Path, target: Path) -> None:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(target.replace, source)

        # Everything is written before anything is moved, and a move that fails undoes those before it.
        for number, content in enumerate(contents.values()):
            Path(staging, f"new-{number}").write_bytes(content)
        for number, name in enumerate(dict.fromkeys([*earlier, *contents])):
            path = folder / name
            if is_ours(name):
                move(path, Path(staging, f"old-{number}"))
            elif name in contents and path.exists():
                aside = next(p for p in (path.with_stem(f"{path.stem}-yours-{n}") for n in count(1)) if not p.exists())
                move(path, aside)
                notes.append(f"A file of yours was in the way, and is now {aside.name}.")
        for number, name in enumerate(contents):
            move(Path(staging, f"new-{number}"), folder / name)
        undo.pop_all()
    return notes
