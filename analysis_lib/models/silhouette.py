"""Exact silhouettes of many labellings from one pass over the distances."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils import check_array

from analysis_lib.distinct import distinct_rows
from analysis_lib.errors import InputError
from analysis_lib.parallel import parallel_map, threads
from analysis_lib.progress import step

TILE = 384


def silhouette_scores(X: ArrayLike, labelings: Iterable[ArrayLike]) -> np.ndarray:
    """The exact mean Euclidean silhouette of each labelling.

    Time is quadratic in the rows, but nearly the same for eight labellings as for one. Memory is
    linear in the rows.

    Parameters
    ----------
    X : array of shape (n, features)
    labelings : iterable of arrays of shape (n,)

    Returns
    -------
    ndarray

    Examples
    --------
    >>> silhouette_scores([[0], [1], [10], [11]], [[0, 0, 1, 1], [0, 1, 0, 1]]).round(3)
    array([ 0.9 , -0.45])
    """
    return silhouette_values(X, labelings).mean(axis=1)


def silhouette_table(X: pd.DataFrame, labelings: pd.DataFrame) -> pd.DataFrame:
    """Each row's exact silhouette under each labelling, from one pass over the distances.

    Parameters
    ----------
    X : DataFrame
        The rows to measure, which may be a sample of those labelled.
    labelings : DataFrame
        A column of labels for each clustering. One that leaves `X` in a single cluster is dropped.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> X = pd.DataFrame({"area": [0, 1, 10, 11]})
    >>> silhouette_table(X, pd.DataFrame({2: [0, 0, 1, 1]}))[2].round(2).tolist()
    [0.9, 0.89, 0.89, 0.9]
    """
    split = labelings.loc[X.index].loc[:, lambda labels: labels.nunique() > 1]
    return pd.DataFrame(silhouette_values(X, split.to_numpy().T).T, X.index, split.columns)


@step("Measuring silhouettes")
def silhouette_values(X: ArrayLike, labelings: Iterable[ArrayLike]) -> np.ndarray:
    """Each row's silhouette under each labelling, with shape (labellings, n)."""
    points = check_array(X, dtype=np.float64)
    codes = [pd.factorize(np.asarray(labels), use_na_sentinel=False)[0] for labels in labelings]
    for labels in codes:
        if len(labels) != len(points) or not 1 <= labels.max() < len(points) - 1:
            raise InputError(
                f"A silhouette needs one label for each of the {len(points)} rows, in 2 to n - 1 "
                f"clusters; one labelling has {len(labels)} labels in {len(set(labels))}."
            )
    distinct, position = distinct_rows(points)
    edges = np.cumsum([0, *(labels.max() + 1 for labels in codes)])
    members = np.zeros((len(distinct), edges[-1]))
    for labels, start in zip(codes, edges, strict=False):
        np.add.at(members, (position, start + labels), 1)
    sums = _distance_sums(distinct, members)

    values, rows = np.zeros((len(codes), len(points))), np.arange(len(points))
    for i, labels in enumerate(codes):
        to_clusters, sizes = sums[position, edges[i] : edges[i + 1]], np.bincount(labels)
        own = to_clusters[rows, labels] / np.maximum(sizes[labels] - 1, 1)
        to_clusters[rows, labels] = np.inf
        nearest = (to_clusters / sizes).min(axis=1)
        larger = np.maximum(own, nearest)
        np.divide(nearest - own, larger, out=values[i], where=(sizes[labels] > 1) & (larger > 0))
    return values


def _distance_sums(points: np.ndarray, members: np.ndarray) -> np.ndarray:
    """distances @ members, tile by tile. Each tile serves its mirror image too."""
    tiles = [slice(start, start + TILE) for start in range(0, len(points), TILE)]
    # Sorted by their labels, a tile's points belong to few of the clusters.
    order, n_shares = np.lexsort(members.T > 0), threads()
    points, members = points[order], members[order]
    clusters = [np.flatnonzero(members[tile].any(axis=0)) for tile in tiles]
    counts = [members[tile, own] for tile, own in zip(tiles, clusters, strict=True)]

    def share(first: int) -> np.ndarray:
        sums = np.zeros_like(members)
        for i in range(first, len(tiles), n_shares):
            for j in range(i, len(tiles)):
                distances = cdist(points[tiles[i]], points[tiles[j]])
                sums[tiles[i], clusters[j]] += distances @ counts[j]
                if j != i:
                    sums[tiles[j], clusters[i]] += distances.T @ counts[i]
        return sums

    return np.sum(parallel_map(share, range(n_shares), local=True), axis=0)[np.argsort(order)]
