"""How a file is read, and which studies it can feed, as lines of text."""

from collections.abc import Iterator, Mapping

import pandas as pd

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cells
from analysis_lib.listings.cleaning import clean, first_reason, unwanted
from analysis_lib.listings.columns import COLUMNS, RULINGS
from analysis_lib.listings.labels import as_labels
from analysis_lib.listings.reading import Reading, read_source
from analysis_lib.listings.screening import price_faults
from analysis_lib.reporting.parameters import READING_OPTIONS, coerce
from analysis_lib.studies.features import STUDIES, choose_features

# The column in which a role's values end up, where it has another name.
_FEEDS = {"coordinates": "latitude", "year": "date", "month": "date"}


def check(source: str, parameters: Mapping[str, str]) -> Iterator[str]:
    for name in parameters.keys() - READING_OPTIONS:
        raise InputError(f"check has no parameter {name!r}. {did_you_mean(name, READING_OPTIONS)}")
    reading = read_source(
        source, **{name: coerce(name, value, READING_OPTIONS[name]) for name, value in parameters.items()}
    )
    listings = reading.listings
    yield f"{len(listings):,} listings\n"
    yield from _roles(reading)
    if lacking := [name for name in ("price", "area", "bedrooms", "date") if name not in listings]:
        yield f"\nNo column was found for: {', '.join(lacking)}. If the file has one, name it in columns."
    yield f"\nOther columns: {', '.join(name for name in listings if name not in COLUMNS + RULINGS) or 'none'}"
    yield f"Currency: {reading.units['currency'] or 'not stated'}"
    if "area" in listings:
        yield f"Unit of area: {reading.units['area_unit'] or 'unknown'}"
    yield from (f"Note: {note}" for note in reading.notes)
    reasons = unwanted(listings)
    try:
        reasons = first_reason(reasons, price_faults(listings[reasons == ""]))
    except InputError as question:
        yield f"\nNo study can run yet. {question}"
        return
    yield from (f"Left out: {count:,} for {why!r}" for why, count in reasons.value_counts().items() if why)
    yield ""
    yield from (_verdict(name, reading) for name in STUDIES)


def _roles(reading: Reading) -> Iterator[str]:
    """A line for each role, and under it what could not be read and what was passed over."""
    rows = [["column", "header", "filled", "median", "range"]]
    for role, own in reading.matched.iterrows():
        values = reading.listings.get(_FEEDS.get(role, role), pd.Series()).dropna()
        rows.append([role, own["header"], f"{own['filled']:,}", *_summary(values)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows if len(rows) > 1 else ():
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        if row is not rows[0]:
            own = reading.matched.loc[row[0]]
            if own["unreadable"]:
                yield f"    unreadable: {own['unreadable']:,}, such as {own['examples']!r}"
            if own["passed over"]:
                yield f"    passed over: {own['passed over']}"


def _summary(values: pd.Series) -> tuple[str, str]:
    """The median and the range or, of text, the commonest value and how many there are."""
    if values.empty:
        return "", ""
    if cells.is_text(values):
        return repr(values.value_counts().index[0][:24]), f"{values.nunique():,} different"
    form = "%Y-%m-%d" if values.dtype.kind == "M" else ",.0f" if values.median() >= 1_000 else ",.6g"
    middle = values.quantile(0.5, "lower") if values.dtype.kind == "M" else values.median()
    return f"{middle:{form}}", f"{values.min():{form}} to {values.max():{form}}"


def _verdict(name: str, reading: Reading) -> str:
    study, listings = STUDIES[name], reading.listings
    needs = ["price"] if study.needs_price else []
    try:
        reading.require(*needs, *study.features)
        features = choose_features(name, listings)
        if "price" in features and "label" in listings:
            as_labels(listings["label"])
        if study.least_filled:
            needs += features
        homes = clean(listings, needs).homes
        return f"{name}: yes, up to {len(homes):,} listings, with {', '.join(features)}"
    except InputError as error:
        return f"{name}: no. {error}"
