"""How a listing sits with its own home's other listings, and its sizes with each other."""

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation
from sklearn.linear_model import LinearRegression

from analysis_lib.listings.columns import FREE_TEXT
from analysis_lib.listings.repeats import row_keys
from analysis_lib.sampling import evenly


def twin_groups(inputs: pd.DataFrame) -> np.ndarray:
    """Number the listings, so that those with identical details share a number.

    Details count only where they are specific enough to mean one home: at most four listings share
    them, and most of the market's listings share theirs with none.
    """
    keys = row_keys(inputs.drop(columns=["date", *FREE_TEXT], errors="ignore"))
    twins = pd.factorize(keys)[0]
    n_twins = np.bincount(twins)[twins]
    specific = (n_twins <= 4) & (np.mean(n_twins == 1) > 0.7)
    return np.where(specific, twins, len(twins) + np.arange(len(twins)))


def relisting_signals(inputs: pd.DataFrame, price: np.ndarray, homes: np.ndarray, twins: np.ndarray) -> pd.DataFrame:
    """The log gap to the usual price of the same home's other listings, and of identical ones."""
    y = pd.Series(np.log(price))
    when = inputs["date"].reset_index(drop=True) if "date" in inputs else None
    gaps = {}
    for name, groups in {"repeat_gap": homes, "twin_gap": twins}.items():
        by_group = y.groupby(groups)
        others = (by_group.transform("sum") - y) / (by_group.transform("count") - 1).replace(0, np.nan)
        gaps[name] = others - y
        if when is not None:
            # A home that sold for less long before a later sale has been resold, not undercut.
            earlier = when.groupby(groups).transform("max") - when > pd.Timedelta(days=60)
            gaps[name] = gaps[name].mask(earlier)
    return pd.DataFrame(gaps)


def size_signals(numbers: pd.DataFrame) -> pd.DataFrame:
    """How far the area is from what the other details suggest, and the bathrooms from the bedrooms."""
    sizes = numbers.reindex(columns=["area", "bedrooms", "bathrooms"])
    logs = np.log1p(numbers.where(numbers >= 0).dropna(axis=1, how="all"))
    sample = logs.iloc[evenly(len(logs), 5_000)].loc[:, lambda table: table.nunique() > 1].rank()
    follows_area = sample.corr().get("area", pd.Series(dtype=float)).gt(0.7) & (sample.notna().mean() > 0.9)
    details = logs[[name for name in logs if name != "area" and (name in sizes or follows_area.get(name, False))]]
    signals = pd.DataFrame({"area_ratio": np.nan, "area_misfit": np.nan}, numbers.index)
    usable = details.notna().all(axis=1) & (sizes["area"] > 0)
    if details.shape[1] and usable.sum() >= 20:
        area, details = np.log(sizes["area"][usable]), details[usable]
        ordinary = area.between(*area.quantile([0.01, 0.99])) & (details <= details.quantile(0.99)).all(axis=1)
        excess = area - LinearRegression().fit(details[ordinary], area[ordinary]).predict(details)
        signals["area_ratio"] = np.exp(excess)
        signals["area_misfit"] = excess / max(median_abs_deviation(excess, scale="normal"), 0.1)
    return signals.assign(spare_bathrooms=sizes["bathrooms"] - 2 * sizes["bedrooms"])
