"""What one more bedroom, bathroom, parking space or 10 m² goes with, in money."""

import numpy as np
import pandas as pd
from scipy import stats

from analysis_lib.listings.cleaning import flag_outliers
from analysis_lib.listings.columns import COORDINATES

FEATURES = {"bedrooms": "A bedroom", "bathrooms": "A bathroom", "area": "10 m² of floor", "parking": "A parking space"}
# Fewer sales, or places, than this give no interval to trust.
LEAST_SALES = 30


def feature_worth(sales: pd.DataFrame, area_unit: str | None = "m²") -> pd.DataFrame:
    """The `change` in a typical price that goes with each feature, with the others held fixed, and its 95% interval.

    Least squares on log price compares homes of one type, in one place and year. Errors are clustered by place.

    Parameters
    ----------
    sales : DataFrame
    area_unit : str or None
        None if the areas are in no known unit.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from analysis_lib import read_listings
    >>> bool(feature_worth(read_listings("king-county")).loc["10 m² of floor", "low"] > 0)
    True
    """
    names = [name for name in sales.filter([*FEATURES, "land_area"]) if sales[name].notna().mean() > 0.3]
    rows = sales.dropna(subset=[name for name in names if name != "land_area"])
    rows = rows[~flag_outliers(rows, ["price", *names]).any(axis=1)]
    X = rows[names].astype(float).assign(**np.log(rows[names].filter(like="area")))
    if "land_area" in X:
        X = X.assign(no_land=X["land_area"].isna()).fillna(0).astype(float)
    place = _places(rows)
    year = pd.to_datetime(rows.reindex(columns=["date"])["date"]).dt.year
    table = X.assign(price=np.log(rows["price"]))
    peers = table.groupby([place, year, *rows.filter(["property_type"]).to_numpy().T], dropna=False)
    X, spare = table - peers.transform("mean"), len(table) - peers.ngroups
    y = X.pop("price")
    X = X.loc[:, X.abs().max() > 1e-9]
    worth = pd.DataFrame(columns=["change", "low", "high"], dtype=float).rename_axis("feature")
    if X.empty or spare < LEAST_SALES:
        return worth
    influence = np.linalg.pinv(X)
    slopes = influence @ y
    scores, correction = influence.T * np.c_[y - X @ slopes], len(X) / spare
    # With few places, each home stands for itself.
    if (n_places := place.nunique()) >= LEAST_SALES:
        scores, correction = pd.DataFrame(scores, place).groupby(level=0).sum(), n_places / (n_places - 1)
    margins = stats.t.ppf(0.975, len(scores) - 1) * np.sqrt(correction) * np.linalg.norm(scores, axis=0)
    price = rows["price"][~(year < year.max() - 1)].median()
    for name, slope, margin in zip(X, slopes, margins, strict=True):
        if name in FEATURES:
            step = np.log1p(10 / rows["area"].median()) if name == "area" else 1
            title = FEATURES[name] if name != "area" or area_unit else "10 units of floor area"
            worth.loc[title] = price * np.expm1(step * (slope + np.array([0, -margin, margin])))
    return worth


def _places(rows: pd.DataFrame) -> pd.Series:
    """Squares of about a kilometre where there are many sales with coordinates, and otherwise regions."""
    place = rows.get("region", pd.Series("", rows.index)).fillna("")
    if set(COORDINATES) <= set(rows):
        square = rows["latitude"].round(2).astype("str") + " " + rows["longitude"].round(2).astype("str")
        if square.nunique() < len(rows) / 3:
            return square.fillna(place)
    return place
