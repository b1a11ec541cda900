"""The named data sets: where they come from and where they are kept."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import platformdirs
import yaml

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.project import ROOT

BUNDLED = "king-county"
RETRIES = 2


@dataclass(frozen=True)
class DataSet:
    """One entry of ``data/registry.yml``, which explains the fields."""

    name: str
    title: str
    about: str
    credit: str
    licence: str
    quirks: list[str]
    files: dict[str, dict[str, str]]
    folder: str | None = None
    columns: dict[str, str | None] = field(default_factory=dict)
    area_unit: str | None = None
    currency: str | None = None
    exclude: dict[str, list[str]] = field(default_factory=dict)
    exclude_reason: str = ""

    @property
    def is_bundled(self) -> bool:
        return self.name == BUNDLED

    @property
    def paths(self) -> list[Path]:
        folder = ROOT / "data" if self.is_bundled else data_folder() / (self.folder or self.name)
        return [folder / name for name in self.files]

    @property
    def is_fetched(self) -> bool:
        return all(map(Path.is_file, self.paths))

    def verified_paths(self) -> list[Path]:
        """The data set's files, each checked against its published checksum."""
        fetch = f"`compendium fetch {self.name}`"
        if not self.is_fetched:
            raise InputError(f"The data set {self.name!r} is not in {data_folder()}. Run {fetch}.")
        for path in self.paths:
            if sha256(path) != self.files[path.name]["sha256"]:
                raise InputError(f"{path} has the wrong checksum. Run {fetch} to replace it.")
        return self.paths

    def fetch(self, progress: bool = False) -> None:
        """Download whichever files are absent or damaged."""
        import pooch

        pooch.get_logger().setLevel("WARNING")
        store = pooch.create(
            self.paths[0].parent,
            base_url="",
            registry={name: file["sha256"] for name, file in self.files.items()},
            urls={name: file.get("url") for name, file in self.files.items()},
            retry_if_failed=RETRIES,
        )
        for path in self.paths:
            url = store.get_url(path.name)
            try:
                was_here = path.is_file() and path.stat().st_mtime_ns
                store.fetch(path.name, progressbar=progress)
                # A download arrives readable by its owner alone.
                if path.stat().st_mtime_ns != was_here:
                    path.chmod(0o644)
            except ValueError as error:
                raise InputError(
                    f"The download of {path.name} has the wrong checksum and was discarded. Try "
                    f"again; if that fails too, the file at {url} has changed."
                ) from error
            except OSError as error:
                raise InputError(
                    f"Could not save {url} as {path}: {error}. Check the "
                    "connection and that COMPENDIUM_DATA is writable, or put the file there."
                ) from error


# What is known of a user's own file.
UNREGISTERED = DataSet("", "", "", "", "", [], {})


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def data_folder() -> Path:
    """Where fetched data lives: ``COMPENDIUM_DATA``, or else the user's cache folder."""
    default = platformdirs.user_cache_dir("property-listings-compendium")
    return Path(os.environ.get("COMPENDIUM_DATA") or default).expanduser().resolve()


@cache
def data_sets() -> dict[str, DataSet]:
    entries = yaml.safe_load((ROOT / "data" / "registry.yml").read_text("utf-8"))
    return {name: DataSet(name, **entry) for name, entry in entries.items()}


def data_set(name: str) -> DataSet:
    if name not in data_sets():
        raise InputError(f"There is no data set {name!r}. {did_you_mean(name, data_sets())}")
    return data_sets()[name]


def fetched_or_bundled(name: str) -> str:
    """That data set's name if it has been fetched, and otherwise the name of the sales that come with the project."""
    return name if data_set(name).is_fetched else BUNDLED


def registered(source: object) -> DataSet | None:
    """The data set that `source` names, if it names one."""
    return data_sets().get(source) if isinstance(source, str) else None


def source_files(source: str | Path) -> list[Path]:
    """The files behind a data set's name, a file or a folder."""
    if known := registered(source):
        return known.verified_paths()
    path = Path(source).expanduser()
    if path.is_dir():
        return sorted(filter(Path.is_file, path.iterdir()))
    if not path.is_file():
        raise InputError(
            f"There is no file or folder {str(path.absolute())!r}. Check the path, or name a data "
            f"set: {', '.join(data_sets())}."
        )
    return [path]


def fingerprint(source: str | Path) -> str:
    """The SHA-256 of one file, or of the joined checksums of several."""
    checksums = [sha256(path) for path in source_files(source)]
    if len(checksums) == 1:
        return checksums[0]
    return hashlib.sha256("".join(checksums).encode()).hexdigest()
