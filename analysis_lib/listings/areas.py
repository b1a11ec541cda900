"""Areas: "85,5 m2", "Land area : 22x75 sq. ft.", "Built-up 1900 (176.5 sq.m.)"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.listings.numbers import midpoint, to_number
from analysis_lib.listings.phrases import Scanner, Token, fold, meaning, phrase, unknown_word

# The kinds of token: Number, Unit, Range word, Sides' "x", Filler, labels of floor Area and of Land,
# an opening bracket, and words that Deny an area, such as "BHK", "€" and "/m²".
_MEASURE = re.compile("(?:^u)?(n)u?(?:([rs])(n))?u*")
# Units above this many square metres are for land.
LAND_UNIT = 10


class Area(NamedTuple):
    value: float = np.nan
    unit: float = np.nan
    is_land: bool = False
    unknown: str | None = None


@cache
def _scanner(words: Lexicon) -> Scanner:
    units = words.table("length_units") | words.table("area_units")
    return Scanner(
        meaning("d", words.table("currencies") | words.keys("count_words")),
        meaning("f", words.phrases("number_filler")),
        meaning("a", words.phrases("floor_labels")),
        meaning("l", words.phrases("land_labels")),
        meaning("d", words.per(words.table("area_units"))),
        meaning("r", words.phrases("range_words")),
        meaning("s", [("x",), ("xx",), ("×",), ("*",)]),
        meaning("(", [("(",)]),
        meaning("u", units),
    )


def unit_in(text: str, words: Lexicon) -> float:
    """Square metres in the first unit that the text names, or NaN."""
    tokens = _scanner(words).scan(fold(text).replace("_", " "))[1]
    return next((token.value for token in tokens if token.kind == "u"), np.nan)


def read_units(names: pd.Series, words: Lexicon) -> pd.Series:
    return cells.map_distinct(cells.as_text(names), lambda name: unit_in(name, words), float)


def named_unit(name: str | None, words: Lexicon) -> float:
    unit = unit_in(name or "", words)
    if name is not None and np.isnan(unit):
        raise InputError(
            f"area_unit {name!r} is not known. Use m2, sqft, sqyd, acres or hectares, or give its size in m² "
            f"by setting words to {{area_units: {{{name}: 3.3}}}}."
        )
    return unit


def _figure(number: str, unit: float, mark: str | None) -> float:
    """1.250 acres is one and a quarter, but no home has a square metre and a quarter."""
    if unit > LAND_UNIT:
        return to_number(number, mark or ".")
    return to_number(number, None if unit > 0 and re.fullmatch(r"\d[.,]\d{3}", number) else mark)


def _measures(shape: str, tokens: list[Token], mark: str | None) -> Iterator[tuple[int, Area]]:
    """Each number whose neighbours are all understood, after its position."""
    is_land, last_end = False, 0
    for found in _MEASURE.finditer(shape):
        before, after = shape[last_end : found.start()], shape[found.end() :]
        last_end = found.end()
        if "l" in before or "a" in before or re.match("f?[la](?![la]*n)", after):
            is_land = "l" in before or bool("a" not in before and re.match("f?l", after))
        is_negative = before == "r" and found.start() == 1
        # In "10+24 x 80" or "26/75" no figure stands by itself.
        is_joined = re.search("n[f,]?$", shape[: found.start()]) or re.match(
            "[f,]?n(?!d)", shape[max(found.end(1), found.end(3)) :]
        )
        if is_negative or is_joined or before.endswith(("x", "d")) or re.match("[xds]|n(?!d)", after):
            continue
        unit = next((token.value for token in tokens[slice(*found.span())] if token.kind == "u"), np.nan)
        first, second = (_figure(tokens[found.start(at)].text, unit, mark) if found[at] else 0 for at in (1, 3))
        value = first * second if found[2] == "s" else midpoint(first, second) if found[2] else first
        yield found.start(), Area(value, unit, is_land)


def parse_area(cell: str, words: Lexicon, mark: str | None = None) -> Area:
    """A folded cell's floor area or, failing that, its land."""
    shape, tokens = _scanner(words).scan(cell)
    measures = [(at, area) for at, area in _measures(shape, tokens, mark) if area.unit > 0 or "n" not in shape[:at]]
    if not measures:
        return Area(is_land="l" in shape and "a" not in shape, unknown=unknown_word(shape, tokens))
    at, area = min(measures, key=lambda measure: measure[1].is_land)
    # In "1900 (176.5 sq.m.)" only the second figure has a unit.
    return dict(measures).get(at + 2, area) if shape[at:].startswith("n(nu") else area


def only_area(text: str, words: Lexicon) -> float:
    """The one floor area in m² that a folded title gives with a square unit, or NaN."""
    shape, tokens = _scanner(words).scan(text)
    found = [match.start() for match in re.finditer("(?<![nrs])nu", shape)]
    if len(found) != 1 or "l" in shape or phrase(tokens[found[0] + 1].text) in words.table("length_units"):
        return np.nan
    number, unit = tokens[found[0] : found[0] + 2]
    return _figure(number.text, unit.value, None) * unit.value if unit.value <= 1 else np.nan


def read_areas(column: pd.Series, words: Lexicon) -> pd.DataFrame:
    """Each cell's `value`, its `unit` in m² if it names one, `is_land`, and any `unknown` word."""
    numbers = cells.plain_numbers(column)
    mark = cells.column_mark(column) if cells.is_text(column) else "."
    if numbers is not None and mark is None:
        dotted = column.str.contains(".", regex=False)
        # All written like 92.903: as thousands, the typical home would cover hectares.
        if not dotted.any() or (dotted.mean() > 0.5 and numbers.median() > 20):
            mark = "."
    if numbers is None or mark != ".":
        areas = cells.parse_distinct(cells.as_text(column), lambda x: parse_area(x, words, mark), Area._fields)
    else:
        areas = numbers.to_frame("value").reindex(columns=Area._fields)
    return areas.assign(value=cells.positive(areas["value"]), is_land=areas["is_land"].eq(True)).astype({"unit": float})
