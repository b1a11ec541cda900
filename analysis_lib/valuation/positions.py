"""Where each home is: from its coordinates, or else from the places that it names."""

import re

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COORDINATES

EARTH_RADIUS_KM = 6_371
_GRID_AXES = (
    r"(?:\w+[_ ])?(?:x|easting)(?:[_ ]?(?:m|ft|coord\w*))?",
    r"(?:\w+[_ ])?(?:y|northing)(?:[_ ]?(?:m|ft|coord\w*))?",
)


class Positions:
    """Points in space, in km. A map grid's unit is taken to be the metre."""

    def __init__(self, X: pd.DataFrame, categories: dict[str, pd.Series]) -> None:
        """Find the coordinates, and the centres of the categories whose homes lie close together."""
        self.columns_ = COORDINATES if set(COORDINATES) <= set(X) else _grid_columns(X)
        points = pd.DataFrame(self.stated(X)).dropna()
        extent = _lengths(points - points.median()).mean()
        self.centres_ = []
        for name, category in categories.items():
            groups = points.groupby(category.to_numpy()[points.index])
            from_centre = _lengths(points - groups.transform("mean"))
            radius = from_centre[groups[0].transform("size") > 1].mean()
            if radius < extent / 2 or (name == "region" and radius >= 0):
                self.centres_.append((radius, name, groups.median()))
        # The most compact category has the first say.
        self.centres_.sort()

    def transform(self, X: pd.DataFrame, categories: dict[str, pd.Series]) -> np.ndarray:
        points = self.stated(X)
        for _, name, centres in self.centres_:
            points = np.where(np.isnan(points), centres.reindex(categories[name]), points)
        return points

    def stated(self, X: pd.DataFrame) -> np.ndarray:
        first, second = X.reindex(columns=self.columns_).to_numpy(float).T
        if self.columns_ == COORDINATES:
            north, east = np.radians(first), np.radians(second)
            axes = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
            points = EARTH_RADIUS_KM * np.column_stack(axes)
        else:
            points = np.column_stack([first, second, np.zeros(len(X))]) / 1_000
        return np.where(np.isnan(first + second)[:, None], np.nan, points)


def _lengths(offsets: pd.DataFrame) -> pd.Series:
    return offsets.pow(2).sum(axis=1) ** 0.5


def _grid_columns(X: pd.DataFrame) -> list[str]:
    """The easting and northing of a map grid, if the listings have both, or else our coordinates."""
    varied = [name for name in X.select_dtypes("number") if X[name].nunique() > 20]
    found = [[name for name in varied if re.fullmatch(axis, name, re.IGNORECASE)] for axis in _GRID_AXES]
    return [names[0] for names in found] if all(found) else COORDINATES
