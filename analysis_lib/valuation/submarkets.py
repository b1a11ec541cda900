"""Contiguous areas in which like homes have like prices."""

from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.errors import InputError
from analysis_lib.listings.cleaning import clean, without_impossible_values
from analysis_lib.listings.columns import COORDINATES
from analysis_lib.listings.place_names import area_names, place_columns
from analysis_lib.models.validation import group_folds
from analysis_lib.progress import step
from analysis_lib.valuation.area_levels import AreaLevels, area_means, detail_terms
from analysis_lib.valuation.contiguous import borders, cell_centres, gaps, merge_neighbours

HOMES_PER_CELL, MOST_CELLS = 15, 2_000
# Without a k, the fewest areas that give this share of the gain that any number up to `MOST_AREAS` gives.
ENOUGH, MOST_AREAS = 0.95, 40
# The weight of position beside price, which keeps an area from winding across the map.
COMPACTNESS = 0.5


@step("Drawing submarkets")
def submarkets(listings: pd.DataFrame, k: int | None = None, *, seed: int = 0) -> pd.Series:
    """Cut a market into contiguous areas in which like homes have like prices, and name each listing's area.

    An area takes the name of the region, suburb or other named place that fits it best. Where the listings
    name none, it takes that of its largest town, or else of its direction.

    Parameters
    ----------
    listings : DataFrame
        As `read_listings` gives them. At least 30 need a price and coordinates.
    k : int, optional
        The number of areas. By default the fewest, up to 40, that predict held-out prices nearly as well as any.
    seed : int

    Returns
    -------
    Series
        A category for each listing, priced or not, with the largest area first. A listing without coordinates
        takes the commonest area of the place that it names, and is otherwise missing.

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> submarkets(read_listings("king-county"), k=5).nunique()
    5
    """
    given, listings = listings.index, listings.reset_index(drop=True)
    homes, _, groups = clean(listings, ["price", *COORDINATES], outliers=["price"])
    points, terms, y = homes[COORDINATES].to_numpy(float), detail_terms(homes), np.log(homes["price"].to_numpy(float))
    if k is None:
        k = choose_k(points, terms, y, groups[homes.index].to_numpy(), seed)
    area_map = AreaMap(seed).fit(points, terms, y)
    if not isinstance(k, Integral) or not 1 <= k <= area_map.most:
        raise InputError(f"The number of submarkets cannot be {k!r}. These listings allow from 1 to {area_map.most}.")
    located = without_impossible_values(listings)[COORDINATES].dropna()
    area = pd.Series(area_map.areas(located.to_numpy(float), k), located.index)
    places = place_columns(listings, located)
    names = area_names(area, places.loc[area.index], located)[area.value_counts().index]
    area = area.reindex(listings.index)
    for _, place in places.items():
        commonest = pd.DataFrame({"place": place, "area": area[located.index]}).value_counts().reset_index()
        area = area.fillna(place.map(commonest.drop_duplicates("place").set_index("place")["area"]))
    return area.map(names).astype(pd.CategoricalDtype(names.tolist())).set_axis(given).rename("submarket")


class AreaMap:
    """Small cells of the map, merged into every number of areas up to `most`."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, points: np.ndarray, terms: np.ndarray, y: np.ndarray) -> Self:
        """`points` are latitudes and longitudes, `terms` the homes' details and `y` their log prices."""
        self.origin_ = np.quantile(points, 0.5, axis=0, method="lower")
        flat = self._flat(points)
        centres = cell_centres(flat, int(np.clip(len(y) // HOMES_PER_CELL, 2, MOST_CELLS)), self.seed)
        self.cells_, self.most = KDTree(centres), len(centres)
        distance, cell = self.cells_.query(flat)
        self.details_ = AreaLevels().fit(terms, y, cell)
        levels, sizes = self.details_.levels_[:-1], np.bincount(cell)
        position = COMPACTNESS * levels.std() * centres / (np.sqrt(centres.var(axis=0).sum()) or 1)
        pairs = borders(centres)
        self.labelings_ = merge_neighbours(
            np.column_stack([levels, position]), sizes, pairs, gaps(centres, pairs, cell, distance)
        )
        return self

    def _flat(self, points: np.ndarray) -> np.ndarray:
        """Degrees of latitude north and east of the middle, also across the 180th meridian."""
        return ((points - self.origin_ + 180) % 360 - 180) * [1, np.cos(np.radians(self.origin_[0]))]

    def cell(self, points: np.ndarray) -> np.ndarray:
        return self.cells_.query(self._flat(points))[1]

    def area_of_cell(self, k: int) -> np.ndarray:
        return pd.factorize(self.labelings_[min(k, self.most) - 1])[0]

    def areas(self, points: np.ndarray, k: int) -> np.ndarray:
        """Each point's area among `k`, numbered from 0."""
        return self.area_of_cell(k)[self.cell(points)]


def choose_k(points: np.ndarray, terms: np.ndarray, y: np.ndarray, homes: np.ndarray, seed: int) -> int:
    """Draw areas from three quarters of the homes, and take the fewest that price the rest nearly as well as any."""
    train, test = group_folds(homes, 4, seed)[0]
    area_map = AreaMap(seed).fit(points[train], terms[train], y[train])
    premium, cell, errors = area_map.details_.premiums(terms, y), area_map.cell(points), []
    for k in range(1, min(MOST_AREAS, area_map.most) + 1):
        area = area_map.area_of_cell(k)[cell]
        errors.append(np.mean((premium[test] - area_means(premium[train], area[train], k)[area[test]]) ** 2))
    gains = errors[0] - np.array(errors)
    return int(np.argmax(gains >= ENOUGH * gains.max())) + 1
