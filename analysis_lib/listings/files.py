"""Files in, raw tables out. Cells are left as the file has them."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analysis_lib.errors import InputError
from analysis_lib.listings import margins
from analysis_lib.listings.coordinates import binary_point
from analysis_lib.listings.delimited import BLANKS, decoded, read_delimited
from analysis_lib.listings.json_tables import json_tables
from analysis_lib.listings.lexicon import Lexicon

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
JSON = {".json", ".jsonl", ".ndjson", ".geojson"}
SUFFIXES = {".csv", ".tsv", ".txt", ".parquet", ".zip", ".gz", *JSON}
DAMAGE = (ValueError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, pa.ArrowException, CalamineError)

type Tables = Iterator[tuple[str, pd.DataFrame]]


class FileReader:
    """Reads the tables in files, and keeps `notes` of what it leaves unread. `named` are headers to expect."""

    def __init__(self, words: Lexicon, named: list[str], encoding: str | None) -> None:
        self.words, self.encoding = words, encoding
        self.notes: list[str] = []
        self._find_header = margins.header_finder(words, named, self.notes)

    def tables(self, paths: list[Path]) -> Tables:
        """Yield each table in the files, with its name."""
        if len(paths) > 1:
            paths = [path for path in paths if _may_hold_table(path.name)]
        _check_size("The data", sum(path.stat().st_size for path in paths), MAX_FILE_BYTES)
        for path in paths:
            try:
                for member, content in _unpack(path.name, path.read_bytes()):
                    for name, table in self._parse(member, content):
                        margins.check_width(name, table.shape[1])
                        yield name, table
            except InputError:
                raise
            except DAMAGE as error:
                raise InputError(
                    f"{path.name} cannot be read: {error}. Save it again as CSV (UTF-8), xlsx, Parquet or JSON records."
                ) from error

    def _parse(self, name: str, content: bytes) -> Tables:
        suffix = Path(name).suffix.lower()
        if suffix in {".zip", ".gz"}:
            raise InputError(f"{name} is an archive inside an archive. Unpack the outer one first.")
        if suffix == ".parquet":
            yield name, _parquet(content)
        elif suffix in WORKBOOKS:
            if suffix != ".xls":
                _open_zip(name, content)
            yield from self._sheets(name, content)
        elif content.strip():
            text = decoded(name, content, self.encoding, self.notes)
            if suffix in JSON:
                yield from json_tables(name, text, self.words)
            elif text.strip():
                table = read_delimited(name, text, self._find_header, self.notes)
                yield name, margins.without_margins(table, self.words, self.notes)

    def _sheets(self, name: str, content: bytes) -> Tables:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                self.notes.append(f"The sheet {sheet.name!r} of {name} is hidden, and was not read.")
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
                cells = pd.DataFrame([list(map(_sheet_cell, row)) for row in rows], dtype=object)
                title = f"{name} [{sheet.name}]"
                if top := cells.head(margins.HEADER_ROWS).fillna("").astype(str).to_numpy().tolist():
                    first, header = self._find_header(title, top)
                    yield title, margins.without_margins(cells[first:].set_axis(header, axis=1), self.words, self.notes)


def _sheet_cell(cell: object) -> object:
    """A workbook stores every number as a float, so a postcode or an id would otherwise end in ".0"."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, date):
        return pd.Timestamp(cell)
    return None if cell in BLANKS else cell


def _may_hold_table(name: str) -> bool:
    path = Path(name)
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return not hidden and path.suffix.lower() in SUFFIXES | WORKBOOKS


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit / 1024**3:g} GB. Export fewer rows or columns.")


def _open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    size = sum(member.file_size for member in archive.infolist())
    _check_size(f"{name}, unpacked,", size, MAX_UNPACKED_BYTES)
    return archive


def _unpack(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    suffix = Path(name).suffix.lower()
    if suffix == ".zip":
        archive = _open_zip(name, content)
        for member in filter(_may_hold_table, sorted(archive.namelist())):
            yield member, archive.read(member)
    elif suffix == ".gz":
        stream = gzip.GzipFile(fileobj=io.BytesIO(content))
        # Seeking measures the stream without holding it in memory.
        _check_size(f"{name}, unpacked,", stream.seek(MAX_UNPACKED_BYTES + 1), MAX_UNPACKED_BYTES)
        yield name[:-3], gzip.decompress(content)
    else:
        yield name, content


def _parquet(content: bytes) -> pd.DataFrame:
    """Every column, with a named index among them, nested ones flat and binary ones as text."""
    stored = pyarrow.parquet.read_table(pa.BufferReader(content))
    while any(pa.types.is_struct(field.type) for field in stored.schema):
        stored = stored.flatten()
    table = stored.to_pandas()
    if any(table.index.names) or table.index.dtype.kind not in "iuf":
        table = table.reset_index(allow_duplicates=True)
    for name, kind in zip(stored.column_names, stored.schema.types, strict=True):
        if name in table and (pa.types.is_nested(kind) or "binary" in str(kind)):
            table[name] = list(map(_as_text, stored[name].to_pylist()))
    return table


def _as_text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return binary_point(cell) or cell.decode(errors="backslashreplace")
    return None if cell is None else str(cell)
