"""What both clustering studies ask of their clusters."""

from collections.abc import Sequence

import pandas as pd

from analysis_lib.errors import InputError
from analysis_lib.listings import cells


def possible_ks(X: pd.DataFrame, max_k: int) -> range:
    """The numbers of clusters to try: from 2 to `max_k`, or as far as the distinct rows of `X` allow."""
    if (n_distinct := len(X.drop_duplicates())) < 2:
        raise InputError(f"Every usable listing has the same {', '.join(X)}, so there are no clusters.")
    return range(2, min(max_k, n_distinct, len(X) - 1) + 1)


def cluster_profiles(rows: pd.DataFrame, clusters: pd.Series, names: Sequence[str]) -> pd.DataFrame:
    """A row for each cluster: its size and, for each column in `names`, its median or its commonest value."""
    groups = rows.groupby(clusters.rename("cluster"))
    profile = pd.DataFrame({"listings": groups.size(), "share": groups.size() / len(rows)})
    for name in names:
        profile[name] = groups[name].agg(cells.typical)
    return profile
