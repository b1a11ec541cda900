"""Dates, coordinates and labels."""

import re

import numpy as np
import pandas as pd
from pandas.api import types

from analysis_lib.errors import InputError
from analysis_lib.listings import cells

FAKE = "1 1.0 true t yes y fake fraud fraudulent scam scammer spam si sí falso fraude ya palsu"
GENUINE = "0 0.0 false f no n genuine real honest legit legitimate ok verdadero tidak tulen asli sah"
LABELS = (
    dict.fromkeys(FAKE.split(), 1.0)
    | dict.fromkeys(GENUINE.split(), 0.0)
    | {f"{no} {word}": 0.0 for no in ("not", "non", "no", "tidak", "bukan") for word in FAKE.split()}
)
_SHORT_DATE = r"^(\d{1,2})[-/. ](\d{1,2})[-/. ]\d{2,4}"
_DEGREES = r"([-+]?\d{1,3}[.,]\d+)"


def _date_parts(text: pd.Series) -> pd.DataFrame:
    return text[text.str.match(_SHORT_DATE)].str.extract(_SHORT_DATE).astype(int)


def day_order_is_unknown(column: pd.Series) -> bool:
    """Whether dates such as 03/09/2016 read as well one way as the other."""
    parts = _date_parts(cells.as_text(column.drop_duplicates()))
    return bool((parts[0] != parts[1]).any() and (parts <= 12).all(axis=None))


def read_dates(column: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Dates, with the order of day and month decided once for the column."""
    if types.is_datetime64_any_dtype(column):
        return column.astype("datetime64[us]")
    numbers = cells.plain_numbers(column)
    size = numbers.median() if numbers is not None and numbers.notna().any() else np.nan
    if numbers is not None and 20_000 < size < 80_000:
        dates = pd.to_datetime(numbers, unit="D", origin="1899-12-30", errors="coerce")
    elif size > 1e8:
        dates = pd.to_datetime(numbers, unit="ms" if size > 1e11 else "s", errors="coerce")
    else:
        text = cells.as_text(column).str.replace(r"(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d:?\d\d)$", r"\1", regex=True)
        parts = _date_parts(text)
        if day_first is None:
            day_first = bool((parts[0] > 12).sum() >= (parts[1] > 12).sum())
        dates = pd.to_datetime(text, format="%Y%m" if 1e5 < size < 1e6 else "ISO8601", errors="coerce")
        rest = text[dates.isna() & text.str.contains(r"\d{4}|\d+\W\w+\W\d+") & ~text.str.isdigit()]
        written = pd.to_datetime(rest, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        dates = dates.astype("datetime64[us]").fillna(written.dt.tz_localize(None))
    return dates.where(dates.dt.year.between(1800, 2200)).astype("datetime64[us]")


def read_degrees(column: pd.Series, limit: int) -> pd.Series:
    """Latitudes or longitudes. A comma in one is always a decimal mark."""
    degrees = cells.plain_numbers(column)
    if degrees is None:
        text = cells.as_text(column).str.upper().str.replace("−", "-").str.replace(",", ".")
        degrees = pd.to_numeric(text.str.strip("°NSEW "), errors="coerce").astype(float)
        degrees = degrees.mask(text.str.contains("[SW]"), -degrees.abs())
    return degrees.where(degrees.abs() <= limit)


def read_coordinates(column: pd.Series, header: str = "") -> pd.DataFrame:
    """Latitude and longitude from one cell. Latitude is first unless something says otherwise."""
    text = cells.as_text(column)
    pair = text.str.extract(rf"^(?:POINT)?[\s(\[]*{_DEGREES}\s*[,; ]\s*{_DEGREES}[\s)\]]*$")
    first, second = (read_degrees(pair[i].astype("str"), 180) for i in (0, 1))
    longitude_first = re.search(r"(lon|lng).*lat|geometry", header.lower())
    if longitude_first or text.str.startswith("POINT").any() or first.abs().median() > 90:
        first, second = second, first
    return pd.DataFrame({"latitude": first.where(first.abs() <= 90), "longitude": second})


def read_labels(column: pd.Series) -> pd.Series:
    """1 for fake and 0 for genuine. A column with unknown values stays text, for `as_labels`."""
    text = cells.as_text(column).replace("-1", np.nan)
    labels = text.str.lower().str.replace(r"[-_\s]+", " ", regex=True).map(LABELS).astype(float)
    return labels if labels.count() == text.count() else text


def as_labels(column: pd.Series) -> pd.Series:
    """1, 0 or missing for each row; a value that means none of them is an error."""
    labels = read_labels(cells.typed(column))
    if cells.is_text(labels):
        values = labels.dropna().drop_duplicates().head(500)
        unknown = [value for value in values if cells.is_text(read_labels(pd.Series([value])))]
        raise InputError(
            f"The label column holds unknown values: {', '.join(map(repr, unknown[:5]))}. Write "
            "yes, fake or 1 for a fake; no, genuine or 0 for an honest listing; and leave the rest "
            "blank. To run without labels, set columns to {label: null}."
        )
    return labels
