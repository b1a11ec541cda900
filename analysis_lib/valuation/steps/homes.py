"""The homes to value, from a file or typed in, and their comparables as one table."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.listings.headers import find_header
from analysis_lib.listings.reading import Reading, read_source
from analysis_lib.valuation.valuer import Valuer

UNIT_NAMES = {1.0: "m²", 0.093: "square feet", 0.836: "square yards", 4046.856: "acres", 10_000.0: "hectares"}


def homes_to_value(history: Reading, path: str | None, home: Mapping[str, Any] | None) -> Reading | None:
    """The file of new listings, or the one home that was typed in, or nothing."""
    if path and home:
        raise InputError("Give new_listings or home, and not both.")
    return history.read_alike(path) if path else _typed(history, home) if home else None


def _typed(history: Reading, home: Mapping[str, Any]) -> Reading:
    """A bare area is in the unit of the history's file, and the notes say which that is."""
    ours = {header: role for role, header in history.chosen.items()} | {
        name: name for name in [*COLUMNS, *history.listings]
    }
    cells, notes = {}, []
    for key, value in home.items():
        if (found := find_header(str(key), ours)) is None:
            raise InputError(f"home: the history has no column {key!r}. {did_you_mean(str(key), history.listings)}")
        name = ours[found]
        cells[name] = value
        if name in AREAS and isinstance(value, int | float) and (unit := history.file_units.get(name)):
            cells[name] = f"{value * unit:.4f} m2"
            called = UNIT_NAMES.get(round(unit, 3), f"units of {unit:.4g} m²")
            notes.append(f"Its {name.replace('_', ' ')} of {value:,g} is in {called}, as in the history's file.")
    roles = {name: name for name in cells if name in COLUMNS}
    options: dict[str, Any] = history.options | {"hints": {role: roles.get(role) for role in history.chosen} | roles}
    reading = read_source(pd.DataFrame([cells]), **options)
    for name in reading.listings.columns[reading.listings.iloc[0].isna()].intersection(list(cells)):
        if cells[name] is not None:
            raise InputError(f"home: {name} cannot be {cells[name]!r}.")
    reading.notes = notes + reading.notes
    return reading


def newest_date(sales: pd.DataFrame) -> str | None:
    return f"{sales['date'].max():%Y-%m-%d}" if "date" in sales and sales["date"].notna().any() else None


def comparables_table(valuer: Valuer, homes: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """Every valued home's comparables. Rows of both files are counted from 1, and ids stand beside them."""
    found = valuer.comparables(homes[values["estimate"].notna()]).reset_index()
    own = {"source_row": found.pop("listing") + 1}
    if "listing_id" in homes:
        own["listing_id"] = homes["listing_id"][own["source_row"] - 1].to_numpy()
    theirs = found.rename(columns={"listing_id": "comparable_id"}).assign(comparable=found["comparable"] + 1)
    return pd.DataFrame(own).join(theirs).round({"adjusted_price": 2, "km": 3})
