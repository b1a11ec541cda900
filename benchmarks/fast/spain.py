"""The Spain study's published steps, as the notebook calls them."""

import pandas as pd

from analysis_lib.clustering import profiles, selection
from analysis_lib.models import cluster_feature
from analysis_lib.models.validation import group_folds


def run(rows: pd.DataFrame) -> dict[str, float]:
    X = rows.drop(columns=["price", "home"])
    selection.principal_components(X)
    by_k = selection.sweep_k(X, 5, 20, 0)
    silhouettes = selection.cluster_indices(X, by_k, len(X), 0)[0]["silhouette"]
    model = by_k[silhouettes.idxmax()]
    profiles.cluster_profiles(rows, pd.Series(model[-1].labels_, rows.index), list(rows))
    selection.single_starts(X, model, 20, 0)
    models, folds = cluster_feature.price_models(100, 5, 0), group_folds(rows["home"], 5, 0)
    errors = cluster_feature.errors_with_cluster(models, model, X, rows["price"], folds)
    means = errors.groupby("model").mean().stack()
    return {**silhouettes.add_prefix("silhouette "), **{" ".join(key): e for key, e in means.items()}}
