"""What the history's sales say about a home: its plain price, the market's level, and its neighbours' premiums."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from analysis_lib.listings.columns import AREAS
from analysis_lib.parallel import parallel_map
from analysis_lib.sampling import evenly
from analysis_lib.valuation.comparables import Comparables, neighbour_features
from analysis_lib.valuation.features import Encoded, Role, side_by_side
from analysis_lib.valuation.linear import MOST_ROWS, LinearTerms, Ridge, most_telling
from analysis_lib.valuation.market_index import MarketIndex
from analysis_lib.valuation.neighbours import Neighbours
from analysis_lib.valuation.similarity import Similarity

PLAIN = Role.COMPARISON, "plain"
# Listings are described this many at a time, which bounds the memory.
BLOCK_ROWS = 4_000
# A home's surroundings are this many of its nearest homes.
N_SURROUNDING = 20
# A residual counts for no more than this many median ones, which is four standard deviations.
WILD = 6
# The similarity weighs the numbers and categories that matter most. More add only time.
MOST_NUMBERS, MOST_CATEGORIES = 24, 8


class Market:
    """Splits each log price into the market's level, the plain price of the home's attributes, and a premium.

    `homes` numbers the rows' homes from 0, and the log prices `y` centre on 0.
    """

    def fit(self, listings: Encoded, y: np.ndarray, homes: np.ndarray, n_to_learn: int) -> Self:
        """The similarity of comparables is learned from about `n_to_learn` homes."""
        terms, premium = self._fit_plain(listings, y, homes, bent=True)
        plain, comparables = self._plain(terms), self.comparables_
        self.price_ = comparables.per_home(plain + premium)
        # One wild price must not sway its neighbours.
        premium = premium.clip(*np.quantile(premium, [0.002, 0.998]))
        self.premium_, self.plain_spread_ = comparables.per_home(premium), plain.std() + 1e-6
        self.numbers_ = np.argsort(-self.effects_[self.terms_.numbers_])[:MOST_NUMBERS]
        self.categories_ = _by_strength(listings.known_codes(), premium, homes)[:MOST_CATEGORIES]
        rows = comparables.rows
        sample = np.arange(len(rows))[evenly(len(rows), n_to_learn)]
        candidates = _pooled(comparables.around(listings.take(rows[sample]), sample))
        self.similarity_ = Similarity(
            self._traits(listings, terms)[rows], self.premium_.astype("f4"), sample, candidates, len(self.numbers_)
        )
        return self

    def fit_residuals(self, listings: Encoded, y: np.ndarray, homes: np.ndarray, kind: str, n: int) -> np.ndarray:
        """A rough, quick fit: how far each premium is from the median of `n` "near" or "alike" homes'."""
        homes = pd.factorize(homes)[0]
        # Bends would let a column that runs with the calendar, such as the lease left, take the market's movement.
        premium = self._fit_plain(listings, y - y.mean(), homes, bent=False)[1]
        found = self.comparables_.searches[kind].nearest(listings, n, homes)
        return premium - np.median(found.values(self.comparables_.per_home(premium), n), axis=1)

    def _fit_plain(
        self, listings: Encoded, y: np.ndarray, homes: np.ndarray, bent: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Fit only the plain price, the index and the search for neighbours. Returns the linear terms and premiums."""
        self.terms_ = LinearTerms(most_telling(listings, y), bent)
        terms = np.vstack([self.terms_.transform(listings.take(rows)) for rows in gen_batches(len(y), MOST_ROWS)])
        rows = evenly(len(y), MOST_ROWS)
        sample, places = listings.take(rows), []
        if not listings.has_map:
            # The most telling category stands in for the map, along with the named place or else the next.
            residuals = y[rows] - Ridge().fit(terms[rows], y[rows], self.terms_.scales_).predict(terms[rows])
            ranked = _by_strength(sample.known_codes().drop(columns=list(self.terms_.flags_)), residuals, homes[rows])
            places = [ranked[0], "region"] if "region" in ranked else ranked[:2]
        self.comparables_ = Comparables(listings, homes, places)

        # Each home is compared with its surroundings, or the attributes of dear areas would get the credit for them.
        near = self.comparables_.searches["near"].nearest(sample, N_SURROUNDING, homes[rows])
        centre = terms.mean(axis=0, dtype=float)
        table = side_by_side(y, terms - centre)
        within = table[rows].astype(float)
        for weight, home in zip(near.weights(N_SURROUNDING).T, near.homes.T, strict=True):
            within -= weight[:, None] * table[self.comparables_.rows[home]]
        target, X = within[:, 0], within[:, 1:]
        fitted = Ridge().fit(X, target, self.terms_.scales_).predict(X)
        residuals = winsorised(target - fitted)
        slopes = Ridge().fit(X, fitted + residuals, self.terms_.scales_).slopes_

        self.slopes_ = np.where(self.terms_.sources_ == "date", 0, slopes)
        self.intercept_ = y.mean() - centre @ self.slopes_
        self.index_ = MarketIndex(sample.years, terms[rows] @ (slopes - self.slopes_) + residuals)
        parts = pd.DataFrame(terms[evenly(len(y), 2_000)] * self.slopes_).T
        # How far each column moves the plain price, as a standard deviation.
        self.effects_ = parts.groupby(self.terms_.sources_).sum().std(axis=1)
        return terms, y - self.index_.level(listings.years) - self._plain(terms)

    def transform(self, listings: Encoded, own_home: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """The listings' linear terms, and what other homes say about them, in columns by `Role` and name."""

        def describe(rows: slice) -> tuple[np.ndarray, pd.DataFrame]:
            block = listings.take(rows)
            terms, neighbours = self.terms_.transform(block), self.comparables_.around(block, own_home[rows])
            features = neighbour_features(neighbours, self.premium_, self.price_)
            features |= self.similarity_.features(self._traits(block, terms), _pooled(neighbours))
            features[PLAIN] = self._plain(terms)
            return terms, pd.DataFrame(features, dtype=np.float32)

        terms, features = zip(*parallel_map(describe, gen_batches(len(own_home), BLOCK_ROWS), local=True), strict=True)
        return np.vstack(terms), pd.concat(features, ignore_index=True)

    def _plain(self, terms: np.ndarray) -> np.ndarray:
        return terms @ self.slopes_ + self.intercept_

    def _traits(self, listings: Encoded, terms: np.ndarray) -> np.ndarray:
        """The position in steps, then standard scores, and then categories whose values lie far apart."""
        position, plain = listings.points / self.comparables_.km, self._plain(terms) / self.plain_spread_
        # Flats of exactly one size are often in one building.
        sizes = 100 * listings.numbers.filter(AREAS)
        return side_by_side(
            position, plain, terms[:, self.numbers_], sizes, 10 * listings.known_codes()[self.categories_]
        )


def winsorised(residuals: np.ndarray) -> np.ndarray:
    """The residuals with the wild ones drawn in."""
    limit = WILD * np.median(np.abs(residuals))
    return residuals.clip(-limit, limit)


def _pooled(neighbours: dict[str, Neighbours]) -> Neighbours:
    return Neighbours(*map(np.hstack, zip(*neighbours.values(), strict=True)))


def _by_strength(codes: pd.DataFrame, values: np.ndarray, homes: np.ndarray) -> list[str]:
    """The categories, first those whose other homes tell most about a home's value."""
    first = np.unique(homes, return_index=True)[1]
    own = pd.Series(values[first])

    def leave_one_out_error(name: str) -> float:
        groups = own.groupby(codes[name].to_numpy()[first])
        # Dividing by the whole count draws the others' mean towards 0.
        others = (groups.transform("sum") - own) / groups.transform("size")
        return own.sub(others, fill_value=0).pow(2).sum()

    return sorted(codes, key=leave_one_out_error)
