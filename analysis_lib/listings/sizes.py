"""Room counts and areas: "3+1", "Studio", "Land area : 22x75 sq. ft."."""

import re

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.numbers import NUMBER, RANGE_WORD, midpoint, to_number

SQUARE_FOOT = 0.09290304
# Square metres in each unit. The first unit that a cell names is the one it means.
UNITS = {
    r"sq(?:uare)?\.? ?f(?:ee|oo)?t|ft\^?2|sq?ft?|kaki persegi|kps|feet|ft": SQUARE_FOOT,
    r"sq(?:uare)?\.? ?y(?:ar)?ds?": 9 * SQUARE_FOOT,
    r"sq(?:uare)?\.? ?m(?:etres?|eters?|t)?|m(?:ts?)?\^?2|metros?|meter persegi|m": 1.0,
    r"acres?|ekar|ac": 4046.8564224,
    r"hect[aá]re(?:as?|s)?|hektar|ha": 10_000.0,
}
UNIT = re.compile("(?<![a-z])(?:" + "|".join(f"({unit})" for unit in UNITS) + ")(?![a-wyz])")
_FACTORS = list(UNITS.values())
_LAND = re.compile(r"\b(?:land|lot|plot|parcela|terreno|solar|tanah)\b")
_SIDES = re.compile(rf"\D*({NUMBER})\s*(['’]?)\s*[x×*]+\s*({NUMBER})")
# A hyphen may join words ("built-up"), but before a digit it is a minus sign.
_LEAD = r"\D*(?<!-)"
_SIZE = re.compile(rf"{_LEAD}({NUMBER})(?:\s*{RANGE_WORD}\s*({NUMBER}))?\D*")
_STUDIO = re.compile(r"e?studio|bedsit")
_COUNT = re.compile(rf"{_LEAD}(\d+(?:[.,]\d+)?)(?:\s*\+\s*(\d+)|\s*{RANGE_WORD}\s*(\d+))?\D*")
_WORDS = {
    word: float(count)
    for language in (
        "no one two three four five six",
        "sin uno dos tres cuatro cinco seis",
        "tiada satu dua tiga empat lima enam",
    )
    for count, word in enumerate(language.split())
}


def parse_rooms(cell: str) -> tuple[float, float]:
    """A lower-case cell's count of rooms, and the extra rooms of "3+1"."""
    if found := _COUNT.fullmatch(cell):
        count = float(found[1].replace(",", "."))
        return midpoint(count, float(found[3])) if found[3] else count, float(found[2] or 0)
    count = 0.0 if _STUDIO.search(cell) else _WORDS.get(cell.split(" ")[0], np.nan)
    return count, 0 * count


def read_rooms(column: pd.Series) -> pd.DataFrame:
    """Each cell's `count` and `extra` rooms. Negative counts are missing."""
    if (numbers := cells.plain_numbers(column)) is not None:
        return pd.DataFrame({"count": numbers.where(numbers >= 0), "extra": 0.0})
    return cells.parse_distinct(cells.as_text(column), parse_rooms, ["count", "extra"]).astype(float)


def unit_in(text: str) -> float:
    """Square metres in the first unit that the text names, or NaN."""
    found = UNIT.search(cells.normal(text).replace("_", " "))
    return _FACTORS[found.lastindex - 1] if found and found.lastindex else np.nan


def named_unit(name: str | None) -> float:
    if name is not None and np.isnan(unit_in(name)):
        raise InputError(f"area_unit {name!r} is not known. Use m2, sqft, sqyd, acres or hectares.")
    return unit_in(name or "")


def parse_area(cell: str, mark: str | None) -> tuple[float, float, bool]:
    """A lower-case cell's number, its unit in m², and whether it says that it is land."""
    unit, is_land = unit_in(cell), bool(_LAND.search(cell))
    bare = UNIT.sub(" ", cell.partition("(")[0] or cell)
    if sides := _SIDES.match(bare):
        value = to_number(sides[1], mark) * to_number(sides[3], mark)
        return value, SQUARE_FOOT if sides[2] else unit, is_land
    if size := _SIZE.fullmatch(bare):
        # Acres and hectares come in small numbers, where 1.250 is one and a quarter.
        value = to_number(size[1], mark or ("." if unit > 1 else None))
        return midpoint(value, to_number(size[2], mark)) if size[2] else value, unit, is_land
    return np.nan, unit, is_land


def read_areas(column: pd.Series) -> pd.DataFrame:
    """Each cell's `value`, `unit` (in m², if the cell names one) and `is_land`."""
    numbers = cells.plain_numbers(column)
    mark = cells.column_mark(column) if cells.is_text(column) else "."
    if numbers is not None and mark is None:
        dotted = column.str.contains(".", regex=False)
        # All written like 92.903: as thousands, the typical home would cover hectares.
        if not dotted.any() or (dotted.mean() > 0.5 and numbers.median() > 20):
            mark = "."
    if numbers is None or mark != ".":
        text, fields = cells.as_text(column), ["value", "unit", "is_land"]
        areas = cells.parse_distinct(text, lambda cell: parse_area(cell, mark), fields).astype(float)
    else:
        areas = pd.DataFrame({"value": numbers, "unit": np.nan, "is_land": 0.0})
    return areas.assign(value=areas["value"].where(areas["value"] > 0), is_land=areas["is_land"] == 1)
