"""What a listing is: a home or not, for sale or for rent."""

import re
from functools import cache

import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.listings.lexicon import Lexicon
from analysis_lib.listings.phrases import Scanner, meaning, phrase

# The sections of words that decide what is a home.
SECTIONS = {"homes", "still_homes", "not_homes", "joining_words"}


@cache
def _kinds(words: Lexicon) -> Scanner:
    """Tokens of kind Home, Joining word, and Other than a home."""
    return Scanner(
        meaning("j", words.phrases("joining_words")),
        meaning("o", words.keys("not_homes")),
        meaning("h", words.phrases("homes") + words.phrases("still_homes")),
    )


@cache
def _offers(words: Lexicon, section: str) -> Scanner:
    return Scanner(meaning("f", words.phrases("offer_filler")), meaning("o", words.keys(section)))


def not_homes(types: pd.Series, words: Lexicon) -> pd.Series:
    """Why each property type is not a home, or missing. "House with land" is one."""

    def reason(cell: str) -> str | None:
        shape, tokens = _kinds(words).scan(cell)
        whole = _kinds(words).known.get((*phrase(cell), "!"))
        reasons = [token.value for token in tokens if token.kind == "o"]
        # "Land with house" is a home too, but not "shop and flat".
        is_home = re.match("[^o]*h[^o]*j", shape) or (set(reasons) == {"vacant land"} and re.search(r"o[j,]h", shape))
        if whole:
            return whole.value
        return reasons[0] if reasons and not is_home else None

    return cells.map_distinct(cells.as_text(types).str.replace("_", " "), reason)


def kind_in_titles(titles: pd.Series, words: Lexicon) -> pd.Series:
    """The first kind of home that each title names, or else the first other kind of property."""

    def first(cell: str) -> str | None:
        shape, tokens = _kinds(words).scan(cell)
        return next((tokens[shape.index(kind)].text for kind in "ho" if kind in shape), None)

    return cells.map_distinct(cells.as_text(titles), first)


def read_offers(column: pd.Series, words: Lexicon, *, in_prose: bool = False) -> pd.Series:
    """ "sale" or "rent", where a cell says just that, or `in_prose` says it among other words."""
    scanner = _offers(words, "offer_phrases" if in_prose else "offers")

    def offer(cell: str) -> str | None:
        shape, tokens = scanner.scan(cell)
        named = {token.value for token in tokens if token.kind == "o"}
        return named.pop() if len(named) == 1 and (in_prose or not set(shape) & set("xn")) else None

    return cells.map_distinct(cells.as_text(column).str.replace("_", " "), offer)


def names_conditions(column: pd.Series, words: Lexicon) -> pd.Series:
    """Whether each text tells a home's condition or a listing's status."""
    known = words.phrases("conditions")
    return column.map(phrase).map(lambda own: (*own, "!") in known or any((word,) in known for word in own))
