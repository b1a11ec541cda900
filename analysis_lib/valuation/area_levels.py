"""A simple price model: what a home's details are worth, and one level for its area."""

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import AREAS, COUNTS
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.linear import LinearTerms, Ridge

# Other columns, such as the distance to the centre, may be the place in disguise.
DETAILS = [*COUNTS, *AREAS, "property_type", "furnishing", "tenure", "unit_type", "date"]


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
        terms = LinearTerms().fit(listings.take(train))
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
