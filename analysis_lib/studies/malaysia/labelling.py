"""The Malaysia paper's way from clusters to labels."""

from collections.abc import Hashable

import pandas as pd
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

from analysis_lib.errors import InputError
from analysis_lib.listings.columns import COLUMNS
from analysis_lib.listings.labels import own_labels
from analysis_lib.valuation.inputs import model_inputs
from analysis_lib.valuation.leaks import label_leaks


def cluster_indices(
    Z: pd.DataFrame, labelings: pd.DataFrame, silhouettes: pd.DataFrame
) -> tuple[pd.DataFrame, pd.Series]:
    """The mean silhouette and the Davies-Bouldin and Calinski-Harabasz indices of each column of `labelings`.

    Also returns the labelling that each index prefers. One with a single cluster has no indices.
    """
    indices = pd.DataFrame({"silhouette": silhouettes.mean()}, labelings.columns)
    for index, score in {"davies_bouldin": davies_bouldin_score, "calinski_harabasz": calinski_harabasz_score}.items():
        indices[index] = pd.Series({name: score(Z, labelings[name]) for name in silhouettes})
    # Only Davies-Bouldin is better low.
    return indices, (indices * [1, -1, 1]).idxmax()


def winner(votes: pd.Series) -> Hashable:
    """The majority choice of the three indices, or the silhouette's if they all differ."""
    return votes["davies_bouldin" if votes["davies_bouldin"] == votes["calinski_harabasz"] else "silhouette"]


def paper_labels(rows: pd.DataFrame, clusters: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Label the cheaper cluster 1 and the other 0. Returns the labels, and each cluster's median that decided them.

    The cheaper cluster has the lower median price per area, or the lower median price where there is no area.
    """
    value = rows["price"].rename("median price")
    if "area" in rows and rows["area"].groupby(clusters).count().all():
        value = (rows["price"] / rows["area"]).rename("median price per area")
    medians = value.groupby(clusters).median().rename_axis("cluster")
    if len(medians) < 2:
        raise InputError("This distance puts every listing in one cluster. Set label_distance to another.")
    return (clusters == medians.idxmin()).astype(int), medians


def known_labels(rows: pd.DataFrame) -> pd.Series:
    """The file's own labels, 1 for fake and 0 for genuine, for the rows that have one."""
    return own_labels(rows).dropna().astype(int)


def other_attributes(rows: pd.DataFrame, labels: pd.Series) -> tuple[list[str], list[str]]:
    """The file's own columns that are safe to cluster on, and all the columns that give the label away.

    A reason for taking a listing down would give it away. Identifiers, dates and columns that were worked out from
    the price are not safe either.
    """
    leaks = list(label_leaks(rows, labels.reindex(rows.index)))
    inputs = model_inputs(rows, rows["price"].to_numpy())[0].select_dtypes(exclude="datetime")
    return [name for name in inputs if name not in COLUMNS and name not in leaks], leaks
