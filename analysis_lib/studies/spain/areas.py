"""Submarkets described, and judged against other ways of cutting the map."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.validation import Fold
from analysis_lib.parallel import parallel_map
from analysis_lib.studies.spain.price_test import changes_from
from analysis_lib.valuation.submarkets import AreaLevels, AreaMap, choose_k

SUBMARKETS, REGIONS = "Submarkets", "The file's regions"


def submarket_profiles(priced: pd.DataFrame, areas: pd.Series) -> pd.DataFrame:
    """Each submarket's listings and medians, dearest first. `premium` sets its prices against those of like homes."""
    areas, model = areas[priced.index].rename("submarket"), AreaLevels(priced)
    by_area = priced.filter(["price", "area", "bedrooms"]).groupby(areas)
    profile, area = by_area.median(), by_area.ngroup().to_numpy()
    profile.insert(0, "listings", by_area.size())
    profile["premium"] = np.expm1(model.levels(model.premiums(area), area))
    profile = profile.sort_values("premium", ascending=False).reset_index()
    return profile.set_axis(pd.RangeIndex(1, len(profile) + 1, name="number"))


def area_errors(
    priced: pd.DataFrame,
    groups: pd.Series,
    clusters: Sequence[np.ndarray],
    folds: Sequence[Fold],
    *,
    k: int | None,
    seed: int,
) -> pd.DataFrame:
    """The held-out RMSE of log price when each way of cutting the map gives a simple model its price levels.

    `groups` numbers the homes, and `clusters` has the study's clusters for each fold. The submarkets, their number
    unless `k` gives it, and k-means on the map are fitted inside the fold too.
    """
    ground = priced[COORDINATES] * [1, np.cos(np.radians(priced["latitude"].median()))]
    has_regions = "region" in priced and priced["region"].nunique() > 1 and priced["region"].count() > len(priced) / 2

    def score(number: int) -> pd.DataFrame:
        train, test = folds[number]
        area_map = AreaMap(priced, seed, train)
        n_areas = min(k or choose_k(priced.iloc[train], groups, seed), area_map.most)
        kmeans = OrderedKMeans(n_areas, n_init=3, random_state=seed).fit(ground.iloc[train])
        ways = {
            "One market": np.zeros(len(priced), int),
            "The study's clusters": clusters[number],
            "K-means on the map": kmeans.predict(ground),
            SUBMARKETS: area_map.areas(priced, n_areas),
        }
        if has_regions:
            ways[REGIONS] = pd.factorize(priced["region"], use_na_sentinel=False)[0]
            ways["As many submarkets"] = area_map.areas(priced, len(set(ways[REGIONS][train])))
        model = area_map.model
        scores = {
            name: (len(set(area[train])), model.error(model.premiums(area), area, test)) for name, area in ways.items()
        }
        return pd.DataFrame(scores, ["areas", "squared error"])

    by_fold = pd.concat(parallel_map(score, range(len(folds))))
    table = changes_from(np.sqrt(by_fold.loc["squared error"]), SUBMARKETS)
    table.insert(0, "areas", by_fold.loc["areas"].median().round())
    return table.rename_axis("price levels for")
