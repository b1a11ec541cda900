"""The columns that a price model may use, in the types that it expects."""

import numpy as np
import pandas as pd

from analysis_lib.listings import cells, dates
from analysis_lib.listings.cleaning import without_impossible_values
from analysis_lib.listings.columns import AREAS, CATEGORIES, COORDINATES, COUNTS, FREE_TEXT, RULINGS
from analysis_lib.valuation.leaks import price_leaks

NUMERIC = [*COUNTS, *AREAS, *COORDINATES]


def _as_type(column: pd.Series, kind: str) -> pd.Series:
    """The column as dates, text or numbers. No cell's value depends on the other cells."""
    if kind not in "MO" and isinstance(column.dtype, np.dtype) and column.dtype.kind in "fib":
        values = column.to_numpy(float)
        return pd.Series(np.where(np.isfinite(values), values, np.nan), column.index)
    column = column if cells.is_text(column) else cells.typed(column)
    if kind == "M":
        return cells.by_distinct(dates.read_dates, column)
    if kind == "O":
        return column.astype("str") if cells.is_text(column) else cells.as_text(column).str.removesuffix(".0")
    return cells.by_distinct(_numbers, column)


def _numbers(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    for i in np.flatnonzero(numbers.isna() & column.notna()):
        numbers.iloc[i] = pd.to_numeric(cells.read_other(column.iloc[[i]]), errors="coerce").iloc[0]
    return numbers.where(np.isfinite(numbers))


def _kind(name: str, column: pd.Series) -> str:
    if name in CATEGORIES + FREE_TEXT:
        return "O"
    return "M" if name == "date" else "f" if name in NUMERIC else cells.typed(column).dtype.kind


def model_inputs(listings: pd.DataFrame, price: np.ndarray, guard: bool = True) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns that describe the homes, and those that the leak guard dropped, with reasons.

    Each column becomes numbers, dates or text, with impossible values blank. The price and the label are never
    among them. With `guard`, nor are identifiers and columns that were worked out from the `price`.
    """
    listings = listings.drop(columns=["price", "label", *RULINGS], errors="ignore")
    inputs = pd.DataFrame({n: _as_type(c, _kind(n, c)) for n, c in listings.items()}, listings.index)
    dropped = price_leaks(inputs, price) if guard else {}
    useful = [name for name in inputs if name not in dropped and inputs[name].nunique(dropna=False) > 1]
    return without_impossible_values(inputs[useful]), dropped


def in_types_of(history: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """New listings in the history's columns and types. A column that they lack is blank."""
    new = new.reindex(columns=history.columns)
    typed = {name: _as_type(new[name], dtype.kind).array for name, dtype in history.dtypes.items()}
    return pd.DataFrame(typed, new.index)


def conform(new: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """New listings in the columns and types of a `history` from `model_inputs`.

    A column that they lack is blank, and so is a value that no home of the history's market can have.
    """
    return without_impossible_values(in_types_of(history, new), history)
