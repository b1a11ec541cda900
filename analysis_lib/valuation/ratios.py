"""The assessors' ratio study, as defined in the IAAO Standard on Ratio Studies, and where its errors lean."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import linregress, permutation_test

from analysis_lib.errors import InputError
from analysis_lib.listings.columns import COORDINATES
from analysis_lib.sampling import sample_rows
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.neighbours import HomeSearch

# More groups than these would be hard to read, and smaller ones mostly noise.
MOST_GROUPS, LEAST_SALES = 12, 10
# The usual ring of neighbours, shuffles enough for p = 0.005, and a sample that takes about a second.
N_NEIGHBOURS, SHUFFLES, MOST_SALES = 8, 199, 50_000
BANDS = ["cheapest fifth", "second fifth", "middle fifth", "fourth fifth", "dearest fifth"]


def ratio_study(estimate: ArrayLike, price: ArrayLike) -> pd.Series:
    """The level, uniformity and fairness of estimates against prices.

    Parameters
    ----------
    estimate, price : array

    Returns
    -------
    Series
        ``median_ratio`` of estimate to price; ``cod``, the mean deviation from it in percent;
        ``prd``, above 1 where cheap homes are overvalued; and ``prb``, the change in the ratio
        when value doubles.

    Examples
    --------
    >>> ratio_study([90, 200, 440], [100, 200, 400]).round(3).to_dict()
    {'median_ratio': 1.0, 'cod': 6.667, 'prd': 0.959, 'prb': 0.093}
    """
    estimates, prices = np.ravel(estimate).astype(float), np.ravel(price).astype(float)
    if len(estimates) != len(prices) or len(prices) < 2:
        raise InputError("A ratio study needs one estimate for each price, and at least two.")
    if not (np.isfinite(estimates + prices) & (estimates > 0) & (prices > 0)).all():
        raise InputError("Estimates and prices must all be above zero. Leave the other rows out.")
    ratios = estimates / prices
    median = np.median(ratios)
    doublings = np.log2((estimates / median + prices) / 2)
    slope = linregress(doublings, ratios / median).slope if np.ptp(doublings) else np.nan
    return pd.Series(
        {
            "median_ratio": median,
            "cod": 100 * np.abs(ratios - median).mean() / median,
            "prd": ratios.mean() / (estimates.sum() / prices.sum()),
            "prb": slope,
        }
    )


def is_outlying(ratios: pd.Series) -> pd.Series:
    """The standard's extreme ratios: over three interquartile ranges beyond a quartile, and at most a tenth of all."""
    low, high = ratios.quantile([0.25, 0.75])
    beyond = np.maximum(low - ratios, ratios - high) - 3 * (high - low)
    return (beyond > 0) & (beyond.rank(ascending=False, method="first") <= len(ratios) / 10)


def accuracy(scored: pd.DataFrame, by: Any) -> pd.DataFrame:
    """For each group, the errors of `estimate` against `price`, and the ratio study without its outlying ratios."""

    def figures(own: pd.DataFrame) -> dict[str, float]:
        ratios = own["estimate"] / own["price"]
        errors, kept = (ratios - 1).abs(), own[~is_outlying(ratios)]
        study = ratio_study(kept["estimate"], kept["price"]) if len(kept) > 1 else pd.Series(dtype=float)
        return {
            "sales": len(own),
            "bias": ratios.median() - 1,
            "median_error": errors.median(),
            "within_10": errors.le(0.1).mean(),
            "within_20": errors.le(0.2).mean(),
            "coverage": own["price"].between(own["low"], own["high"])[own["low"].notna()].mean(),
            **study.reindex(["cod", "prd", "prb"]),
            "trimmed": len(own) - len(kept),
        }

    groups = scored.reset_index(drop=True).groupby(by, sort=False)
    return pd.DataFrame([figures(own) for _, own in groups], groups.size().index)


def by_segment(scored: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A backtest's measures for each price band, and for the commonest regions and property types.

    Parameters
    ----------
    scored : DataFrame
        Each sale's `price`, `estimate`, `low` and `high`, as in the ``estimates`` of `backtest`.

    Returns
    -------
    dict of DataFrame

    Examples
    --------
    >>> scored = pd.DataFrame({"price": range(100, 200)}).eval("estimate = 1.1 * price").assign(low=0, high=999)
    >>> by_segment(scored)["price_band"]["bias"].round(2).tolist()
    [0.1, 0.1, 0.1, 0.1, 0.1]
    """
    # Banding by the price alone would gather the homes that sold low by chance, and show a bias where there is none.
    ordered = scored.iloc[np.argsort(scored["price"] + scored["estimate"])]
    bands = np.take(BANDS, np.arange(len(scored)) * len(BANDS) // len(scored))
    tables = {"price_band": accuracy(ordered.assign(price_band=bands), "price_band")}
    for name, values in scored.filter(["region", "property_type"]).items():
        common = values.value_counts().head(MOST_GROUPS).loc[lambda counts: counts >= LEAST_SALES].index
        if len(common) > 1:
            pooled = scored.assign(**{name: values.where(values.isin(common), "all others")})
            tables[name] = accuracy(pooled, name).reindex([*common, "all others"]).dropna(how="all")
    return {name: table.drop(columns=["within_10", "within_20"]) for name, table in tables.items()}


def morans_i(scored: pd.DataFrame, seed: int) -> pd.Series:
    """Moran's I: how far the log errors of each sale's nearest neighbours agree with its own.

    Parameters
    ----------
    scored : DataFrame
        Each sale's coordinates, `estimate` and `price`.
    seed : int

    Returns
    -------
    Series
        ``morans_i``, and its p-value ``p`` from shuffling the errors.

    Examples
    --------
    >>> scored = pd.DataFrame({"latitude": np.linspace(45, 46, 100), "longitude": 7.0, "price": 100})
    >>> bool(morans_i(scored.assign(estimate=range(50, 150)), seed=0)["morans_i"] > 0.9)
    True
    """
    located = sample_rows(scored.dropna(subset=COORDINATES), MOST_SALES, seed)
    homes = ListingEncoder().fit_transform(located[COORDINATES])
    nearest = HomeSearch(homes, {}).nearest(homes, N_NEIGHBOURS, np.arange(len(located))).homes
    errors = np.log(located["estimate"] / located["price"])

    def statistic(values: np.ndarray) -> float:
        return values @ values[nearest].mean(axis=1) / max(values @ values, 1e-12)

    test = permutation_test(
        [errors - errors.mean()],
        statistic,
        permutation_type="pairings",
        n_resamples=SHUFFLES,
        alternative="greater",
        rng=seed,
    )
    return pd.Series({"morans_i": test.statistic, "p": test.pvalue})
