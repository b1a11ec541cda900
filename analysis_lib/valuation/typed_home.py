"""One home that was typed in, read as if it were a row of the history's file."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings.columns import AREAS, COLUMNS
from analysis_lib.listings.headers import find_header
from analysis_lib.listings.reading import Reading, read_source

UNIT_NAMES = {1.0: "m²", 0.093: "square feet", 0.836: "square yards", 4046.856: "acres", 10_000.0: "hectares"}


def typed_home(history: Reading, home: Mapping[str, Any]) -> Reading:
    """A bare area is in the unit of the history's file, and the notes say which that is."""
    ours = {header: role for role, header in history.chosen.items()}
    ours |= {name: name for name in [*COLUMNS, *history.listings]}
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
    options: dict[str, Any] = history.options | {"hints": dict.fromkeys(history.chosen) | roles}
    reading = read_source(pd.DataFrame([cells]), **options)
    for name, read in reading.listings.iloc[0].items():
        if pd.isna(read) and cells.get(name) is not None:
            raise InputError(f"home: {name} cannot be {cells[name]!r}.")
    reading.notes = notes + reading.notes
    return reading
