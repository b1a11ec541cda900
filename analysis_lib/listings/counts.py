"""Counts of rooms and spaces: "3+1", "Studio", "2 BHK", "3 bds, 2 ba"."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.listings.numbers import midpoint
from analysis_lib.listings.phrases import Scanner, Token, meaning, unknown_word

# The kinds of token: Number, Plus, Range word, Filler, the role's Own word, a General word for
# rooms, a studio (Zero), and words for something else, which Deny the count.
_COUNT = re.compile("n(?:([pr])n)?p?")


class Count(NamedTuple):
    """`is_named` says that the cell itself names what it counts."""

    number: float = np.nan
    extra: float = np.nan
    is_named: bool = False
    unknown: str | None = None


@cache
def _scanner(words: Lexicon, role: str) -> Scanner:
    return Scanner(
        meaning("d", words.table("area_units") | words.keys("count_words")),
        meaning("f", words.phrases("number_filler")),
        meaning("r", words.phrases("range_words")),
        meaning("p", [("+",)]),
        meaning("n", words.table("number_words")),
        meaning("z" if role == "bedrooms" else "x", words.phrases("studio_words")),
        meaning("g", words.phrases("count_words", "rooms") if role in ("bedrooms", "extra_rooms") else []),
        meaning("o", words.phrases("count_words", role)),
    )


def _number(token: Token) -> float:
    if token.value is not None:
        return token.value
    return float(token.text.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", token.text) else np.nan


def parse_count(cell: str, role: str, words: Lexicon) -> Count:
    """A folded cell's count, and the extra rooms of "3+1"."""
    shape, tokens = _scanner(words, role).scan(cell)
    counts = list(_COUNT.finditer(shape))
    # "Beds: 3, baths: 2" puts each word before its number.
    words_lead = bool(re.match("[ogd]n", shape)) and not re.search("n[ogd]$", shape)
    about = defaultdict(list)
    for found in counts:
        before, after = shape[: found.start()], shape[found.end() :]
        word = before[-1:] if words_lead else (re.findall("^[fr]?([ogd])", after) or [""])[0]
        if not word and len(counts) == 1 and before != "r" and "x" not in before[-1:] + after[:1]:
            word = "bare"
        about[word].append(found)
    kind = next((kind for kind in ("o", "g", "bare") if len(about[kind]) == 1), None)
    if kind is None:
        return Count(0, 0, is_named=True) if "z" in shape else Count(unknown=unknown_word(shape, tokens))
    found = about[kind][0]
    first, second = _number(tokens[found.start()]), _number(tokens[found.start() + 2]) if found[1] else 0
    return Count(*((midpoint(first, second), 0) if found[1] == "r" else (first, second)), is_named=kind != "bare")


def read_counts(column: pd.Series, role: str, words: Lexicon) -> pd.DataFrame:
    """The fields of `Count` for each cell. Negative counts are missing."""
    if (numbers := cells.plain_numbers(column)) is not None:
        return pd.DataFrame({"number": numbers.where(numbers >= 0), "extra": 0.0, "is_named": False, "unknown": None})
    counts = cells.parse_distinct(cells.as_text(column), lambda x: parse_count(x, role, words), Count._fields)
    return counts.astype({"number": float, "extra": float}).assign(is_named=counts["is_named"].eq(True))
