"""Files in, raw tables out. Cells are left as the file has them."""

import csv
import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import chardet
import clevercsv
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError

from analysis_lib.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_COLUMNS = 2_000
HEADER_ROWS = 40
# Short files fit many code pages equally well, so offer one per script.
ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030"
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
SUFFIXES = {".csv", ".tsv", ".txt", ".parquet", ".json", ".jsonl", ".ndjson", ".zip", ".gz"}
DAMAGE = (ValueError, OSError, EOFError, RuntimeError, csv.Error, zlib.error, zipfile.BadZipFile)

IsHeader = Callable[[str], bool]
Tables = Iterator[tuple[str, pd.DataFrame]]


def read_tables(paths: Sequence[Path], is_header: IsHeader) -> Tables:
    """Yield each table in the files, with its name. `is_header` helps to skip title rows."""
    if len(paths) > 1:
        paths = [path for path in paths if _may_hold_table(path.name)]
    _check_size("The data", sum(path.stat().st_size for path in paths), MAX_FILE_BYTES)
    for path in paths:
        try:
            for name, table in _unpack(path.name, path.read_bytes(), is_header):
                _check_width(name, table.shape[1])
                yield name, table
        except InputError:
            raise
        except (*DAMAGE, CalamineError) as error:
            raise InputError(
                f"{path.name} cannot be read: {error}. Save it again as CSV (UTF-8), xlsx, Parquet or JSON records."
            ) from error


def _may_hold_table(name: str) -> bool:
    path = PurePath(name)
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return not hidden and path.suffix.lower() in SUFFIXES | WORKBOOKS


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit / 1024**3:g} GB. Export fewer rows or columns.")


def _check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}. Drop some.")


def _open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    size = sum(member.file_size for member in archive.infolist())
    _check_size(f"{name}, unpacked,", size, MAX_UNPACKED_BYTES)
    return archive


def _unpack(name: str, content: bytes, is_header: IsHeader) -> Tables:
    suffix = PurePath(name).suffix.lower()
    if suffix == ".zip":
        archive = _open_zip(name, content)
        for member in filter(_may_hold_table, sorted(archive.namelist())):
            yield from _parse(member, archive.read(member), is_header)
    elif suffix == ".gz":
        stream = gzip.GzipFile(fileobj=io.BytesIO(content))
        # Seeking measures the stream without holding it in memory.
        _check_size(f"{name}, unpacked,", stream.seek(MAX_UNPACKED_BYTES + 1), MAX_UNPACKED_BYTES)
        yield from _parse(name[:-3], gzip.decompress(content), is_header)
    else:
        yield from _parse(name, content, is_header)


def _parse(name: str, content: bytes, is_header: IsHeader) -> Tables:
    suffix = PurePath(name).suffix.lower()
    if suffix in {".zip", ".gz"}:
        raise InputError(f"{name} is an archive inside an archive. Unpack the outer one first.")
    if suffix == ".parquet":
        yield name, pd.read_parquet(io.BytesIO(content))
    elif suffix == ".json":
        yield name, pd.json_normalize(_longest_records(json.loads(content)))
    elif suffix in {".jsonl", ".ndjson"}:
        yield name, pd.json_normalize([json.loads(x) for x in content.splitlines() if x.strip()])
    elif suffix in WORKBOOKS:
        if suffix != ".xls":
            _open_zip(name, content)
        sheets = pd.read_excel(io.BytesIO(content), None, header=None, dtype=object, engine="calamine")
        for sheet, cells in sheets.items():
            top = cells.head(HEADER_ROWS).fillna("").astype(str).to_numpy().tolist()
            if top:
                at = _header_row(top, is_header)
                yield f"{name} [{sheet}]", _with_header(cells.iloc[at + 1 :], top[at])
    elif content.strip():
        yield name, _delimited(name, content, is_header)


def _longest_records(node: Any) -> list[dict[str, Any]]:
    if isinstance(node, dict):
        return max(map(_longest_records, node.values()), key=len, default=[])
    return node if isinstance(node, list) and all(isinstance(x, dict) for x in node) else []


def _delimited(name: str, content: bytes, is_header: IsHeader) -> pd.DataFrame:
    guess = chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS.split())
    if guess["encoding"] is None:
        raise ValueError("it is not a text file")
    if guess["encoding"] not in ("ascii", "utf-8"):
        content = content.decode(guess["encoding"]).encode()
    content = content.replace(b"\0", b"") if b"\0" in content else content
    start = content[: 2**20].decode(errors="ignore")
    sample = "".join(start.splitlines(keepends=True)[:HEADER_ROWS])
    dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"), method="consistency")
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    stream = io.StringIO(start, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    top, ends = zip(*((row, stream.tell()) for row in islice(reader, HEADER_ROWS)), strict=True)
    at = _header_row(top, is_header)
    _check_width(name, len(top[at]))
    cells = _split_cells(name, content, len(start[: ends[at]].encode()), delimiter, len(top[at]))
    return _with_header(cells, top[at])


def _split_cells(name: str, content: bytes, offset: int, delimiter: str, width: int) -> pd.DataFrame:
    """Arrow splits regular files fast. Hand-edited ones, with ragged rows, need the csv module."""
    names = [str(i) for i in range(width)]
    quotes = content.count(b'"', offset) if b'"' in content else 0
    if quotes % 2 == 0 and f'{delimiter} "'.encode() not in content[: 2**16]:
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(content)[offset:]),
                pyarrow.csv.ReadOptions(column_names=names),
                pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=quotes > 0),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.large_string()), strings_can_be_null=True
                ),
            ).to_pandas()
        except pa.ArrowInvalid:
            pass
    rows = []
    stream = io.StringIO(content[offset:].decode(), newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise csv.Error(f"{len(row)} cells under {width} headers")
            rows.append([cell or None for cell in row[:width]] + [None] * (width - len(row)))
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(rows) + 1} below the header: {error}. A cell that holds "
            f"{delimiter!r} or a quotation mark must be quoted, and its quotes closed."
        ) from error
    return pd.DataFrame(rows, columns=names, dtype="str")


def _header_row(rows: Sequence[Sequence[str]], is_header: IsHeader) -> int:
    """Of the rows wide enough to be a header, the first that names the most known columns."""
    cells = [{cell.strip() for cell in row if cell.strip()} for row in rows]
    widest = max(map(len, cells))
    return max(range(len(rows)), key=lambda i: (2 * len(cells[i]) > widest, sum(map(is_header, cells[i]))))


def _with_header(cells: pd.DataFrame, header: Sequence[str]) -> pd.DataFrame:
    """Name the columns, and drop the blank rows and nameless blank columns of a spreadsheet."""
    cells = cells.reset_index(drop=True)
    blank = cells
    for name in cells:
        blank = blank[blank[name].isna() | blank[name].astype("str").str.isspace()]
    kept = [i for i, name in enumerate(header) if name.strip() or cells.iloc[:, i].notna().any()]
    cells = cells.drop(index=blank.index) if len(blank) else cells
    return cells.iloc[:, kept].set_axis([header[i] for i in kept], axis=1)
