"""How far a home lies from the history, which widens its interval and is worth a warning."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.listings.cleaning import unwanted
from analysis_lib.listings.columns import CATEGORIES, COLUMNS, COORDINATES
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import UNKNOWN, Encoded
from analysis_lib.valuation.linear import FEW_VALUES, usual_range
from analysis_lib.valuation.market import Market

# Further than these from every known home, or from the history's dates, a home gets a warning.
FAR_KM, LONG_YEARS = 10, 0.6
# In standard deviations beyond the history's range.
WELL_OUTSIDE = 0.5
# Each new word adds this share to the variance of a home's error.
NEW_WORD_VARIANCE = 0.4
# A column that moves log prices by less than this is not worth a warning.
LEAST_EFFECT = 0.02


class UnusualHomeWarning(UserWarning):
    """Some homes are unlike the history, so that their estimates are less sure."""


class NoveltyDetector:
    """What the history covers: its words, ranges, map and dates."""

    def __init__(self, history: pd.DataFrame, listings: Encoded, market: Market) -> None:
        self.index, self.premium_spread = market.index_, market.premium_.std()
        words = listings.codes.filter(history.select_dtypes("str").columns)
        self.worded = [name for name in words if name in CATEGORIES or not _is_open(words[name])]
        numbers = listings.numbers[history.select_dtypes("number").columns.drop(COORDINATES, errors="ignore")]
        self.effects = market.effects_.reindex(numbers.columns, fill_value=0)
        self.notable = [name for name in numbers if name in COLUMNS or self.effects[name] > LEAST_EFFECT]
        self.range = low, high = usual_range(numbers)
        self.spread = np.fmax(numbers.std(), (high - low) / 8).replace(0, np.nan)
        points = pd.DataFrame(listings.points).dropna().drop_duplicates().to_numpy()
        self.map = KDTree(points) if len(points) > 1 else None
        if self.map:
            self.usual_km = max(0.1, np.quantile(self.map.query(points[evenly(len(points), 5_000)], [2])[0], 0.99))
        self.filled = history.columns[history.notna().mean() > 0.5].drop("date", errors="ignore")

    def assess(
        self, stated: pd.DataFrame, new: pd.DataFrame, listings: Encoded
    ) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
        """For each home: a factor on its usual error, a further error in log price, and the reasons for them.

        The listings are `stated` as given, `new` without their impossible values, and then encoded.
        """
        was_impossible = stated.notna() & new.isna()
        new_words = (listings.codes[self.worded] == UNKNOWN) & new[self.worded].notna().to_numpy(bool)
        # The model holds a number at the edge of its range, so whatever lies beyond is error.
        numbers = listings.numbers[self.effects.index]
        beyond = ((numbers - np.clip(numbers.to_numpy(), *self.range)).abs() / self.spread).fillna(0).clip(upper=10)
        outside = (beyond[self.notable] > WELL_OUTSIDE) | was_impossible[self.notable].to_numpy(bool)
        far, map_error = self._map(stated, new, listings)
        reasons = {
            "not a home": unwanted(stated.filter(["property_type"]), exclude={}).to_numpy() != "",
            **outside.add_suffix(" is outside the history's range"),
            **new_words.add_suffix(" is not in the history"),
            "far from any known home": far,
            "the date is far outside the history's": self.index.years_outside(listings.years) > LONG_YEARS,
            "most details are missing": new[self.filled].isna().mean(axis=1).to_numpy(float) > 0.5,
        }
        widening = np.sqrt(1 + NEW_WORD_VARIANCE * new_words.sum(axis=1).to_numpy(float))
        range_error = np.linalg.norm(beyond * self.effects, axis=1)
        errors = [range_error, map_error, self.index.forecast_error(listings.years)]
        return widening, np.linalg.norm(errors, axis=0), pd.DataFrame(reasons)

    def _map(self, stated: pd.DataFrame, new: pd.DataFrame, listings: Encoded) -> tuple[np.ndarray, np.ndarray]:
        """Away from all known homes, the error rises to twice the spread between the history's own places."""
        km, placed = np.zeros(len(new)), np.isfinite(listings.points[:, 0])
        if not self.map:
            return km > 0, km
        km[placed] = self.map.query(listings.points[placed])[0]
        if "latitude" in stated:
            km[(stated["latitude"].abs() > 1) & new["latitude"].isna()] = np.inf
        remoteness = 1 - np.exp(-(km - self.usual_km).clip(min=0) / (10 * self.usual_km))
        return km > min(FAR_KM + self.usual_km, 10 * self.usual_km), 2 * self.premium_spread * remoteness


def _is_open(codes: pd.Series) -> bool:
    """Whether new words turn up all the time, as agents' names do. The intervals have then allowed for them."""
    counts = codes.value_counts()
    return len(counts) > FEW_VALUES and (counts == 1).sum() > 0.01 * len(codes)
