"""Contiguous areas in which like homes have like prices."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.errors import InputError
from analysis_lib.listings.cleaning import clean, without_impossible_values
from analysis_lib.listings.columns import AREAS, COORDINATES, COUNTS
from analysis_lib.listings.place_names import area_names, place_columns
from analysis_lib.models.validation import group_folds
from analysis_lib.progress import step
from analysis_lib.valuation.contiguous import borders, cell_centres, gaps, merge_neighbours
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.linear import LinearTerms, Ridge

# Other columns, such as the distance to the centre, may be the place in disguise.
DETAILS = [*COUNTS, *AREAS, "property_type", "furnishing", "tenure", "unit_type", "date"]
# Cells have enough homes to show a price level, and are few enough to merge quickly.
HOMES_PER_CELL, MOST_CELLS = 15, 2_000
# Without a k, the fewest areas that give this share of the gain that any number up to `MOST_AREAS` gives.
ENOUGH, MOST_AREAS = 0.95, 40
# The weight of position beside price, which keeps an area from winding across the map.
COMPACTNESS = 0.5


@step("Drawing submarkets")
def submarkets(listings: pd.DataFrame, k: int | None = None, *, seed: int = 0, **cleaning: Any) -> pd.Series:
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
    **cleaning
        ``homes_only`` and ``exclude``, as for `clean`. They choose the listings whose prices draw the areas.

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
    homes, _, groups = clean(listings, ["price", *COORDINATES], outliers=["price"], **cleaning)
    if k is None:
        k = choose_k(homes, groups, seed)
    area_map = AreaMap(homes, seed)
    if not isinstance(k, Integral) or not 1 <= k <= area_map.most:
        raise InputError(f"The number of submarkets cannot be {k!r}. These listings allow from 1 to {area_map.most}.")
    located = without_impossible_values(listings)[COORDINATES].dropna()
    area = pd.Series(area_map.areas(located, k), located.index)
    places = place_columns(listings, located)
    names = area_names(area, places.loc[area.index], located)[area.value_counts().index]
    area = area.reindex(listings.index)
    for _, place in places.items():
        commonest = pd.DataFrame({"place": place, "area": area[located.index]}).value_counts().reset_index()
        area = area.fillna(place.map(commonest.groupby("place")["area"].first()))
    return area.map(names).astype(pd.CategoricalDtype(names.tolist())).set_axis(given).rename("submarket")


class AreaLevels:
    """Prices `rows` from their rooms, size, type and date, and a level for each area, however the map is cut.

    Only the prices at the `train` positions are learned from. An `area` array numbers each row's area from 0.

    Examples
    --------
    >>> model, area = AreaLevels(pd.DataFrame({"price": [1, 1, 1, 9, 9, 9]})), np.repeat([0, 1], 3)
    >>> model.levels(model.premiums(area), area).round(2).tolist()
    [-0.82, 0.82]
    """

    def __init__(self, rows: pd.DataFrame, train: np.ndarray | slice = slice(None)) -> None:
        details = rows.filter(DETAILS)
        listings = ListingEncoder().fit(details.iloc[train]).transform(details)
        terms = LinearTerms(listings.take(train))
        self.terms = terms.transform(listings) * terms.scales_
        self.y, self.train = np.log(rows["price"].to_numpy(float)), train

    def premiums(self, area: np.ndarray) -> np.ndarray:
        """How far each log price is above that of a like home in an average place."""
        # Details are valued within each area, so that dear areas do not lend them credit.
        table = pd.DataFrame(np.c_[self.y, self.terms][self.train])
        within = (table - table.groupby(area[self.train]).transform("mean")).to_numpy()
        adjusted = self.y - Ridge().fit(within[:, 1:], within[:, 0]).predict(self.terms)
        return adjusted - adjusted[self.train].mean()

    def levels(self, premiums: np.ndarray, area: np.ndarray) -> np.ndarray:
        """Each area's mean premium, drawn towards 0 as if it had one more home of that value."""
        known, n_areas = area[self.train], area.max() + 1
        return np.bincount(known, premiums[self.train], n_areas) / (np.bincount(known, minlength=n_areas) + 1)

    def error(self, premiums: np.ndarray, area: np.ndarray, test: np.ndarray) -> float:
        """The mean squared error of log price at the `test` positions."""
        return np.mean((premiums - self.levels(premiums, area)[area])[test] ** 2)


class AreaMap:
    """Small cells of the map, merged into every number of areas up to `most`.

    The `rows` need a price and coordinates, and those at the `train` positions draw the map. `model` is their
    `AreaLevels`, with which any way of cutting the map can be scored.
    """

    def __init__(self, rows: pd.DataFrame, seed: int, train: np.ndarray | slice = slice(None)) -> None:
        self.origin = rows[COORDINATES].iloc[train].quantile(interpolation="lower").to_numpy()
        points = self._flat(rows)
        n_cells = int(np.clip(len(points[train]) // HOMES_PER_CELL, 2, MOST_CELLS))
        centres = cell_centres(points[train], n_cells, seed)
        self.cells, self.most, self.model = KDTree(centres), len(centres), AreaLevels(rows, train)
        distance, self.cell = self.cells.query(points)
        self.premiums = self.model.premiums(self.cell)
        levels, pairs = self.model.levels(self.premiums, self.cell), borders(centres)
        position = COMPACTNESS * levels.std() * centres / (np.sqrt(centres.var(axis=0).sum()) or 1)
        is_gap = gaps(centres, pairs, self.cell[train], distance[train])
        self.labelings = merge_neighbours(np.c_[levels, position], np.bincount(self.cell[train]), pairs, is_gap)

    def areas(self, rows: pd.DataFrame, k: int) -> np.ndarray:
        """Each row's area among `k`, numbered from 0."""
        return pd.factorize(self.labelings[min(k, self.most) - 1])[0][self.cells.query(self._flat(rows))[1]]

    def _flat(self, rows: pd.DataFrame) -> np.ndarray:
        """Degrees of latitude north and east of the middle, also across the 180th meridian."""
        degrees = (rows[COORDINATES].to_numpy(float) - self.origin + 180) % 360 - 180
        return degrees * [1, np.cos(np.radians(self.origin[0]))]


def choose_k(rows: pd.DataFrame, homes: pd.Series, seed: int) -> int:
    """Draw areas from three quarters of the homes, and take the fewest that price the rest nearly as well as any."""
    train, test = group_folds(homes[rows.index], 4, seed)[0]
    drawn = AreaMap(rows, seed, train)
    errors = np.array(
        [drawn.model.error(drawn.premiums, area[drawn.cell], test) for area in drawn.labelings[:MOST_AREAS]]
    )
    gains = errors[0] - errors
    return int(np.argmax(gains >= ENOUGH * max(gains))) + 1
