"""How a file is read, and which studies it can feed, as lines of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings.cleaning import Cleaning
from analysis_lib.listings.columns import COLUMNS
from analysis_lib.listings.facts import as_labels
from analysis_lib.listings.reading import read_source
from analysis_lib.listings.studies import STUDIES, choose_features
from analysis_lib.reporting.parameters import ColumnMap, OptionalFlag, OptionalText, coerce

OPTIONS: dict[str, Any] = {"columns": ColumnMap, "area_unit": OptionalText, "day_first": OptionalFlag}


def check(source: str, parameters: Mapping[str, str]) -> Iterator[str]:
    for name in parameters.keys() - OPTIONS:
        raise InputError(f"check has no parameter {name!r}. {did_you_mean(name, OPTIONS)}")
    reading = read_source(source, **{name: coerce(name, value, OPTIONS[name]) for name, value in parameters.items()})
    listings = reading.listings
    yield f"{len(listings):,} listings\n"
    if len(reading.matched):
        table = reading.matched.reset_index().astype(str)
        widths = [max(len(name), column.str.len().max()) for name, column in table.items()]
        for row in [table.columns, *table.to_numpy()]:
            yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    yield f"\nOther columns: {', '.join(name for name in listings if name not in COLUMNS) or 'none'}"
    yield f"Currency: {listings.attrs['currency'] or 'not stated'}"
    if "area" in listings:
        yield f"Unit of area: {listings.attrs['area_unit'] or 'unknown'}"
    yield from (f"Note: {note}" for note in reading.notes)
    yield ""
    for name, study in STUDIES.items():
        try:
            cleaning = Cleaning(listings).leave_out_non_homes()
            features = choose_features(cleaning.rows, name)
            if "price" in features and "label" in listings:
                as_labels(listings["label"])
            cleaning.leave_out_incomplete(["price"] * study.needs_price + features * bool(study.least_filled))
            yield f"{name}: yes, up to {len(cleaning.usable_rows()):,} listings, with {', '.join(features)}"
        except InputError as error:
            yield f"{name}: no. {error}"
