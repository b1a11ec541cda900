"""How far a home lies from the history, which widens its interval and is worth a warning."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.listings.cleaning import unwanted
from analysis_lib.listings.columns import CATEGORIES, COLUMNS, COORDINATES
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import UNKNOWN, Encoded
from analysis_lib.valuation.linear import FEW_VALUES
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
        self.market = market
        worded = {"region": "place", **{name: name for name in history.select_dtypes("str") if name != "region"}}
        self.worded = {
            name: code
            for name, code in worded.items()
            if name in history and code in listings.codes and (name in CATEGORIES or not _is_open(listings.codes[code]))
        }
        ranged = history.select_dtypes("number").columns.drop(COORDINATES, errors="ignore")
        self.effects = market.effects_.reindex(ranged).fillna(0)
        numbers = listings.numbers[ranged].astype(float)
        self.low, self.high = (
            numbers.quantile(0.001, interpolation="lower"),
            numbers.quantile(0.999, interpolation="higher"),
        )
        self.spread = np.fmax(numbers.std(), (self.high - self.low) / 8).replace(0, np.nan)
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
        words = {
            f"{name} is not in the history": new[name].notna().to_numpy() & (listings.codes[code] == UNKNOWN).to_numpy()
            for name, code in self.worded.items()
        }
        ranges, range_error = self._ranges(stated, new, listings)
        far, map_error = self._map(stated, new, listings)
        reasons = {
            "not a home": unwanted(stated.filter(["property_type"]), exclude={}).to_numpy() != "",
            **ranges,
            **words,
            "far from any known home": far,
            "the date is far outside the history's": self.market.index_.years_outside(listings.years) > LONG_YEARS,
            "most details are missing": new[self.filled].isna().mean(axis=1).to_numpy(float) > 0.5,
        }
        widening = np.sqrt(1 + NEW_WORD_VARIANCE * sum(words.values(), np.zeros(len(new))))
        errors = [range_error, map_error, self.market.index_.forecast_error(listings.years)]
        return widening, np.linalg.norm(errors, axis=0), pd.DataFrame(reasons)

    def _ranges(
        self, stated: pd.DataFrame, new: pd.DataFrame, listings: Encoded
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The model holds a number at the edge of its range, so whatever lies beyond is error."""
        names, effects = self.effects.index, self.effects.to_numpy()
        numbers = listings.numbers[names].to_numpy(float)
        beyond = np.abs(numbers - numbers.clip(self.low.to_numpy(), self.high.to_numpy())) / self.spread.to_numpy()
        beyond = np.nan_to_num(beyond).clip(max=10)
        outside = (beyond > WELL_OUTSIDE) | (stated[names].notna().to_numpy(bool) & new[names].isna().to_numpy(bool))
        reasons = {
            f"{name} is outside the history's range": outside[:, i]
            for i, name in enumerate(names)
            if name in COLUMNS or effects[i] > LEAST_EFFECT
        }
        return reasons, np.linalg.norm(beyond * effects, axis=1)

    def _map(self, stated: pd.DataFrame, new: pd.DataFrame, listings: Encoded) -> tuple[np.ndarray, np.ndarray]:
        """Away from all known homes, the error rises to twice the spread between the history's own places."""
        if not self.map:
            return np.zeros(len(new), bool), np.zeros(len(new))
        km, placed = np.zeros(len(new)), ~np.isnan(listings.points[:, 0])
        km[placed] = self.map.query(listings.points[placed])[0]
        if "latitude" in stated:
            km[(stated["latitude"].abs() > 1).to_numpy() & new["latitude"].isna().to_numpy()] = np.inf
        remoteness = 1 - np.exp(-(km - self.usual_km).clip(min=0) / (10 * self.usual_km))
        return km > min(FAR_KM + self.usual_km, 10 * self.usual_km), 2 * self.market.premium_spread_ * remoteness


def _is_open(codes: pd.Series) -> bool:
    """Whether new words turn up all the time, as agents' names do. The intervals have then allowed for them."""
    counts = codes.value_counts()
    return len(counts) > FEW_VALUES and (counts == 1).sum() > 0.01 * len(codes)
