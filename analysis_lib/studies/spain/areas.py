"""Submarkets described, and judged against other ways of cutting the map."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis_lib.listings.columns import COORDINATES
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.validation import Fold, rmse
from analysis_lib.parallel import parallel_map
from analysis_lib.studies.clusters import cluster_profiles
from analysis_lib.studies.spain.price_test import changes_from
from analysis_lib.valuation.area_levels import AreaLevels, detail_terms
from analysis_lib.valuation.submarkets import AreaMap, choose_k

SUBMARKETS, REGIONS = "Submarkets", "The file's regions"


def submarket_profiles(priced: pd.DataFrame, areas: pd.Series) -> pd.DataFrame:
    """Each submarket's listings and medians, dearest first. `premium` sets its prices against those of like homes."""
    area, terms, y = areas[priced.index].cat.codes, detail_terms(priced), np.log(priced["price"].to_numpy())
    levels = AreaLevels().fit(terms, y, area.to_numpy(int)).levels_
    profile = cluster_profiles(priced, area, priced.columns.intersection(["price", "area", "bedrooms"]))
    profile.insert(0, "submarket", areas.cat.categories[profile.index])
    profile = profile.drop(columns="share").assign(premium=np.expm1(levels[profile.index]))
    return profile.sort_values("premium", ascending=False).set_axis(pd.RangeIndex(1, len(profile) + 1, name="number"))


def area_errors(
    priced: pd.DataFrame,
    groups: pd.Series,
    clusters: Sequence[np.ndarray],
    folds: Sequence[Fold],
    k: int | None,
    seed: int,
) -> pd.DataFrame:
    """The held-out RMSE of log price when each way of cutting the map gives a simple model its price levels.

    `clusters` has the study's clusters for each fold. Submarkets, their number and k-means are fitted inside it too.
    """
    points, y = priced[COORDINATES].to_numpy(float), np.log(priced["price"].to_numpy())
    ground = points * [1, np.cos(np.radians(np.median(points[:, 0])))]
    regions = priced.get("region", pd.Series(index=priced.index))
    has_regions = regions.nunique() > 1 and regions.notna().mean() > 0.5

    def score(number: int) -> pd.DataFrame:
        (train, test), terms = folds[number], detail_terms(priced, folds[number][0])
        known = points[train], terms[train], y[train]
        area_map = AreaMap(seed).fit(*known)
        n_areas = min(k or choose_k(*known, groups[priced.index].to_numpy()[train], seed), area_map.most)
        ways = {
            "One market": np.zeros(len(y), int),
            "The study's clusters": clusters[number],
            "K-means on the map": OrderedKMeans(n_areas, n_init=3, random_state=seed)
            .fit(ground[train])
            .predict(ground),
            SUBMARKETS: area_map.areas(points, n_areas),
        }
        if has_regions:
            ways[REGIONS] = pd.factorize(regions, use_na_sentinel=False)[0]
            ways["As many submarkets"] = area_map.areas(points, len(set(ways[REGIONS][train])))
        scores = {}
        for name, area in ways.items():
            errors = AreaLevels().fit(*known[1:], area[train]).errors(terms[test], y[test], area[test])
            scores[name] = {"areas": len(set(area[train])), "log_rmse": rmse(0, errors)}
        return pd.DataFrame(scores).T

    by_fold = pd.concat(parallel_map(score, range(len(folds))), keys=range(len(folds))).unstack(sort=False)
    table = changes_from(by_fold["log_rmse"], SUBMARKETS).rename_axis("price levels for")
    return by_fold["areas"].median().round().to_frame("areas").set_axis(table.index).join(table)
