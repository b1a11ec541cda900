"""How a listing sits with its own home's other listings, and its sizes with each other."""

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation
from sklearn.linear_model import LinearRegression

from analysis_lib.listings.columns import FREE_TEXT
from analysis_lib.listings.repeats import row_keys
from analysis_lib.sampling import evenly

# Identical details mean one home only if few listings share them, and most of the market shares its own with none.
MOST_TWINS = 4
LEAST_UNIQUE = 0.7
# A home that went for less this long before its last sale has been resold, not undercut.
RESALE = pd.Timedelta(days=60)
# A column that follows the area this closely, such as a count of rooms, helps to predict it.
LEAST_CORRELATION = 0.7
# Fewer listings than this do not show what area is usual.
LEAST_SIZED = 20
# Where the details all but fix the area, a difference of a tenth is still ordinary.
LEAST_SPREAD = 0.1


def twin_groups(inputs: pd.DataFrame) -> np.ndarray:
    """Number the listings, so that those with identical and specific details share a number."""
    twins = pd.factorize(row_keys(inputs.drop(columns=["date", *FREE_TEXT], errors="ignore")))[0]
    n_twins = np.bincount(twins)[twins]
    is_specific = (n_twins <= MOST_TWINS) & (np.mean(n_twins == 1) > LEAST_UNIQUE)
    return np.where(is_specific, twins, len(twins) + inputs.index)


def undercut(inputs: pd.DataFrame, price: pd.Series, groups: np.ndarray) -> pd.Series:
    """How far each log price is below the mean of the others in its group. Missing where there are none."""
    y = np.log(price)
    by_group = y.groupby(groups)
    n_others = by_group.transform("count") - 1
    gap = (by_group.transform("sum") - y) / n_others - y
    if "date" in inputs:
        return gap.mask(inputs["date"].groupby(groups).transform("max") - inputs["date"] > RESALE)
    return gap


def size_residuals(numbers: pd.DataFrame) -> pd.DataFrame:
    """How far the area is from what the other details suggest, and the bathrooms from twice the bedrooms.

    `area_ratio` is the area over the suggested one, and `area_z` the same residual in standard deviations.
    """
    sizes = numbers.reindex(columns=["area", "bedrooms", "bathrooms"])
    area = np.log(sizes["area"].where(sizes["area"] > 0))
    logs = np.log1p(numbers.where(numbers >= 0)).drop(columns="area", errors="ignore").dropna(axis=1, how="all")
    sample = logs.assign(area=area).iloc[evenly(len(logs), 5_000)]
    follows_area = (sample.rank().corr()["area"] > LEAST_CORRELATION) & (sample.notna().mean() > 0.9)
    details = logs[[name for name in logs if name in sizes or follows_area[name]]][area.notna()].dropna()
    signals = pd.DataFrame({"spare_bathrooms": sizes["bathrooms"] - 2 * sizes["bedrooms"]})
    if details.empty or len(details) < LEAST_SIZED:
        return signals.assign(area_ratio=np.nan, area_z=np.nan)
    area = area[details.index]
    # The extremes are left out of the fit, or a few slips would tilt it.
    is_ordinary = area.between(*area.quantile([0.01, 0.99])) & (details <= details.quantile(0.99)).all(axis=1)
    residual = area - LinearRegression().fit(details[is_ordinary], area[is_ordinary]).predict(details)
    spread = max(median_abs_deviation(residual, scale="normal"), LEAST_SPREAD)
    return signals.assign(area_ratio=np.exp(residual), area_z=residual / spread)
