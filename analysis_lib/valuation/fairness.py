"""Whether held-out errors lean one way in some areas, types or price bands."""

import numpy as np
import pandas as pd
from scipy.stats import permutation_test

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.sampling import sample_rows
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.neighbours import HomeSearch
from analysis_lib.valuation.ratios import accuracy

# More groups than these would be hard to read, and smaller ones mostly noise.
MOST_GROUPS, LEAST_SALES = 12, 10
# The usual ring of neighbours, shuffles enough for p = 0.005, and a sample that takes about a second.
N_NEIGHBOURS, SHUFFLES, MOST_SALES = 8, 199, 50_000
BANDS = ["cheapest fifth", "second fifth", "middle fifth", "fourth fifth", "dearest fifth"]


def by_segment(scored: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A backtest's measures for each price band, and for the commonest regions and property types.

    `scored` has each sale's `price`, `estimate`, `low` and `high`, as the ``estimates`` of `backtest` do.
    """
    # Banding by the price alone would gather the homes that sold low by chance, and show a bias where there is none.
    ordered = scored.iloc[np.argsort(scored["price"] + scored["estimate"])]
    bands = np.take(BANDS, np.arange(len(scored)) * len(BANDS) // len(scored))
    tables = {"price_band": accuracy(ordered.assign(price_band=bands), "price_band")}
    for name, values in scored.filter(["region", "property_type"]).items():
        common = values.value_counts().head(MOST_GROUPS).loc[lambda counts: counts >= LEAST_SALES].index
        if len(common) > 1:
            pooled = scored.assign(**{name: values.where(values.isin(common), "all others")})
            tables[name] = accuracy(pooled, name).filter([*common, "all others"], axis=0)
    return {name: table.drop(columns=["within_10", "within_20"]) for name, table in tables.items()}


def morans_i(scored: pd.DataFrame, seed: int) -> pd.Series:
    """Moran's I: how far the log errors of each sale's nearest neighbours agree with its own.

    `scored` has coordinates, `estimate` and `price`. The p-value ``p`` comes from shuffling the errors.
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
