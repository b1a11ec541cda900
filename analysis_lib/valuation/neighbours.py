"""The search for homes that are like a given one."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.parallel import threads
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import UNKNOWN, Encoded

# In place of a home's number, for a listing that is none of the known homes.
NO_HOME = -1
# Homes this many steps apart say nothing of each other. Named places are put further apart still.
OUT_OF_REACH = 1e4
# A step on the map reaches this many other addresses, so it is short in a city and long in the country.
ADDRESSES_PER_STEP, LEAST_STEP_KM = 30, 0.05
# Turning by this many radians for each property type spreads any number of them round a circle.
GOLDEN_ANGLE = 2.4
# In steps. A home at the very same spot does not get all the weight, and remote ones add up to little.
SOFTENING, PRIOR_WEIGHT = 0.1, 0.02


class Neighbours(NamedTuple):
    """For each listing, other homes and their distances in steps. Where homes run out, these are infinite."""

    distances: np.ndarray
    homes: np.ndarray

    def weights(self, n: int) -> np.ndarray:
        """The shares of the first `n` in an average that falls back on 0 where none is in reach."""
        closeness = 1 / (self.distances[:, :n] + SOFTENING)
        return closeness / (closeness.sum(axis=1, keepdims=True) + PRIOR_WEIGHT)

    def mean(self, per_home: np.ndarray, n: int) -> np.ndarray:
        return (self.weights(n) * self.values(per_home, n)).sum(axis=1)

    def values(self, per_home: np.ndarray, n: int) -> np.ndarray:
        """The values of the first `n`, with 0 for those out of reach."""
        return np.where(np.isinf(self.distances[:, :n]), 0, per_home[self.homes[:, :n]])


class HomeSearch:
    """Finds the known `homes` that are nearest to a listing, in position and attributes together.

    Distance is counted in steps. `steps` gives the difference in each attribute that makes one, with areas as
    logs and dates in years. `km` does so for the map.
    If `place` names a category, it stands in for the map: only homes that share it are in reach.
    """

    def __init__(self, homes: Encoded, steps: Mapping[str, float], place: str | None = None, km: float = 1) -> None:
        self.steps, self.place, self.km = steps, place, km
        self.has_map = np.isfinite(homes.points).any()
        sizes = homes.numbers.filter(steps.keys())
        self.typical, self.range = sizes.median().fillna(0), sizes.quantile([0, 1]).to_numpy()
        points = self.points(homes)
        placed = np.flatnonzero(np.isfinite(points[:, 0]))
        # A tree cannot split equal points, and would search through them all.
        nudges = np.random.default_rng(0).normal(0, 1e-5, points[placed].shape)
        # The last number stands for a home that is not found.
        self.tree, self.numbers = KDTree(points[placed] + nudges), np.append(placed, 0)

    def points(self, listings: Encoded) -> np.ndarray:
        """Each listing's position and attributes, in steps. One that cannot be placed begins with NaN."""
        where = np.zeros(len(listings.points))
        if self.place:
            codes = listings.codes[self.place]
            where = np.where(codes == UNKNOWN, np.nan, 2 * OUT_OF_REACH * codes)
        elif self.has_map:
            where = listings.points / self.km
        sizes = listings.numbers[self.typical.index].to_numpy(float).clip(*self.range)
        sizes = np.where(np.isnan(sizes), self.typical, sizes) / [self.steps[name] for name in self.typical.index]
        kinds = listings.codes.filter(self.steps.keys()).to_numpy()
        circle = [np.where(kinds == UNKNOWN, 0, wave(GOLDEN_ANGLE * kinds)) for wave in (np.cos, np.sin)]
        return np.column_stack([where, sizes, *circle])

    def nearest(self, listings: Encoded, n: int, own_home: np.ndarray | int = NO_HOME) -> Neighbours:
        """The `n` nearest homes to each listing, other than its own."""
        points = self.points(listings)
        placed = np.flatnonzero(np.isfinite(points[:, 0]))
        # Asking for neighbouring points in turn keeps the tree in the cache, and is over twice as fast.
        order = placed[KDTree(points[placed], balanced_tree=False).indices]
        distances, found = np.full((len(points), n + 1), np.inf, np.float32), np.full((len(points), n + 1), -1)
        distances[order], found[order] = self.tree.query(
            points[order], n + 1, distance_upper_bound=OUT_OF_REACH, workers=threads() if len(order) > 100 else 1
        )
        homes = self.numbers[found]
        others = (homes != np.c_[own_home]) | np.isinf(distances)
        # One too many was asked for, in case the listing's own home was among them.
        others[others.all(axis=1), -1] = False
        return Neighbours(distances[others].reshape(-1, n), homes[others].reshape(-1, n))

    def within(self, point: np.ndarray, steps: float) -> np.ndarray:
        """All the homes within so many `steps` of one of `points`."""
        return self.numbers[[] if np.isnan(point[0]) else self.tree.query_ball_point(point, steps)]


def step_km(points: np.ndarray) -> float:
    """The length of a step on the map that suits the market's density."""
    located = pd.DataFrame(points).dropna().drop_duplicates().to_numpy()
    if len(located) <= ADDRESSES_PER_STEP:
        return 1
    reach = KDTree(located).query(located[evenly(len(located), 2_000)], [ADDRESSES_PER_STEP])[0]
    return max(LEAST_STEP_KM, np.median(reach))
