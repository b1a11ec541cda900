"""What nearby and similar homes cost, as features. A home and its repeats are never their own comparables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis_lib.valuation.features import Encoded, Features, ListingEncoder, Role
from analysis_lib.valuation.neighbours import NO_HOME, OUT_OF_REACH, HomeSearch, Neighbours, step_km

# The numbers of neighbours over which premiums are averaged, from the home next door to the district.
RINGS = (1, 3, 10, 32)
ALIKE_STEPS = {"area": 0.25, "land_area": 0.35, "bedrooms": 2, "bathrooms": 3, "date": 5, "property_type": 1}
# Among near homes, attributes only settle ties. The date does not, so that they reveal the market's movement.
NEAR_STEPS = {"area": 25, "land_area": 35, "bedrooms": 200, "bathrooms": 300}
# Enough neighbours for a steady spread and mean price, and few enough to be local.
N_LOCAL = 12


class Comparables:
    """The nearest homes by position ("near"), and by position and attributes together ("alike").

    `homes` numbers the rows' homes from 0, and each home is represented by its first row. Without coordinates,
    near homes share the first category in `places`, and alike homes the last.
    """

    def __init__(self, listings: Encoded, homes: np.ndarray, places: Sequence[str | None] = ()) -> None:
        self.homes, self.rows = homes, np.unique(homes, return_index=True)[1]
        known, places = listings.take(self.rows), places or [None]
        self.km = step_km(known.points)
        self.searches = {
            "near": HomeSearch(known, NEAR_STEPS, places[0], self.km),
            "alike": HomeSearch(known, ALIKE_STEPS, places[-1], self.km),
        }

    def around(self, listings: Encoded, own_home: np.ndarray) -> dict[str, Neighbours]:
        return {kind: search.nearest(listings, RINGS[-1], own_home) for kind, search in self.searches.items()}

    def per_home(self, values: np.ndarray) -> np.ndarray:
        """Each home's mean over its rows."""
        return np.bincount(self.homes, values) / np.bincount(self.homes)


def neighbour_features(neighbours: dict[str, Neighbours], premium: np.ndarray, price: np.ndarray) -> Features:
    """Summaries of the neighbours' `premium` and `price`, which are given for each home and centre on 0."""
    features: Features = {}
    for kind, found in neighbours.items():
        first, *_, last = np.log(found.distances.clip(1e-3, OUT_OF_REACH)).T
        features |= {(Role.PREMIUM, f"{kind} {n}"): found.mean(premium, n) for n in RINGS}
        features[Role.COMPARISON, f"{kind} price"] = found.mean(price, N_LOCAL)
        features[Role.RELIABILITY, f"{kind} spread"] = found.values(premium, N_LOCAL).std(axis=1)
        features[Role.RELIABILITY, f"{kind} first distance"] = first
        features[Role.RELIABILITY, f"{kind} last distance"] = last
    return features


def comparable_features(X: pd.DataFrame, y: np.ndarray, homes: np.ndarray, train: np.ndarray) -> pd.DataFrame:
    """What each listing's neighbours cost, in all and per area, as features for a model of your own.

    Parameters
    ----------
    X : DataFrame
        Listings with coordinates.
    y, homes : array
        Each listing's log price, and a number that its repeats share.
    train : array
        The positions of the listings that may serve as neighbours. No other price is used.

    Examples
    --------
    >>> X = pd.DataFrame({"latitude": [50, 50.1, 50.2], "longitude": 4.0})
    >>> comparable_features(X, np.array([12.0, 13, 14]), np.arange(3), np.arange(2))["near 1"].round(1).tolist()
    [0.4, -0.4, 0.4]
    """
    listings = ListingEncoder().fit(X.iloc[train]).transform(X)
    own = np.full(len(X), NO_HOME)
    own[train] = pd.factorize(homes[train])[0]
    comparables = Comparables(listings.take(train), own[train])
    per_area = y - np.asarray(listings.numbers.get("area", 0))
    values = [comparables.per_home(value[train] - value[train].mean()) for value in (per_area, y)]
    return pd.DataFrame(neighbour_features(comparables.around(listings, own), *values), X.index).droplevel(0, axis=1)
