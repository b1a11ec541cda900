"""Whether held-out errors lean one way in some areas, types or price bands."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.sampling import sample_rows
from analysis_lib.valuation.ratios import accuracy

MOST_GROUPS, LEAST_SALES = 12, 10
BANDS = ["cheapest fifth", "second fifth", "middle fifth", "fourth fifth", "dearest fifth"]


def by_segment(scored: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`accuracy` by price band, and by the commonest regions and property types."""
    # Banding by the price alone would gather the homes that sold low by chance, and show a bias where there is none.
    worth = (scored["price"] + scored["estimate"]).rank(method="first")
    banded = scored.assign(price_band=pd.qcut(worth, len(BANDS), BANDS) if len(scored) >= len(BANDS) else BANDS[2])
    tables = {"price_band": accuracy(banded.sort_values("price_band"), "price_band")}
    for name in scored.columns.intersection(["region", "property_type"]):
        counts = scored[name].value_counts().head(MOST_GROUPS).loc[lambda counts: counts >= LEAST_SALES]
        if len(counts) > 1:
            groups = scored[name].where(scored[name].isin(counts.index), "all others")
            tables[name] = accuracy(scored.assign(**{name: groups}), name).reindex([*counts.index, "all others"])
    return {name: table.dropna(how="all").drop(columns=["within_10", "within_20"]) for name, table in tables.items()}


def morans_i(scored: pd.DataFrame, seed: int, k: int = 8, rounds: int = 199) -> pd.Series:
    """How far the log errors of a sale's `k` nearest agree with its own, and the p-value of that by shuffling."""
    located = sample_rows(scored.dropna(subset=COORDINATES).reset_index(drop=True), 50_000, seed)
    north, east = located[COORDINATES].to_numpy().T
    points = np.column_stack([north, east * np.cos(np.radians(north))])
    nearest = KDTree(points).query(points, k + 1)[1]
    # Among sales at one spot, a sale need not come first in its own list.
    is_other = nearest != np.arange(len(points))[:, None]
    is_other[is_other.all(axis=1), -1] = False
    nearest = nearest[is_other].reshape(-1, k)
    errors = np.log(located["estimate"] / located["price"]).to_numpy()
    errors = errors - errors.mean()

    def statistic(values: np.ndarray) -> float:
        return values @ values[nearest].mean(axis=1) / max(values @ values, 1e-12)

    random, found = np.random.default_rng(seed), statistic(errors)
    as_high = sum(statistic(random.permutation(errors)) >= found for _ in range(rounds))
    return pd.Series({"morans_i": found, "p": (as_high + 1) / (rounds + 1)})
