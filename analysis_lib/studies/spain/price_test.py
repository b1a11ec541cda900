"""Spain's promised test: does the cluster help a model to predict price?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from analysis_lib.models.validation import Fold, over_folds, rmse
from analysis_lib.parallel import parallel_map


def clusters_by_fold(clusterer: Pipeline, X: pd.DataFrame, folds: Sequence[Fold]) -> list[np.ndarray]:
    """For each fold, clusters for all of X from a copy of `clusterer` that is fitted on its training rows."""
    return parallel_map(lambda fold: clone(clusterer).fit(X.iloc[fold[0]]).predict(X), folds)


def errors_with_cluster(
    models: dict[str, BaseEstimator],
    clusters: Sequence[np.ndarray],
    X: pd.DataFrame,
    price: pd.Series,
    folds: Sequence[Fold],
) -> pd.DataFrame:
    """Each model's RMSE of log price in each fold, `without` and `with` that fold's clusters as a feature."""
    y = np.log(price.to_numpy())

    def score(task: tuple[int, str]) -> list[np.ndarray]:
        (train, test), model = folds[task[0]], models[task[1]]
        # A tree can split on the cluster's number; a line needs a column for each cluster.
        cluster = pd.get_dummies(clusters[task[0]]) if hasattr(model, "fit_intercept") else clusters[task[0]]
        tables = X.to_numpy(float), np.column_stack([X.to_numpy(float), cluster])
        return [rmse(y[test], clone(model).fit(t[train], y[train]).predict(t[test])) for t in tables]

    tasks = pd.MultiIndex.from_product([range(len(folds)), models], names=["fold", "model"])
    return pd.DataFrame(parallel_map(score, tasks), tasks, ["without", "with"])


def paired_changes(errors: pd.DataFrame) -> pd.DataFrame:
    """Per model, the mean errors and the paired change with its interval."""
    changes = (errors["with"] - errors["without"]).unstack("model", sort=False)
    return errors.groupby("model", sort=False).mean().join(_with_intervals(changes))


def changes_from(errors: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each column's mean error over the folds, and its paired change from `baseline` with an interval."""
    return errors.mean().to_frame("log_rmse").join(_with_intervals(errors.sub(errors[baseline], axis=0)))


def _with_intervals(changes: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: over_folds(own) for name, own in changes.items()}, ["change", "low", "high"]).T
