"""What applies to any column: blanks, plain numbers, and parsing each distinct cell once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis_lib.listings.numbers import decimal_mark, to_number
from analysis_lib.listings.phrases import fold
from analysis_lib.sampling import evenly

BLANKS = ["", "na", "n/a", "#n/a", "null", "none", "nan", "nil", "-", "--", "–", "—", "?"]
# What a spreadsheet leaves where a formula failed.
_ERROR = r"#(?:value!|div/0!|ref!|name\?|num!|null!|na|nv|wert!|valeur!|valor!|¡valor!)|err:\d+"
SAMPLE = 2_000


def typed(column: pd.Series) -> pd.Series:
    """Reduce any column to numbers, booleans, dates or text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    kind = pd.api.types.infer_dtype(column)
    if kind in ("date", "datetime", "datetime64"):
        return pd.to_datetime(column, errors="coerce", utc=column.dtype == object).dt.tz_localize(None)
    if kind == "integer" and column.dropna().abs().gt(2**53).any():
        return column.astype("str")
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "boolean"):
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "ib":
            return column
        return column.where(column.notna(), np.nan).astype(float).where(np.isfinite)
    if kind.startswith("mixed"):
        # A fourth decimal keeps a spreadsheet's 85.125 from being read as thousands.
        column = column.map(
            lambda x: f"{x:.4f}" if isinstance(x, float) and x % 1 and round(x, 3) == x else x, na_action="ignore"
        )
    return column.astype("str")


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.StringDtype)


def as_text(column: pd.Series) -> pd.Series:
    """Stripped text, with the usual spellings of "nothing here" made missing."""
    if column.dtype.kind == "f" and column.dropna().mod(1).eq(0).all() and column.abs().max() < 2**63:
        column = column.astype("Int64")
    text = column.astype("str").str.strip()
    lower = text.str.lower()
    return text.mask(lower.isin(BLANKS) | lower.str.fullmatch(_ERROR))


def spread(column: pd.Series, size: int = SAMPLE) -> pd.Series:
    """Filled cells from the whole length of a column."""
    filled = column.iloc[evenly(len(column), 10 * size)].dropna()
    filled = filled if len(filled) >= size else column.dropna()
    return filled.iloc[evenly(len(filled), size)]


def median(numbers: pd.Series) -> float:
    """The median, and NaN without a warning where there is no number."""
    return numbers.dropna().median() if numbers.count() else np.nan


def typical(column: pd.Series) -> Any:
    """The median of numbers, or the commonest of categories."""
    return column.mode().get(0) if is_text(column) else median(column)


def plain_numbers(column: pd.Series) -> pd.Series | None:
    """The column as floats, if every cell is a number in the programmer's spelling."""
    if not is_text(column):
        return None if column.dtype.kind == "M" else column.astype(float)
    try:
        cells = pa.array(column)
        cells.slice(0, 100).cast(pa.float64())
        return pd.Series(cells.cast(pa.float64()).to_numpy(zero_copy_only=False), column.index).where(np.isfinite)
    except pa.ArrowInvalid:
        return None


def column_mark(text: pd.Series) -> str | None:
    return decimal_mark(map(fold, spread(text[text.str.contains("[.,]")])))


def by_distinct(read: Callable[..., Any], column: pd.Series, *arguments: Any) -> Any:
    """`read(column, *arguments)`, worked out on the distinct cells alone."""
    codes, distinct = column.factorize(use_na_sentinel=False)
    return read(pd.Series(distinct, name=column.name), *arguments).take(codes).set_axis(column.index)


def parse_distinct(text: pd.Series, parse: Callable[[str], Sequence[Any]], fields: Sequence[str]) -> pd.DataFrame:
    """Parse each distinct cell once, and give every row its cell's fields."""
    codes, cells = text.factorize()
    parsed = pd.DataFrame([parse(fold(cell)) for cell in cells.tolist()], columns=fields)
    return parsed.reindex(codes).set_axis(text.index)


def map_distinct(text: pd.Series, parse: Callable[[str], Any], dtype: Any = "str") -> pd.Series:
    """`parse_distinct`, for one field."""
    return parse_distinct(text, lambda cell: [parse(cell)], ["value"])["value"].astype(dtype)


def _signed_numbers(text: pd.Series) -> pd.Series:
    text = text.where(text.str.fullmatch("[-+−]?[0-9.,'’ \u00a0\u202f]*[0-9]"))
    mark = column_mark(text)
    size = map_distinct(text, lambda cell: to_number(cell.lstrip("+- "), mark), float)
    return size.mask(text.str.match("[-−]"), -size)


def read_other(column: pd.Series) -> pd.Series:
    """A column that has no role: numbers or booleans if every cell is one, and otherwise text."""
    if not is_text(column):
        return column
    # A leading zero, a country's prefix or very many digits mark a code, which a float would damage.
    if column.str.match(r"\s*(0\d|\+[\d ]{7}|\d{16})").any():
        return as_text(column)
    if (numbers := plain_numbers(column)) is not None:
        return numbers
    text = as_text(column)
    sample = spread(text, 200).str.lower()
    if sample.isin(["true", "false"]).all():
        numbers = text.str.lower().map({"true": 1.0, "false": 0.0}).astype(float)
    elif sample.str.contains(r"\d").all():
        numbers = plain_numbers(text)
        numbers = _signed_numbers(text) if numbers is None else numbers
    return numbers if numbers is not None and numbers.count() == text.count() else text


def true_names(flags: pd.DataFrame, separator: str) -> pd.Series:
    """For each row, the names of its true columns."""
    return flags.dot(flags.columns.astype(object) + separator).str.removesuffix(separator)


def positive(column: pd.Series) -> pd.Series:
    """The column's finite numbers above zero, and missing for every other cell."""
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    return numbers.where(numbers.between(0, np.inf, "neither"))


def numbered_apart(names: pd.Series) -> pd.Series:
    """The names, with 1, 2 and so on after those that repeat."""
    return names.mask(names.duplicated(keep=False), names + " " + (names.groupby(names).cumcount() + 1).astype("str"))


def without_own_columns(saved: pd.DataFrame, ours: list[str]) -> pd.DataFrame:
    """A file that we wrote, less the columns that we added. Any that had made way for those get their names back."""
    return saved.drop(columns=ours, errors="ignore").rename(columns={f"{name} (file)": name for name in ours})
