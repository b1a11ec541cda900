"""Five ways to tell a price model where a home is, on the same folds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor, early_stopping
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from analysis_lib.distinct import distinct_rows
from analysis_lib.listings.columns import COORDINATES
from analysis_lib.listings.repeats import linked_by_pairs, linked_groups
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.validation import Fold, group_folds, rmse
from analysis_lib.parallel import parallel_map
from analysis_lib.studies.spain.price_test import changes_from
from analysis_lib.valuation.comparables import comparable_features

BASELINE, UNTUNED = "Raw coordinates", "Raw coordinates, untuned"
# Agents who list the same home differ by about this much in its position and its area.
NEAR_DEGREES, NEAR_AREA = 0.001, 0.03
# Boosting stops after this many trees without a gain.
PATIENCE = 30


def near_repeats(X: pd.DataFrame, homes: pd.Series) -> pd.Series:
    """Number the homes, joining those with equal rooms, within about 100 m and 3% of area. Price plays no part."""
    steps = X / 1e-3
    steps[COORDINATES] = X[COORDINATES] / NEAR_DEGREES
    if "area" in X:
        steps["area"] = np.log(X["area"]) / NEAR_AREA
    points, position = distinct_rows(steps.to_numpy(float))
    near = linked_by_pairs(KDTree(points).query_pairs(1, p=np.inf, output_type="ndarray"), len(points))
    return pd.Series(linked_groups([near[position] + 1, homes[X.index].to_numpy() + 1]), X.index)


def location_errors(
    booster: LGBMRegressor,
    X: pd.DataFrame,
    price: pd.Series,
    groups: pd.Series,
    *,
    grid: Mapping[str, Sequence[Any]],
    clusterer: Pipeline,
    centre_counts: Sequence[int],
    n_folds: int,
) -> tuple[pd.DataFrame, pd.Series]:
    """Each way's RMSE of log price with its change from raw coordinates, and each listing's group of near-repeats.

    Near-repeats stay in one fold, as do the homes that `groups` numbers. A fifth of each fold's training rows chooses
    the booster's settings from `grid`, for raw coordinates and so in their favour. It also chooses among the
    `centre_counts`, and each way's number of trees. Then all of them are fitted.
    """
    near, y, seed = near_repeats(X, groups), np.log(price.to_numpy()), booster.get_params()["random_state"]
    homes, place = near.to_numpy(), X[COORDINATES]
    # The constant leaves a column to fit on where the coordinates are all that there is.
    sizes = X.drop(columns=COORDINATES).assign(constant=0)
    untuned = LGBMRegressor(n_estimators=200, random_state=seed, n_jobs=1, verbose=-1)

    def fitted(model: LGBMRegressor, location: Any, fold: Fold, stop: bool = False) -> tuple[Any, LGBMRegressor]:
        """The error on the fold's held-out rows, and the model. With `stop`, those rows choose its number of trees."""
        rows, (train, test) = pd.DataFrame(np.c_[sizes, location]).add_prefix("x"), fold
        watch = {"eval_X": rows.iloc[test], "eval_y": y[test], "callbacks": [early_stopping(PATIENCE, verbose=False)]}
        model = clone(model).fit(rows.iloc[train], y[train], **(watch if stop else {}))
        return rmse(y[test], model.predict(rows.iloc[test])), model

    def to_centres(k: int, train: np.ndarray) -> np.ndarray:
        scaled = StandardScaler().fit(place.iloc[train]).transform(place)
        return cdist(scaled, OrderedKMeans(k, n_init=1, random_state=seed).fit(scaled[train]).cluster_centers_)

    def score(fold: Fold) -> dict[str, float]:
        fit, check = (fold[0][part] for part in group_folds(homes[fold[0]], 5, seed)[0])
        candidates = [clone(booster).set_params(**settings) for settings in ParameterGrid(grid)]
        tuned = min(candidates, key=lambda model: fitted(model, place, (fit, check), stop=True)[0])
        k = min(centre_counts, key=lambda k: fitted(untuned, to_centres(k, fit), (fit, check))[0])
        ways = {
            "No location": lambda _: place[[]],
            "Cluster label": lambda train: clone(clusterer).fit(X.iloc[train]).predict(X),
            BASELINE: lambda _: place,
            "Distances to centres": lambda train: to_centres(k, train),
            "Coordinates and comparables": lambda train: place.join(comparable_features(X, y, homes, train)),
        }
        errors = {}
        for name, way in ways.items():
            n_trees = fitted(tuned, way(fit), (fit, check), stop=True)[1].best_iteration_
            errors[name] = fitted(clone(tuned).set_params(n_estimators=n_trees), way(fold[0]), fold)[0]
        return errors | {UNTUNED: fitted(untuned, place, fold)[0]}

    errors = pd.DataFrame(parallel_map(score, group_folds(near, n_folds, seed)))
    return changes_from(errors, BASELINE).rename_axis("location given as"), near
