"""What surrounds the listings in a sheet: titles, the header, a row of units, notices and totals."""

import re
from collections.abc import Callable

import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.headers import find_header, proposals, read_header
from analysis_lib.listings.lexicon import Lexicon

type Rows = list[list[str]]
# Takes a table's name and its first rows. Gives the position of the first listing, and the headers.
type FindHeader = Callable[[str, Rows], tuple[int, list[str]]]
HEADER_ROWS, EDGE_ROWS, MAX_COLUMNS = 40, 5, 2_000


def is_value(cell: str) -> bool:
    """Whether a cell is mostly digits, as numbers and dates are and headers are not."""
    return sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}. Drop some.")


def header_finder(words: Lexicon, named: list[str], notes: list[str]) -> FindHeader:
    """Finds the header among a table's first rows. `named` are the headers that the user gave."""

    def n_names(row: list[str]) -> int:
        # "Area: North" is a title's setting, and no header.
        names = {cell.strip() for cell in row if len(cell) < 60 and not re.match(r"\W*\d|.*: \w", cell)}
        return sum(bool(find_header(name, named) or proposals(name, words)) for name in names)

    def find(name: str, rows: Rows) -> tuple[int, list[str]]:
        width = max(map(len, rows))
        check_width(name, width)
        filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
        wide = [at for at in range(len(rows)) if 2 * filled[at] > max(filled)] or [0]
        shape = pd.DataFrame([dict(enumerate(map(is_value, rows[at]))) for at in wide], wide).eq(True)
        of_values = shape.loc[:, shape.iloc[1:].mean() >= 0.5]
        is_listing = of_values.mean(axis=1) > 0.5
        names = {at: n_names(rows[at]) for at in wide if not is_listing[at]}
        # Only a row that plainly names columns can be the header when a wide row stands above it.
        needed = 3 if is_listing[wide[0]] else names[wide[0]] + 2
        best = max(names, key=names.__getitem__, default=wide[0])
        at = wide[0]
        if names.get(best, 0) >= min(needed, filled[best]) > 1 and not is_listing.loc[at + 1 : best].any():
            at = best
        # A header's words do not come back in the cells below it, as "House for sale" does.
        below = [row for row in rows[at + 1 :] if row != rows[at]]
        recurs = {(i, cell) for row in below for i, cell in enumerate(row) if cell} & set(enumerate(rows[at]))
        if (is_listing[at] or len(recurs) > max(1, names.get(at, 0) - 1)) and not any(
            find_header(cell, named) for cell in rows[at] if not is_value(cell)
        ):
            numbered = [f"column {position}" for position in range(1, width + 1)]
            if any(find_header(header, numbered) for header in named):
                return at, numbered
            raise InputError(
                f"{name} has no header row: its first row is a listing. Add one, or name the columns by position, "
                "by setting columns as in {price: column 2, date: column 3}."
            )
        if above := sum(map(bool, filled[:at])):
            notes.append(f"Not read as listings: {above} rows above the header of {name}.")
        return at + 1, rows[at]

    return find


def _filled(row: pd.Series) -> pd.Series:
    return cells.as_text(row.dropna().map(str)).dropna()


def _is_unit(cell: str, words: Lexicon) -> bool:
    header = read_header(cell, words)
    return len(cell) < 12 and bool(header.currency or header.unit > 0)


def _is_notice(row: pd.Series, table: pd.DataFrame) -> bool:
    """One sentence, alone in its row, under a header whose other cells are short."""
    if len(row) != 1 or table.shape[1] < 3 or len(row.iloc[0].split()) < 5:
        return False
    return not cells.spread(table.iloc[:, row.index[0]]).astype("str").str.len().median() > len(row.iloc[0]) / 2


def _is_sum(table: pd.DataFrame) -> bool:
    """Whether the last row is a total with no label."""
    for at in table.columns[:50] if len(table) > 6 else ():
        last = pd.to_numeric(str(table[at].iloc[-1]), errors="coerce")
        if last > 100 and (numbers := cells.plain_numbers(cells.typed(table[at]))) is not None:
            above = numbers.iloc[:-1]
            if above.max() < last / 2 and abs(above.sum() - last) < 1:
                return True
    return False


def without_margins(table: pd.DataFrame, words: Lexicon, notes: list[str]) -> pd.DataFrame:
    """The table less its blank rows and columns, and the rows that are no listings, each with a note."""
    headers = list(map(str, table))
    table = table.reset_index(drop=True).set_axis(range(len(headers)), axis=1)
    blank = repeated = table
    for at in table:
        if blank.empty and repeated.empty:
            break
        blank = blank[blank[at].isna() | blank[at].astype("str").str.isspace()]
        repeated = repeated[repeated[at].astype("str").fillna("").str.lstrip("\ufeff") == headers[at]]
    table = table.drop(blank.index.union(repeated.index))
    if n_repeats := len(repeated.index.difference(blank.index)):
        notes.append(f"Not read as listings: {n_repeats:,} rows that repeat the header.")
    for at in table.index[table[0].isin(headers[1:])] if len(headers) > 1 else ():
        if set(table.loc[at].dropna()) == set(filter(None, headers)):
            raise InputError(
                f"Row {at + 1} below the header begins a second table. Save each table as a file of its own."
            )
    if len(table) > 2:
        first = _filled(table.iloc[0])
        has_no_value = not first.str.replace(r"([mt])\^?2|'?000", r"\1", regex=True).str.contains(r"\d").any()
        if has_no_value and 2 * sum(_is_unit(cell, words) for cell in first) >= len(first) > 0:
            for at, unit in first.items():
                headers[at] += f" ({unit})"
            table = table.iloc[1:]
            notes.append("The row under the header holds units, and was read as part of the header.")
    if _is_sum(table):
        table = table.iloc[:-1]
        notes.append("Not read as a listing: the last row, which adds up those above it.")
    edges = {at: _filled(table.loc[at]) for at in table.index[:EDGE_ROWS].union(table.index[-EDGE_ROWS:])}
    totals = words.entries("total_words")
    foot = [at for at in table.index[-EDGE_ROWS:] if len(edges[at]) and edges[at].iloc[0].lower().strip(" :") in totals]
    if foot:
        notes.append(f"Not read as listings: the last rows headed {', '.join(repr(edges[at].iloc[0]) for at in foot)}.")
    if notices := [at for at, row in edges.items() if _is_notice(row, table)]:
        notes.append(
            f"Not read as listings: {len(notices)} rows that hold only a notice, the first being row {notices[0] + 1}."
        )
    table = table.drop(foot + notices)
    kept = [at for at, header in enumerate(headers) if header.strip() or table[at].notna().any()]
    return table.set_axis(headers, axis=1).iloc[:, kept]
