"""CSV and its kin, with every line accounted for."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import batched, chain, islice

import chardet
import clevercsv
import pandas as pd
import pyarrow as pa

from analysis_lib.errors import InputError
from analysis_lib.listings.margins import HEADER_ROWS, FindHeader, is_value
from analysis_lib.listings.notes import Doubt

# Short files fit many code pages equally well, so offer one per script.
ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030"
BLANKS = ("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan")
BLOCK_ROWS = 20_000
csv.field_size_limit(2**31 - 1)


def decoded(name: str, content: bytes, encoding: str | None, notes: list[str]) -> str:
    """The file's text. A code page can only be guessed, so a note shows what the guess gives."""
    # With prefer_superset, plain ASCII would be reported as a code page.
    guess = chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS.split(), prefer_superset=False)
    used = encoding or guess["encoding"]
    if used is None:
        raise ValueError("it is not a text file")
    try:
        text = content.decode(used)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{name} cannot be read as {used}: {error}. Set encoding, such as cp1250.") from error
    if not encoding and not used.lower().startswith(("ascii", "utf")):
        letters = " ".join(list(dict.fromkeys(re.findall(r"[^\x00-\xa0]", text)))[:8])
        notes.append(Doubt(
            f"{name} is not UTF-8, and was read as {used}, which gives {letters}. If those are not the file's "
            "letters, set encoding: cp1250 for Central Europe, cp1254 for Turkish, mac_roman for an old Mac."
        ))  # fmt: skip
    return text.replace("\0", "").removeprefix("\ufeff")


class Records:
    """The rows of a text. A stray quotation mark never joins one row to the next."""

    def __init__(self, text: str) -> None:
        self.lines = io.StringIO(text, newline="").readlines()
        sample = "".join(line[:5_000] for line in self.lines[:HEADER_ROWS])
        dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"), method="consistency")
        self.delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
        # The rows, by position, with a cell that opens a quotation and does not end with it.
        self.strays: dict[int, list[str]] = {}

    def __iter__(self) -> Iterator[list[str]]:
        at = n_rows = 0
        while at < len(self.lines):
            start, rest = at, map(self.lines.__getitem__, range(at, len(self.lines)))
            reader = csv.reader(rest, delimiter=self.delimiter, skipinitialspace=True, strict=True)
            with suppress(csv.Error):
                for row in reader:
                    end = start + reader.line_num
                    if end > at + 1 and self._are_rows(at, end):
                        break
                    at, n_rows = end, n_rows + 1
                    yield row
            if at < len(self.lines):
                row = self._as_typed(at)
                if any(cell.startswith('"') for cell in row):
                    self.strays[n_rows] = row
                at, n_rows = at + 1, n_rows + 1
                yield row

    def _as_typed(self, at: int) -> list[str]:
        """One line as a row. Only a cell that is wholly and rightly quoted loses its quotation marks."""
        line, mark = self.lines[at].rstrip("\r\n"), re.escape(self.delimiter)
        found = re.findall(rf'(?: *+"((?:[^"]|"")*+)" *+|([^{mark}]*+)){mark}', line + self.delimiter)
        return [quoted.replace('""', '"') or bare for quoted, bare in found]

    def _are_rows(self, start: int, stop: int) -> bool:
        """Whether the lines of one record are each a row: equally wide, with numbers in the same place."""
        rows = [self._as_typed(at) for at in range(start, stop) if self.lines[at].strip()]
        if len(rows) < 2 or len(set(map(len, rows))) > 1:
            return False
        return any(all(map(is_value, column)) for column in zip(*rows, strict=True))


def read_delimited(name: str, text: str, find_header: FindHeader, notes: list[str]) -> pd.DataFrame:
    records = Records(text)
    rows = iter(records)
    top = list(islice(rows, HEADER_ROWS))
    first, header = find_header(name, top)
    if len(top) > first + 1 and all(len(row) == len(header) + 1 and row[-1] for row in top[first:]):
        # R writes each row's name with no header over it.
        names = [row[0] for row in top[first:]]
        if all(map(str.isdigit, names)) and len(set(names)) == len(names) and '"' in text[:2]:
            header = ["row", *header]
    width, below = len(header), chain(top[first:], rows)
    blocks: list[pa.Array] = []
    short = []

    def refuse(number: int, problem: str) -> InputError:
        return InputError(
            f"{name}, row {number} below the header: {problem}. A cell that holds "
            f"{records.delimiter!r} or a quotation mark must be quoted, and its quotes closed."
        )

    for block in map(list, batched(below, BLOCK_ROWS, strict=False)):
        for at in [at for at, row in enumerate(block) if len(row) != width]:
            number = len(blocks) * BLOCK_ROWS + at + 1
            if any(cell.strip() for cell in block[at][width:]):
                raise refuse(number, f"{len(block[at])} cells under {width} headers")
            if 1 < len(block[at]) < width:
                short.append(number)
            block[at] = (block[at] + [""] * width)[:width]
        blocks.append(pa.array(chain.from_iterable(block), pa.large_string(), size=width * len(block)))
    cells = pa.chunked_array(blocks, pa.large_string()).combine_chunks()
    table = pd.DataFrame({i: cells[i::width].to_pandas() for i in range(width)})
    table = table.mask(table.isin(BLANKS))
    strays = {at - first + 1: row for at, row in records.strays.items()}
    for number, row in strays.items():
        # If the next row is not whole, this one may have been a cell of several lines after all.
        following = table.iloc[number : number + 1, 1:]
        if len(row) < width or (following.size and following.isna().all(axis=None)):
            raise refuse(number, "a quotation is not closed")
    if short:
        notes.append(
            f"In {name}, {len(short):,} rows have too few cells, the first being row {short[0]}. "
            "Their last cells were taken as blank."
        )
    if strays:
        notes.append(
            f"In {name}, {len(strays):,} rows have a stray quotation mark, "
            f"the first being row {min(strays)}. The mark was kept as text."
        )
    return table.set_axis(header, axis=1)
