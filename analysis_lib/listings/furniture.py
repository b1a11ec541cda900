"""Rows of a spreadsheet that are not listings: units under the header, and totals at the foot."""

import re

import pandas as pd

from analysis_lib.listings import cells, prices, sizes

FOOT_ROWS = 5
_SUMMARY = re.compile(
    r"(?:grand |sub)?totals?\W*|sum|average|mean|suma|media|promedio|jumlah|purata|`{3}", re.IGNORECASE
)


def _filled(row: pd.Series) -> pd.Series:
    text = row.dropna().map(str).astype("str").str.strip()
    return text[~text.str.lower().isin(cells.BLANKS)]


def _is_unit(cell: str) -> bool:
    return bool(prices.currency_in(cell)) or sizes.unit_in(cell) > 0


def without_furniture(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The table with a row of units moved into its headers and its totals dropped, and notes that say so."""
    notes = []
    first = _filled(table.iloc[0])
    has_no_value = not first.str.replace(r"(?<=[mt])\^?2", "", regex=True).str.contains(r"\d").any()
    if (
        len(table) > 2
        and has_no_value
        and 2 * sum(len(cell) < 12 and _is_unit(cell) for cell in first) >= len(first) > 0
    ):
        table = table.iloc[1:].rename(columns={name: f"{name} ({unit})" for name, unit in first.items()})
        notes.append("The row under the header holds units, and was read as part of the header.")
    foot = [_filled(row) for _, row in table.tail(FOOT_ROWS).iterrows()]
    if summaries := [row for row in foot if len(row) and _SUMMARY.fullmatch(row.iloc[0])]:
        table = table.drop(index=[row.name for row in summaries])
        notes.append(f"Not read as listings: the last rows headed {', '.join(repr(row.iloc[0]) for row in summaries)}.")
    return table, notes
