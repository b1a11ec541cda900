"""What both clustering studies ask of their clusters."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from analysis_lib.errors import InputError
from analysis_lib.listings import cells


def possible_ks(X: pd.DataFrame, max_k: int) -> range:
    """k from 2 to `max_k`, or as far as the distinct rows allow."""
    if max_k < 2:
        raise InputError(f"The parameter max_k cannot be {max_k}. Clustering needs at least 2.")
    if (n_distinct := len(X.drop_duplicates())) < 2:
        raise InputError(f"Every usable listing has the same {', '.join(X)}, so there are no clusters.")
    return range(2, min(max_k, n_distinct, len(X) - 1) + 1)


def cluster_profiles(rows: pd.DataFrame, clusters: pd.Series, names: Sequence[str]) -> pd.DataFrame:
    """Per cluster: its size, the median of each number, and the commonest of each category."""
    groups = rows.groupby(clusters.rename("cluster"))
    profile = pd.DataFrame({"listings": groups.size(), "share": groups.size() / len(rows)})
    for name in names:
        profile[name] = groups[name].agg(cells.typical)
    return profile


def principal_components(Z: pd.DataFrame) -> pd.DataFrame:
    """The first two components of z-scores, named with their share of the variance."""
    padded = np.pad(Z, ((0, 0), (0, max(0, 2 - Z.shape[1]))))
    pca = PCA(2, random_state=0).fit(padded)
    names = [f"Component {i} ({share:.0%} of variance)" for i, share in enumerate(pca.explained_variance_ratio_, 1)]
    return pd.DataFrame(pca.transform(padded), Z.index, names)
