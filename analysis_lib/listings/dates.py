"""Dates, in any of the known languages."""

import re
from functools import cache

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.lexicon import Lexicon, lexicon
from analysis_lib.listings.notes import Doubt
from analysis_lib.listings.phrases import LONGEST_CELL, Phrase, fold, phrase

_SHORT_DATE = r"(?:^|[^\d\-/.: ] ?)(\d{1,2})[-/. ](\d{1,2})[-/. ]\d{2,4}"
_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905


def _date_parts(column: pd.Series) -> pd.DataFrame:
    """The first two numbers of each different date that ends with its year."""
    return cells.as_text(column.drop_duplicates()).str.extract(_SHORT_DATE).dropna().astype(int)


def day_order_is_unknown(column: pd.Series) -> bool:
    """Whether dates such as 03/09/2016 read as well one way as the other."""
    parts = _date_parts(column)
    return bool((parts[0] != parts[1]).any() and (parts <= 12).all(axis=None))


def doubts(column: pd.Series) -> list[str]:
    """What the column leaves open about the order of day and month."""
    parts = _date_parts(column)
    if day_order_is_unknown(column):
        return [Doubt(
            "No date has a day above 12, so the order of day and month is unknown. They were read "
            "day first; set day_first to false if the month comes first."
        )]  # fmt: skip
    if (parts > 12).any().all() and (parts <= 12).all(axis=1).any():
        return [
            Doubt("Some dates have the day first and some the month. Set day_first for those that could be either.")
        ]
    return []


@cache
def _in_english(words: Lexicon) -> dict[Phrase, str]:
    months = {name: f" {_ENGLISH[int(month) - 1]} " for name, month in words.table("months").items()}
    return dict.fromkeys(words.phrases("date_filler"), " ") | months


def _translated(cell: str, words: Lexicon) -> str:
    """ "Publié le 3 février 2021" as "3 feb 2021". An unknown word stays, and spoils the date."""
    known = _in_english(words)
    text = re.sub(r"([^\W\d_]+)\.?", lambda word: known.get((word[1],), word[0]), fold(cell[:LONGEST_CELL]))
    return " ".join(text.split()).strip(":, ").upper()


def _from_digits(text: pd.Series) -> pd.Series:
    """201812 is a month, and 931101 a day: whichever reading suits more of the column."""
    readings = (_parsed(text.str.zfill(6), form) for form in ("%Y%m", "%y%m%d"))
    return max(readings, key=lambda dates: dates.dt.year.between(1900, 2068).sum())


def _parsed(text: pd.Series, form: str, **order: bool) -> pd.Series:
    return pd.to_datetime(text, format=form, errors="coerce", utc=True, **order).dt.tz_localize(None).dt.as_unit("us")


def _written(text: pd.Series, day_first: bool) -> pd.Series:
    """No two-digit year is in the future: 22/07/29 is in 2022, and 3/5/60 in 1960."""
    dates = _parsed(text, "mixed", dayfirst=day_first)
    soon = pd.Timestamp.now() + pd.Timedelta(days=365)
    is_future = (dates > soon) & ~text.str.contains(r"\d{4}")
    if not is_future.any():
        return dates
    year_first = _parsed(text, "mixed", yearfirst=True)
    is_closer = year_first.max() <= soon and np.ptp(year_first.dropna()) < np.ptp(dates.dropna()) / 2
    return year_first if is_closer else dates.mask(is_future, dates - pd.DateOffset(years=100))


def read_dates(column: pd.Series, day_first: bool | None = None, words: Lexicon | None = None) -> pd.Series:
    """Dates, with the order of day and month decided once for the column."""
    if column.dtype.kind == "M":
        return column.astype("datetime64[us]")
    numbers = cells.plain_numbers(column)
    size = np.nan if numbers is None else cells.median(numbers)
    if numbers is not None and 20_000 < size < 80_000:
        dates = pd.to_datetime(numbers.where(numbers.between(0, 1e5)), unit="D", origin="1899-12-30")
    elif size > 1e8:
        dates = pd.to_datetime(numbers, unit="ms" if size > 1e11 else "s", errors="coerce")
    elif 1e5 < size < 1e6:
        dates = _from_digits(cells.as_text(column))
    else:
        text = cells.as_text(column).str.replace(r"(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d(?::?\d\d)?)$", r"\1", regex=True)
        text = text.str.replace(r"^Q([1-4])\W?(\d{4})$", r"\2Q\1", regex=True)
        for quarter in range(1, 5):
            text = text.str.replace(rf"^(\d{{4}})\W?Q{quarter}$", rf"\1-{3 * quarter - 2:02}", regex=True)
        # A spreadsheet shows July 2022 as Jul-22.
        text = text.str.replace(r"^([A-Za-z]{3})-(\d\d)$", r"1 \1 \2", regex=True)
        dates = _parsed(text, "ISO8601")
        rest = text[dates.isna() & text.str.contains(r"\d{4}|\d+\W\w+\W\d+") & ~text.str.isdigit()]
        rest = rest.map(lambda cell: _translated(cell, words or lexicon())).astype("str")
        parts = _date_parts(rest)
        if day_first is None:
            day_first = bool((parts[0] > 12).sum() >= (parts[1] > 12).sum())
        # A date that opens with its year has the month next, whatever the others do.
        for year_first, same_way in rest.groupby(rest.str.match(r"\d{4}")):
            dates = dates.fillna(_written(same_way, day_first and not year_first))
    is_placeholder = dates.between("1899-12-30", "1900-01-01")
    return dates.where(dates.dt.year.between(1800, 2200) & ~is_placeholder).astype("datetime64[us]")


def read_months(column: pd.Series, words: Lexicon) -> pd.Series:
    """Months from 1 to 12, from numbers or names."""
    text = cells.as_text(column)
    names = text.mask(text.str.contains(r"\d"))
    named = cells.map_distinct(names, lambda name: words.table("months").get(phrase(name)), float)
    months = cells.positive(text).fillna(named)
    return months.where(months.isin(range(1, 13)))


def read_years(column: pd.Series) -> pd.Series:
    years = cells.positive(cells.as_text(column))
    return years.where(years.isin(range(1800, 2200)))
