"""Listings as they are read, turned into numbers and category codes."""

from contextlib import suppress
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from analysis_lib.listings import cells
from analysis_lib.listings.columns import AREAS, COORDINATES

KM_PER_DEGREE = 111.2
# Homes that agree on all of a set of columns form a group with a price level of its own.
GROUPINGS = [("place", "property_type"), ("place", "bedrooms"), ("place", "property_type", "size")]


class Encoded(NamedTuple):
    """`numbers` have NaN for gaps; `codes` have -1; `points` are positions in km, or NaN."""

    numbers: pd.DataFrame
    codes: pd.DataFrame
    points: np.ndarray

    def take(self, rows: np.ndarray) -> "Encoded":
        return Encoded(self.numbers.iloc[rows], self.codes.iloc[rows], self.points[rows])


class ListingEncoder:
    """Learns which columns are numbers, categories or prose. It never sees a price."""

    def fit(self, X: pd.DataFrame) -> Self:
        text = [name for name in X if cells.is_text(X[name])]
        prose = [n for n in text if n == "description" or (n != "address" and cells.spread(X[n]).str.len().mean() > 60)]
        self.numeric_ = [name for name in X if name not in text]
        self.skewed_ = [n for n in self.numeric_ if n in AREAS or (n != "date" and _is_skewed(_floats(X[n])))]
        self.categorical_ = [name for name in text if name not in prose and name != "address"]
        self.words_ = {}
        for name in prose:
            # Letters only: digits in a description are too often the price itself.
            counter = CountVectorizer(
                token_pattern=r"[^\W\d_]{3,}", binary=True, min_df=10, max_df=0.8, max_features=60
            )
            with suppress(ValueError):  # no word is common enough
                self.words_[name] = counter.fit(cells.spread(X[name], 20_000))
        keys = self._keys(X)
        self.values_ = {name: pd.Index(keys[name].dropna().unique()) for name in keys}
        codes = self._codes(keys)
        self.groups_ = {
            names: pd.Index(pd.unique(_joined(codes, names))) for names in GROUPINGS if set(names) <= set(codes)
        }
        self.place_centres_ = None
        if set(COORDINATES) <= set(X) and "place" in codes:
            self.place_centres_ = X[COORDINATES].groupby(codes["place"].to_numpy()).median().drop(-1, errors="ignore")
        return self

    def transform(self, X: pd.DataFrame) -> Encoded:
        X = X.reset_index(drop=True)
        numbers = pd.DataFrame({name: _floats(X[name]) for name in self.numeric_}, X.index)
        numbers[self.skewed_] = np.log1p(numbers[self.skewed_].clip(lower=0))
        if set(AREAS) <= set(numbers):
            numbers["area to land"] = numbers["area"] - numbers["land_area"]
        if {"area", "bedrooms"} <= set(numbers):
            numbers["area per bedroom"] = numbers["area"] - np.log1p(numbers["bedrooms"].clip(lower=0))
        if "address" in X:
            numbers["shares a street number"] = X["address"].str.contains(r"\d\w?\s*/")
        for name, counter in self.words_.items():
            words = [f"{name}: {word}" for word in counter.get_feature_names_out()]
            numbers = numbers.join(
                pd.DataFrame(counter.transform(X[name].fillna("")).astype(np.int8).toarray(), columns=words)
            )
        codes = self._codes(self._keys(X))
        for names, known in self.groups_.items():
            codes[" and ".join(names)] = known.get_indexer(_joined(codes, names))
        points = self._points(X, codes)
        codes = codes.drop(columns=["size", "bedrooms", *(["region"] if "region" in X else [])], errors="ignore")
        return Encoded(numbers.astype(np.float32), codes.astype(np.int32), points)

    def _keys(self, X: pd.DataFrame) -> pd.DataFrame:
        keys = {name: X[name].str.lower() for name in self.categorical_}
        if "address" in X:
            # Without its door numbers an address is a street. Its last parts are a town and a state.
            words = X["address"].str.lower().str.replace(r"\s+", " ", regex=True)
            words = words.str.replace(r"^(?:(?:no|lot|unit|apt|flat)\b\W*|[^\s,]*\d[^\s,]*[ ,]*)+", "", regex=True)
            keys["street"] = words + " " + keys["region"].fillna("") if "region" in keys else words
            keys["place"] = words.str.replace(r"^.*,\s*([^,]+,[^,]+)$|^[^,]*,\s*([^,]+)$", r"\1\2", regex=True)
        if "region" in keys:
            keys["place"] = keys["region"]
        if sizes := [name for name in AREAS if name in X]:
            keys["size"] = X[sizes[0]].fillna(-X[sizes[-1]]).round(1)
        if "bedrooms" in X:
            keys["bedrooms"] = X["bedrooms"]
        if set(COORDINATES) <= set(X):
            keys["spot"] = (X["latitude"] * 1e5).round() * 1e8 + (X["longitude"] * 1e5).round()
        return pd.DataFrame(keys, X.index)

    def _codes(self, keys: pd.DataFrame) -> pd.DataFrame:
        codes = {}
        for name, known in self.values_.items():
            # A value that is new must not take on what the blanks were worth.
            found = known.get_indexer(keys[name])
            codes[name] = np.where((found < 0) & keys[name].notna(), len(known), found)
        return pd.DataFrame(codes, keys.index)

    def _points(self, X: pd.DataFrame, codes: pd.DataFrame) -> np.ndarray:
        degrees = X.reindex(columns=COORDINATES).astype(float)
        if self.place_centres_ is not None:
            degrees = degrees.fillna(self.place_centres_.reindex(codes["place"]).set_axis(X.index))
        north, east = np.radians(degrees.to_numpy().T)
        on_sphere = (np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north) + 0 * east)
        return np.degrees(KM_PER_DEGREE) * np.column_stack(on_sphere)


def _floats(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return (column - pd.Timestamp(0)) / pd.Timedelta(days=365.25)
    return column.astype(float)


def _is_skewed(values: pd.Series) -> bool:
    return values.min() >= 0 and values.max() > 2 and values.skew() > 1


def _joined(codes: pd.DataFrame, names: tuple[str, ...]) -> np.ndarray:
    return pd.util.hash_pandas_object(codes[list(names)], index=False).to_numpy()
