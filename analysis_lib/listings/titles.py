"""What a title such as "4 bedroom house for sale, 128 m²" says, for files that lack the columns."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from analysis_lib.listings import areas, cells, counts, kinds
from analysis_lib.listings.lexicon import Lexicon

LEAST_SHARE = 0.5


def count_in(titles: pd.Series, words: Lexicon, role: str = "bedrooms") -> pd.Series:
    """The number that each text gives beside a word for `role`."""
    found = counts.read_counts(titles, role, words)
    return found["number"].where(found["is_named"])


def _kind(titles: pd.Series, words: Lexicon) -> pd.Series:
    """ "Plot 12, a 4 bed detached" is no land."""
    kind = kinds.kind_in_titles(titles, words)
    return kind.mask(kinds.not_homes(kind, words).notna() & count_in(titles, words).gt(0))


def area_in(titles: pd.Series, words: Lexicon) -> pd.Series:
    """The floor area in m² that each text gives with a square unit."""
    found = cells.parse_distinct(cells.as_text(titles), lambda title: [areas.only_area(title, words)], ["area"])
    return found["area"].astype(float)


def _offer(titles: pd.Series, words: Lexicon) -> pd.Series:
    offers = kinds.read_offers(titles, words, in_prose=True)
    return offers if offers.nunique() > 1 else pd.Series(np.nan, titles.index)


READERS: dict[str, Callable[[pd.Series, Lexicon], pd.Series]] = {
    "property_type": _kind,
    "bedrooms": count_in,
    "area": area_in,
    "offer": _offer,
}


def from_titles(titles: pd.Series, name: str, words: Lexicon) -> pd.Series | None:
    """The column `name`, if most titles give it."""
    read = READERS[name]
    return read(titles, words) if read(cells.spread(titles), words).notna().mean() >= LEAST_SHARE else None
