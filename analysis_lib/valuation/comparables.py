"""What nearby and similar homes cost. A home and its repeats are never its own evidence."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.parallel import threads
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import UNKNOWN, Encoded

RINGS = {"near": (1, 3, 10, 30), "alike": (1, 4, 12, 24)}
# The difference in each attribute (areas are logs, dates years) that counts as much as one step on the map.
STEPS = {"area": 0.25, "land_area": 0.35, "bedrooms": 2.0, "bathrooms": 3.0, "date": 5.0}
# Homes this many steps apart say nothing of each other. Named places are put further apart still.
OUT_OF_REACH = 1e4


class Neighbours(NamedTuple):
    """For each listing, other homes and their distances in steps. Where homes run out, these are infinite."""

    distances: np.ndarray
    homes: np.ndarray

    def take(self, rows: np.ndarray | slice) -> Neighbours:
        return Neighbours(self.distances[rows], self.homes[rows])

    def weights(self, n: int) -> np.ndarray:
        """The shares of the first `n` in an average that falls back on 0 where none is in reach."""
        closeness = 1 / (self.distances[:, :n] + 0.1)
        return closeness / (closeness.sum(axis=1, keepdims=True) + 0.02)

    def mean(self, per_home: np.ndarray, n: int) -> np.ndarray:
        return (self.weights(n) * per_home[self.homes[:, :n]]).sum(axis=1)

    def median(self, per_home: np.ndarray, n: int) -> np.ndarray:
        return np.median(per_home[self.homes[:, :n]] * np.isfinite(self.distances[:, :n]), axis=1)


class Comparables:
    """Nearest homes by position ("near"), and by position and attributes together ("alike")."""

    def fit(self, listings: Encoded, homes: np.ndarray, places: Sequence[str] = ()) -> Self:
        """`homes` numbers the rows' homes from 0. Each home is represented by its first row.

        Without coordinates, near homes share the first category in `places`, and alike homes the last.
        """
        self.homes_, self.rows_ = homes, np.unique(homes, return_index=True)[1]
        own, self.places_ = listings.take(self.rows_), places
        located = pd.DataFrame(own.points).dropna().drop_duplicates().to_numpy()
        self.step_km_, self.has_map_ = 1.0, len(located) > 1 and not places
        if len(located) > 30:
            reach = KDTree(located).query(located[evenly(len(located), 2_000)], k=[30])[0]
            self.step_km_ = max(0.05, float(np.median(reach)))
        sizes = own.numbers.filter(list(STEPS))
        self.typical_, self.range_ = sizes.median().fillna(0), (sizes.min().to_numpy(), sizes.max().to_numpy())
        self.trees_ = {space: self._tree(own, space) for space in RINGS}
        return self

    def _tree(self, homes: Encoded, space: str) -> tuple[KDTree, np.ndarray]:
        """A search tree, and the homes in it. A last entry stands for a home that is not found."""
        points = self._space(homes, space)
        placed = np.flatnonzero(~np.isnan(points[:, 0]))
        # A tree cannot split equal points, and would search through them all.
        nudges = np.random.default_rng(0).normal(0, 1e-5, (len(placed), points.shape[1]))
        return KDTree(points[placed] + nudges), np.append(placed, 0).astype(np.int32)

    def _space(self, listings: Encoded, name: str) -> np.ndarray:
        where = np.zeros((len(listings.points), 1))
        if self.has_map_:
            where = listings.points / self.step_km_
        elif self.places_:
            codes = listings.codes[self.places_[0 if name == "near" else -1]].to_numpy()[:, None]
            where = np.where(codes == UNKNOWN, np.nan, 2 * OUT_OF_REACH * codes)
        sizes = listings.numbers[self.typical_.index].to_numpy(float).clip(*self.range_)
        alike = np.where(np.isnan(sizes), self.typical_, sizes) / [STEPS[size] for size in self.typical_.index]
        if name == "near":
            # Attributes only settle ties. The date does not, so that neighbours reveal the market's movement.
            return np.hstack([where, 0.01 * alike[:, self.typical_.index != "date"]])
        kind = listings.codes.filter(["property_type"]).to_numpy()
        return np.hstack([where, alike, *((kind != UNKNOWN) * wave(2.4 * kind) for wave in (np.cos, np.sin))])

    def nearest(self, listings: Encoded, own_home: np.ndarray, space: str, n: int) -> Neighbours:
        """The `n` nearest other homes."""
        points, (tree, numbers) = self._space(listings, space), self.trees_[space]
        placed = np.flatnonzero(~np.isnan(points[:, 0]))
        # Asking for neighbouring points in turn keeps the tree in the cache, and is over twice as fast.
        order = placed[KDTree(points[placed], 64, balanced_tree=False, compact_nodes=False).indices]
        distances, found = np.full((len(points), n + 1), np.inf, np.float32), np.full((len(points), n + 1), -1)
        distances[order], found[order] = tree.query(
            points[order], n + 1, distance_upper_bound=OUT_OF_REACH, workers=threads() if len(order) > 100 else 1
        )
        homes = numbers[found]
        others = (homes != own_home[:, None]) | np.isinf(distances)
        others[others.all(axis=1), -1] = False
        return Neighbours(distances[others].reshape(-1, n), homes[others].reshape(-1, n))

    def around(self, listings: Encoded, own_home: np.ndarray) -> dict[str, Neighbours]:
        return {space: self.nearest(listings, own_home, space, rings[-1]) for space, rings in RINGS.items()}

    def per_home(self, values: np.ndarray) -> np.ndarray:
        return (np.bincount(self.homes_, values) / np.bincount(self.homes_)).astype(np.float32)


def pooled(neighbours: Iterable[Neighbours]) -> Neighbours:
    """The neighbours of every kind together, with each home in reach only once."""
    distances, homes = (np.hstack(parts) for parts in zip(*neighbours, strict=True))
    order = np.argsort(np.where(np.isinf(distances), -1, homes), axis=1, kind="stable")
    distances, homes = (np.take_along_axis(part, order, 1) for part in (distances, homes))
    distances[:, 1:][(homes[:, 1:] == homes[:, :-1]) & np.isfinite(distances[:, :-1])] = np.inf
    return Neighbours(distances, homes)


def neighbour_features(neighbours: dict[str, Neighbours], values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Averages of the per-home `values`, which centre on 0; for the premium, over each ring."""
    features = {}
    for space, found in neighbours.items():
        for name, per_home in values.items():
            for k in RINGS[space] if name == "premium" else RINGS[space][-2:-1]:
                features[f"{space} {k} {name}"] = found.mean(per_home, k)
        distances = found.distances[:, :12]
        premiums, close = values["premium"][found.homes[:, :12]] * np.isfinite(distances), np.exp(-5 * distances)
        features |= {
            f"{space} spread": premiums.std(axis=1),
            f"{space} median": found.median(values["premium"], 9),
            f"{space} close": (close * premiums).sum(axis=1) / (close.sum(axis=1) + 0.5),
            f"{space} first distance": np.log(distances[:, 0].clip(1e-3, OUT_OF_REACH)),
            f"{space} last distance": np.log(found.distances[:, -1].clip(1e-3, OUT_OF_REACH)),
        }
    return features
