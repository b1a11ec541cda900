"""Five ways to tell a price model where a home is, on the same folds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor, early_stopping
from scipy.spatial import KDTree
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from analysis_lib.distinct import distinct_rows
from analysis_lib.listings.columns import COORDINATES
from analysis_lib.listings.repeats import linked_by_pairs, linked_groups
from analysis_lib.models.kmeans import OrderedKMeans
from analysis_lib.models.validation import Fold, group_folds, rmse
from analysis_lib.parallel import parallel_map
from analysis_lib.studies.spain.price_test import changes_from
from analysis_lib.valuation.comparables import Comparables, neighbour_features
from analysis_lib.valuation.features import ListingEncoder
from analysis_lib.valuation.group_levels import NO_HOME

BASELINE, UNTUNED = "Raw coordinates", "Raw coordinates, untuned"
NEAR_DEGREES, NEAR_AREA = 0.001, 0.03
PATIENCE = 30


def near_repeats(X: pd.DataFrame, homes: pd.Series) -> pd.Series:
    """Number the homes, joining those with equal rooms, within about 100 m and 3% of area. Price plays no part."""
    steps = X / 1e-3
    steps[COORDINATES] = X[COORDINATES] / NEAR_DEGREES
    if "area" in X:
        steps["area"] = np.log(X["area"]) / NEAR_AREA
    points, position = distinct_rows(steps.to_numpy(float))
    pairs = KDTree(points).query_pairs(1, p=np.inf, output_type="ndarray")
    near = linked_by_pairs(pairs, len(points))
    return pd.Series(linked_groups([near[position] + 1, homes[X.index].to_numpy() + 1]), X.index)


def location_errors(
    booster: LGBMRegressor,
    grid: Mapping[str, Sequence[Any]],
    X: pd.DataFrame,
    price: pd.Series,
    homes: pd.Series,
    clusterer: Pipeline,
    folds: Sequence[Fold],
    centre_counts: Sequence[int],
) -> pd.DataFrame:
    """Each way's RMSE of log price, and its change from raw coordinates.

    A fifth of each fold's training rows chooses the booster's settings from `grid`, for raw coordinates and so in their
    favour. It also chooses the number of centres, and each way's number of trees. Then all of them are fitted.
    """
    y, home, seed = np.log(price.to_numpy()), homes[X.index].to_numpy(), booster.get_params()["random_state"]
    sizes, place = X.drop(columns=COORDINATES).assign(_none=0).to_numpy(float), X[COORDINATES]

    def table(extra: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(np.column_stack([sizes, extra])).add_prefix("x")

    def error(model: LGBMRegressor, extra: np.ndarray, fold: Fold) -> float:
        rows, (train, test) = table(extra), fold
        return float(rmse(y[test], clone(model).fit(rows.iloc[train], y[train]).predict(rows.iloc[test])))

    def stopped(model: LGBMRegressor, extra: np.ndarray, fold: Fold) -> tuple[float, LGBMRegressor]:
        """The least error on the fold's held-out rows, and an unfitted model with as many trees as gave it."""
        rows, (fit, check) = table(extra), fold
        watch = {"eval_X": rows.iloc[check], "eval_y": y[check], "callbacks": [early_stopping(PATIENCE, verbose=False)]}
        fitted = clone(model).fit(rows.iloc[fit], y[fit], **watch)
        return fitted.best_score_["valid_0"]["l2"], clone(model).set_params(n_estimators=fitted.best_iteration_)

    def to_centres(k: int, train: np.ndarray) -> np.ndarray:
        centres = make_pipeline(StandardScaler(), OrderedKMeans(k, n_init=1, random_state=seed)).fit(place.iloc[train])
        return np.linalg.norm(centres[0].transform(place)[:, None] - centres[-1].cluster_centers_, axis=2)

    def score(fold: Fold) -> dict[str, float]:
        fit, check = (fold[0][part] for part in group_folds(home[fold[0]], 5, seed)[0])
        untuned = LGBMRegressor(n_estimators=200, random_state=seed, n_jobs=1, verbose=-1)
        candidates = [clone(booster).set_params(**settings) for settings in ParameterGrid(grid)]
        tuned = min(candidates, key=lambda model: stopped(model, place, (fit, check))[0])
        k = min(centre_counts, key=lambda k: error(untuned, to_centres(k, fit), (fit, check)))
        ways = {
            "No location": lambda _: sizes[:, :0],
            "Cluster label": lambda train: clone(clusterer).fit(X.iloc[train]).predict(X),
            BASELINE: lambda _: place,
            "Distances to centres": lambda train: to_centres(k, train),
            "Coordinates and comparables": lambda train: _with_comparables(X, y, home, train),
        }
        errors = {
            name: error(stopped(tuned, way(fit), (fit, check))[1], way(fold[0]), fold) for name, way in ways.items()
        }
        return errors | {UNTUNED: error(untuned, place, fold)}

    return changes_from(pd.DataFrame(parallel_map(score, folds)), BASELINE).rename_axis("location given as")


def _with_comparables(X: pd.DataFrame, y: np.ndarray, homes: np.ndarray, train: np.ndarray) -> np.ndarray:
    listings = ListingEncoder().fit(X.iloc[train]).transform(X)
    own = np.full(len(X), NO_HOME)
    own[train] = pd.factorize(homes[train])[0]
    index = Comparables().fit(listings.take(train), own[train])
    size = listings.numbers["area"].to_numpy() if "area" in X else np.zeros(len(X))
    known = {"premium": (y - size)[train], "price": y[train]}
    values = {name: index.per_home(value - value.mean()) for name, value in known.items()}
    features = neighbour_features(index.around(listings, own), values)
    return np.column_stack([X[COORDINATES], *features.values()])
