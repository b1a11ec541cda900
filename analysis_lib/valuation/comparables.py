"""What nearby and similar homes cost. A home and its repeats are never its own evidence."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.parallel import threads
from analysis_lib.sampling import evenly
from analysis_lib.valuation.features import Encoded

RINGS = {"near": (1, 3, 10, 30), "alike": (1, 4, 12, 24)}
MOST_DETAILS = 40
# The difference in each attribute (areas are logs) that counts as much as one step on the map.
STEPS = {"area": 0.25, "land_area": 0.35, "bedrooms": 2.0}
GROUP_FOLDS = 20
NO_HOME = -1
Neighbours = dict[str, tuple[np.ndarray, np.ndarray]]


class Comparables:
    """Nearest homes by position ("near"), and by position and attributes together ("alike").

    Without coordinates, each place is a point far from every other place.
    """

    def fit(self, listings: Encoded, homes: np.ndarray) -> Self:
        """`homes` numbers the rows' homes from 0. Each home is represented by its first row."""
        self.homes_, self.rows_ = homes, np.unique(homes, return_index=True)[1]
        own = listings.take(self.rows_)
        located = np.unique(own.points[~np.isnan(own.points[:, 0])], axis=0)
        self.step_km_ = 1.0
        if len(located) > 30:
            reach = KDTree(located).query(located[evenly(len(located), 2_000)], k=[30])[0]
            self.step_km_ = max(0.05, float(np.median(reach)))
        self.typical_ = own.numbers[own.numbers.columns.intersection(list(STEPS))].median().fillna(0)
        self.details_ = own.numbers.drop(columns=["date", *COORDINATES], errors="ignore").iloc[:, :MOST_DETAILS]
        chance = self.details_.apply(lambda column: column.value_counts().div(len(column)).pow(2).sum())
        self.surprise_ = -np.log(chance.clip(1e-3, 1)).to_numpy(np.float32)
        self.trees_ = {name: KDTree(space) for name, space in self._spaces(own).items()}
        return self

    def _spaces(self, listings: Encoded) -> dict[str, np.ndarray]:
        def scattered(name: str, apart: float) -> np.ndarray:
            codes = listings.codes[name].to_numpy() if name in listings.codes else np.zeros(len(listings.points))
            return apart * codes[:, None]

        where = np.where(np.isnan(listings.points), 1e7 + scattered("place", 30), listings.points / self.step_km_)
        sizes = listings.numbers[self.typical_.index].fillna(self.typical_) / pd.Series(STEPS)[self.typical_.index]
        kind = scattered("property_type", 2.4)
        alike = np.hstack([sizes, np.cos(kind), np.sin(kind)])
        return {"near": np.hstack([where, 0.01 * alike]), "alike": np.hstack([where, alike])}

    def nearest(self, listings: Encoded, own_home: np.ndarray, space: str, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The distances to the `n` nearest other homes, and those homes' numbers."""
        n = min(n, len(self.rows_) - 1)
        points = self._spaces(listings)[space]
        # Asking for neighbouring points in turn keeps the tree in the cache, and is over twice as fast.
        order = KDTree(points, 64, balanced_tree=False, compact_nodes=False).indices
        distances, homes = np.empty((len(order), n + 1), np.float32), np.empty((len(order), n + 1), np.int32)
        distances[order], homes[order] = self.trees_[space].query(points[order], n + 1, workers=threads())
        others = homes != own_home[:, None]
        others[others.all(axis=1), -1] = False
        return distances[others].reshape(-1, n), homes[others].reshape(-1, n)

    def around(self, listings: Encoded, own_home: np.ndarray) -> Neighbours:
        found = {space: self.nearest(listings, own_home, space, RINGS[space][-1]) for space in self.trees_}
        candidates = np.hstack([homes for _, homes in found.values()])
        # In blocks, or matching would set the peak of memory.
        blocks = np.array_split(np.arange(len(candidates)), 1 + len(candidates) // 50_000)
        shortfalls, matches = zip(*(self.best_matches(listings.take(b), candidates[b]) for b in blocks), strict=True)
        return {**found, "match": (np.vstack(shortfalls), np.vstack(matches))}

    def best_matches(self, listings: Encoded, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates that share the most unusual details exactly, as flats of one building do.

        Returns how far each falls short of a full match, from 0 to 1, and their homes' numbers.
        """
        homes = np.sort(candidates, axis=1)
        shared = np.zeros(homes.shape, np.float32)
        for (name, known), surprise in zip(self.details_.items(), self.surprise_, strict=True):
            shared += surprise * (known.to_numpy()[homes] == listings.numbers[name].to_numpy()[:, None])
        shared[:, 1:][homes[:, 1:] == homes[:, :-1]] = 0
        best = np.argsort(-shared, axis=1, kind="stable")[:, :3]
        shortfall = 1 - np.take_along_axis(shared, best, 1) / max(self.surprise_.sum(), 1)
        return shortfall, np.take_along_axis(homes, best, 1)

    def per_home(self, values: np.ndarray) -> np.ndarray:
        return (np.bincount(self.homes_, values) / np.bincount(self.homes_)).astype(np.float32)


def neighbour_features(neighbours: Neighbours, values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Averages of the per-home `values` over the neighbours; for the premium, over each ring."""
    shortfall, matches = neighbours["match"]
    premiums, close = values["premium"][matches], np.exp(-8 * shortfall)
    features = {
        "match first distance": shortfall[:, 0],
        "match close": (close * premiums).sum(axis=1) / close.sum(axis=1),
    }
    for space in RINGS:
        distances, homes = neighbours[space]
        weights = 1 / (distances + 0.1)
        for name, per_home in values.items():
            for k in RINGS[space] if name == "premium" else RINGS[space][-2:-1]:
                features[f"{space} {k} {name}"] = np.average(per_home[homes[:, :k]], 1, weights[:, :k])
        premiums, close = values["premium"][homes[:, :12]], np.exp(-5 * distances[:, :12])
        features |= {
            f"{space} spread": premiums.std(axis=1),
            f"{space} median": np.median(premiums[:, :9], axis=1),
            f"{space} close": (close * premiums).sum(axis=1) / (close.sum(axis=1) + 0.5),
            f"{space} first distance": np.log(distances[:, 0] + 1e-3),
            f"{space} last distance": np.log(distances[:, -1] + 1e-3),
        }
    return features


class GroupLevels:
    """The shrunken mean of a value in each category, such as a street, and its other homes."""

    def fit_transform(self, codes: pd.DataFrame, values: np.ndarray, homes: np.ndarray) -> dict[str, np.ndarray]:
        """Each row's levels leave out a slice of the homes that holds its own.

        Leaving out only its own home would let a tree work its value out from the level.
        """
        self.totals_: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        features: dict[str, np.ndarray] = {}
        weights = 1 / np.bincount(homes)[homes]
        for name, column in codes.items():
            code = column.to_numpy().astype(np.int64) + 1
            cell = pd.factorize(code * GROUP_FOLDS + homes % GROUP_FOLDS)[0]
            total, count = self.totals_[name] = (np.bincount(code, weights * values), np.bincount(code, weights))
            own_total, own_count = (np.bincount(cell, weights * values)[cell], np.bincount(cell, weights)[cell])
            level = (total[code] - own_total) / (count[code] - own_count + 1)
            features |= _level(name, level, count[code] - 1)
        return features

    def transform(self, codes: pd.DataFrame) -> dict[str, np.ndarray]:
        features: dict[str, np.ndarray] = {}
        for name, totals in self.totals_.items():
            code = np.minimum(codes[name].to_numpy() + 1, len(totals[0]))
            total, count = (np.append(part, 0)[code] for part in totals)
            features |= _level(name, total / (count + 1), count)
        return features


def _level(name: object, level: np.ndarray, others: np.ndarray) -> dict[str, np.ndarray]:
    count = np.log1p(others.round().clip(min=0), dtype=np.float32)
    return {f"{name} level": level.astype(np.float32), f"{name} count": count}
