"""Listings as they are read, turned into numbers and category codes."""

import re
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS
from analysis_lib.valuation.positions import Positions

# The code of a word that the history lacks, and of a blank where blanks are too few to learn from.
UNKNOWN = -1
BLANKS_TO_LEARN = 10
# Text whose cells are longer than this, on average, is prose, unless most of it repeats.
PROSE_LETTERS = 60
# Each common word of prose is a feature. Only letters count, since digits in a description are often the price itself.
COMMON_WORDS = {"token_pattern": r"[^\W\d_]{3,}", "binary": True, "min_df": 10, "max_df": 0.8, "max_features": 60}
# A category such as "3 BHK" also counts as a number if this share of its cells begin with one.
MOSTLY_NUMBERS = 0.7
# A file's own column of numbers is also a category if its header names a kind of place.
_NUMBERED_PLACE = re.compile(r"zip|post|code|district|ward|tract|zone|neighbo", re.IGNORECASE)


class Role(StrEnum):
    """What a feature of the market is for. Models choose their features by role, and never by name."""

    # Estimates of the home's premium. The ridge and the trees use them.
    PREMIUM = "premium"
    # How the home and its comparables differ, by which the ridge and the trees adjust those estimates.
    COMPARISON = "comparison"
    # How near the comparables are, and how well they agree. The trees and the intervals use these.
    RELIABILITY = "reliability"


type Features = dict[tuple[Role, str], np.ndarray]


class Encoded(NamedTuple):
    """`numbers` have NaN for gaps, and `codes` have `UNKNOWN`. `points` are positions in km, or NaN."""

    numbers: pd.DataFrame
    codes: pd.DataFrame
    points: np.ndarray

    def take(self, rows: np.ndarray | slice) -> Encoded:
        return Encoded(self.numbers.iloc[rows], self.codes.iloc[rows], self.points[rows])

    def known_codes(self) -> pd.DataFrame:
        """The codes, with NaN for `UNKNOWN`."""
        return self.codes.mask(self.codes == UNKNOWN)

    @property
    def has_map(self) -> np.bool:
        """Whether most of the listings have a position."""
        return np.isfinite(self.points).mean() > 0.5

    @property
    def stand_in_for_map(self) -> str | None:
        """The named place, where most of the listings have no position."""
        return "region" if "region" in self.codes and not self.has_map else None

    @property
    def years(self) -> np.ndarray:
        """Each listing's date in years since 1970, or NaN."""
        return np.full(len(self.points), self.numbers.get("date", np.nan), float)


class ListingEncoder(TransformerMixin):
    """Learns which columns are numbers, and which are categories. It never sees a price."""

    def fit(self, X: pd.DataFrame) -> Self:
        text = {name: cells.spread(X[name]) for name in X if cells.is_text(X[name])}
        self.numeric_ = [name for name in X if name not in text]
        self.skewed_ = [name for name in self.numeric_ if name in AREAS or _is_skewed(X[name])]
        self.categorical_, self.words_ = [], {}
        for name, column in text.items():
            if name != "address" and not _is_prose(column):
                self.categorical_.append(name)
            elif name != "address":
                with suppress(ValueError):  # no word is common enough
                    self.words_[name] = CountVectorizer(**COMMON_WORDS).fit(cells.spread(X[name], 20_000))
        self.counting_ = [
            name
            for name in self.categorical_
            if name != "region" and text[name].str.match(r"\d").mean() > MOSTLY_NUMBERS
        ]
        self.numbered_ = [name for name in self.numeric_ if _NUMBERED_PLACE.search(name) and X[name].nunique() > 5]
        keys = self._keys(X)
        self.values_ = {name: pd.Index(key.dropna().unique()) for name, key in keys.items()}
        self.often_blank_ = {name for name, key in keys.items() if key.isna().sum() >= BLANKS_TO_LEARN}
        self.positions_ = Positions(X, keys)
        return self

    def transform(self, X: pd.DataFrame) -> Encoded:
        keys = self._keys(X)
        codes = {name: known.get_indexer(keys[name]) for name, known in self.values_.items()}
        for name in self.often_blank_:
            codes[name][keys[name].isna()] = len(self.values_[name])
        points = self.positions_.transform(X, keys)
        rows = range(len(X))
        return Encoded(
            pd.DataFrame(self._numbers(X), rows, dtype=np.float32), pd.DataFrame(codes, rows, dtype=np.int32), points
        )

    def _numbers(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        numbers = {name: as_floats(X[name]) for name in self.numeric_}
        numbers |= {name: np.log1p(numbers[name].clip(min=0)) for name in self.skewed_}
        if set(AREAS) <= set(numbers):
            numbers["area to land"] = numbers["area"] - numbers["land_area"]
        if {"area", "bedrooms"} <= set(numbers):
            numbers["area per bedroom"] = numbers["area"] - np.log1p(numbers["bedrooms"].clip(min=0))
        if "address" in X:
            shares = X["address"].str.contains(r"\d\w?\s*/")
            numbers["shares a street number"] = np.where(X["address"].isna(), np.nan, shares)
        for name in self.counting_:
            first = cells.by_distinct(lambda text: text.str.extract(r"^([0-9]{1,9})")[0], X[name])
            numbers[f"{name} as a number"] = np.log1p(as_floats(first))
        for name, counter in self.words_.items():
            found = counter.transform(X[name].fillna("")).toarray().T
            numbers |= dict(zip(f"{name}: " + counter.get_feature_names_out(), found, strict=True))
        return numbers

    def _keys(self, X: pd.DataFrame) -> dict[str, pd.Series]:
        keys = {name: X[name].str.lower() for name in self.categorical_} | {name: X[name] for name in self.numbered_}
        if "address" in X:
            # Without its door numbers an address is a street. Its last parts are a town and a state.
            words = X["address"].str.lower().str.replace(r"\s+", " ", regex=True)
            words = words.str.replace(r"^(?:(?:no|lot|unit|apt|flat)\b\W*|[^\s,]*\d[^\s,]*[ ,]*)+", "", regex=True)
            keys["street"] = words + " " + keys["region"].fillna("") if "region" in keys else words
            if "region" not in keys:
                keys["region"] = words.str.replace(r"^.*,\s*([^,]+,[^,]+)$|^[^,]*,\s*([^,]+)$", r"\1\2", regex=True)
        return keys


def side_by_side(*parts: ArrayLike) -> np.ndarray:
    """Columns and tables as one array, in single precision."""
    return np.column_stack([np.asarray(part, np.float32) for part in parts])


def as_floats(column: pd.Series) -> np.ndarray:
    """Numbers as they are, and dates as years since 1970."""
    if column.dtype.kind == "M":
        return (column.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(31_557_600, "s")
    return column.to_numpy(float)


def _is_prose(column: pd.Series) -> bool:
    is_long = column.name == "description" or column.str.len().mean() > PROSE_LETTERS
    return is_long and column.nunique() >= len(column) / 2


def _is_skewed(column: pd.Series) -> bool:
    return column.dtype.kind != "M" and column.min() >= 0 and column.max() > 2 and column.skew() > 1
