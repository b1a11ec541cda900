"""A table's cells and headers as a reader sees them. The CSV files keep the numbers."""

import re
from functools import partial

import pandas as pd

from analysis_lib.listings.columns import AREAS, COLUMNS, COORDINATES
from analysis_lib.wording import Units, label

PERCENT = {"share", "flagged", "fakes", "coverage", "median_error", "bias", "within_10", "within_20", "rate", "premium"}
DIFFERENCES = {"change", "difference", "low", "high", "p"}
DECIMALS = {"rmse_percent": 1, "without": 4, "with": 4, "cod": 1, "km": 2}


def flat(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """One row of headers, and the row labels as columns unless they merely count the rows."""
    table = table.to_frame("value" if table.name is None else table.name) if isinstance(table, pd.Series) else table
    if table.columns.nlevels > 1:
        table = table.set_axis([" ".join(map(str, parts)) for parts in table.columns], axis=1)
    is_count = not any(table.index.names) and table.index.equals(pd.RangeIndex(len(table)))
    names = [
        name if name is not None and name not in table else " " * level for level, name in enumerate(table.index.names)
    ]
    return table.reset_index(drop=is_count, names=names).infer_objects()


def for_reading(table: pd.DataFrame, units: Units = None) -> tuple[pd.DataFrame, list[bool]]:
    """The table as text under labels, and which columns hold numbers. `low` and `high` become one interval."""
    text = {name: formatted(column, units) for name, column in table.items()}
    headers = {name: label(name, units) for name in table}
    for name in table:
        if (end := re.fullmatch(r"(\w+_|)low", str(name))) and (high := f"{end[1]}high") in text:
            text[name], headers[name] = (
                (text[name] + "\u00a0to\u00a0" + text.pop(high)).mask(table[name].isna(), "–"),
                "Interval",
            )
    shown = pd.DataFrame(text).set_axis([headers[name] for name in text], axis=1)
    return shown, [table[name].dtype.kind in "iuf" for name in text]


def turned(text: pd.DataFrame, numbered: bool) -> pd.DataFrame:
    """Each row as a column, headed by its first cell: "Cluster 0" if that is a number."""
    headers = [f"{text.columns[0]} {cell}" if numbered else label(cell) for cell in text.iloc[:, 0]]
    return text.iloc[:, 1:].T.set_axis(headers, axis=1).reset_index(names="")


def formatted(column: pd.Series, units: Units = None) -> pd.Series:
    """A table's column as text, with as many digits as its values deserve."""
    if column.dtype.kind == "b":
        return column.map({True: "yes", False: "no"})
    if column.dtype.kind == "M":
        return column.dt.strftime("%Y\u2011%m\u2011%d").fillna("–")
    if column.name == "attribute":
        return column.map(partial(label, units=units))
    if column.dtype.kind not in "iuf":
        return column.astype(object).fillna("–").map(str)
    is_whole = column.dropna().mod(1).eq(0).all()
    is_fine = column.name in DIFFERENCES and column.abs().max() < 0.1

    def written(value: float) -> str:
        if column.name in PERCENT:
            return f"{value:z.1%}"
        if column.name == "p" and value < 1e-4:
            return "<\u00a00.0001"
        if column.name in DECIMALS:
            return f"{value:.{DECIMALS[column.name]}f}"
        if is_whole or (abs(value) >= (10 if column.name in AREAS else 100) and column.name not in COORDINATES):
            return f"{value:,.0f}"
        return f"{value:z.{2 if column.name in COLUMNS else 1 if abs(value) >= 10 else 4 if is_fine else 3}f}"

    return column.map(written, na_action="ignore").astype(object).fillna("–")
