"""Choosing k, and judging clusterings."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score, davies_bouldin_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import scale

from analysis_lib.clustering.distances import scaled_kmeans
from analysis_lib.clustering.silhouette import silhouette_values
from analysis_lib.errors import InputError
from analysis_lib.parallel import parallel_map
from analysis_lib.sampling import sample_rows


def fit_all(models: Mapping[Any, Pipeline], X: pd.DataFrame) -> dict[Any, Pipeline]:
    """Fit a copy of each model, side by side."""
    return dict(zip(models, parallel_map(lambda model: clone(model).fit(X), models.values()), strict=True))


def sweep_k(X: pd.DataFrame, max_k: int, n_starts: int, seed: int) -> dict[int, Pipeline]:
    """Standardised k-means for k = 2 to `max_k`, or as far as the distinct rows allow."""
    n_distinct = len(X.drop_duplicates())
    if n_distinct < 2:
        raise InputError(f"Every usable listing has the same {', '.join(X)}, so there are no clusters.")
    last = min(max_k, n_distinct, len(X) - 1)
    return fit_all({k: scaled_kmeans(k, n_starts, seed) for k in range(2, last + 1)}, X)


def cluster_indices(
    X: pd.DataFrame, models: Mapping[Any, Pipeline], silhouette_rows: int, seed: int
) -> tuple[pd.DataFrame, dict[Hashable, pd.DataFrame]]:
    """Each fitted model's indices, on z-scores, and its silhouettes row by row.

    Silhouettes use a seeded sample if there are more than `silhouette_rows` rows. A model that
    leaves every row in one cluster has no indices.
    """
    Z = scale(X)
    at = sample_rows(pd.DataFrame(index=range(len(X))), silhouette_rows, seed).index.to_numpy()
    labels = {name: model[-1].labels_ for name, model in models.items()}
    split = {name: own for name, own in labels.items() if np.ptp(own[at]) > 0}
    values = silhouette_values(Z[at], [own[at] for own in split.values()])
    by_row = {
        name: pd.DataFrame({"cluster": split[name][at], "silhouette": own}, X.index[at])
        for name, own in zip(split, values, strict=True)
    }
    indices = pd.DataFrame(
        {
            "inertia": {name: model[-1].inertia_ for name, model in models.items()},
            "silhouette": {name: own["silhouette"].mean() for name, own in by_row.items()},
            "davies_bouldin": {name: davies_bouldin_score(Z, own) for name, own in split.items()},
            "calinski_harabasz": {name: calinski_harabasz_score(Z, own) for name, own in split.items()},
        },
        index=list(models),
    )
    return indices, by_row


def compare_clusterings(
    X: pd.DataFrame, models: Mapping[str, Pipeline], silhouette_rows: int, seed: int
) -> tuple[pd.DataFrame, dict[Hashable, pd.DataFrame]]:
    """`cluster_indices`, with each model's cluster sizes and whether it converged in place of its inertia."""
    sizes = pd.DataFrame({name: np.bincount(m[-1].labels_, minlength=m[-1].n_clusters) for name, m in models.items()})
    indices, by_row = cluster_indices(X, models, silhouette_rows, seed)
    table = sizes.T.add_prefix("cluster ").join(indices.drop(columns="inertia"))
    return table.assign(converged=[m[-1].converged_ for m in models.values()]), by_row


def vote(indices: pd.DataFrame) -> tuple[Any, dict[str, Any]]:
    """The majority choice of the three indices, or the silhouette's in a tie; and each vote."""
    votes = {
        "silhouette": indices["silhouette"].idxmax(),
        "davies_bouldin": indices["davies_bouldin"].idxmin(),
        "calinski_harabasz": indices["calinski_harabasz"].idxmax(),
    }
    others_agree = votes["davies_bouldin"] == votes["calinski_harabasz"]
    return votes["davies_bouldin" if others_agree else "silhouette"], votes


def single_starts(X: pd.DataFrame, reference: Pipeline, n_seeds: int, seed: int) -> pd.DataFrame:
    """How k-means from one start agrees with `reference` (adjusted Rand index), seed by seed."""
    k, chosen = reference[-1].n_clusters, reference.predict(X)
    starts = fit_all({s: scaled_kmeans(k, 1, s) for s in range(seed, seed + n_seeds)}, X)
    agreement = {s: adjusted_rand_score(chosen, model[-1].labels_) for s, model in starts.items()}
    return pd.DataFrame({"agreement": agreement}).rename_axis("seed")


def principal_components(X: pd.DataFrame) -> pd.DataFrame:
    """The first two components of the z-scores, named with their share of the variance."""
    Z = np.pad(scale(X), ((0, 0), (0, max(0, 2 - X.shape[1]))))
    pca = PCA(2, random_state=0).fit(Z)
    shares = enumerate(pca.explained_variance_ratio_, 1)
    return pd.DataFrame(pca.transform(Z), X.index, [f"Component {i} ({s:.0%} of variance)" for i, s in shares])


def component_features(X: pd.DataFrame, points: pd.DataFrame) -> list[list[str]]:
    """For each component, the features that have a correlation with it above 0.5 in size, strongest first."""
    strength = (scale(X).T @ scale(points)) / len(X)
    return [[X.columns[i] for i in np.argsort(-own, kind="stable") if own[i] > 0.5] for own in np.abs(strength.T)]
