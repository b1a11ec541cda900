"""Saying what is in each cluster."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.cleaning import without_impossible_values
from analysis_lib.listings.columns import COORDINATES

SIZES = ["area", "bedrooms", "bathrooms"]
STANDS_OUT = 0.5


def cluster_profiles(rows: pd.DataFrame, clusters: pd.Series, names: Sequence[str]) -> pd.DataFrame:
    """Per cluster: its size, the median of each number, and the commonest of each category."""
    groups = rows.groupby(clusters.rename("cluster"))
    profile = pd.DataFrame({"listings": groups.size(), "share": groups.size() / len(rows)})
    for name in names:
        profile[name] = groups[name].agg(cells.typical)
    return profile


def describe_clusters(X: pd.DataFrame, clusters: pd.Series, landmarks: Mapping[str, Sequence[float]]) -> pd.Series:
    """A few words for each cluster: a landmark that holds it, or else what sets it apart.

    A cluster stands out where its mean is half a standard deviation from the market's.
    """
    means = ((X - X.mean()) / X.std()).groupby(clusters).mean().fillna(0)
    size = means[means.columns.intersection(SIZES)].mean(axis=1).fillna(0)
    place = means.reindex(columns=COORDINATES, fill_value=0)
    words = {}
    for cluster in means.index:
        north, east = place.loc[cluster]
        side = _pick(north, "south", "north"), _pick(east, "west", "east")
        where = "-".join(filter(None, side))
        words[cluster] = f"{_pick(size[cluster], 'small', 'large') or 'ordinary'} homes" + (
            f", {where}" if where else ""
        )
    for name, box in landmarks.items() if set(COORDINATES) <= set(X) else ():
        inside = X["latitude"].between(*box[:2]) & X["longitude"].between(*box[2:])
        table = pd.crosstab(clusters, inside)
        if True in table:
            is_landmark = (table[True] > 0.9 * table.sum(axis=1)) & (table[True] > 0.9 * inside.sum())
            words |= dict.fromkeys(table.index[is_landmark], name)
    names = pd.Series(words)
    return names.mask(names.duplicated(keep=False), names + " " + (names.groupby(names).cumcount() + 1).astype("str"))


def _pick(z: float, low: str, high: str) -> str:
    return high if z > STANDS_OUT else low if z < -STANDS_OUT else ""


def separate_areas(rows: pd.DataFrame, clusters: pd.Series) -> list[int]:
    """The clusters that lie apart: their box on the map holds under 1% of the other listings."""
    apart = []
    for cluster, own in rows[COORDINATES].groupby(clusters):
        others = rows.loc[clusters != cluster, COORDINATES]
        if ((others >= own.quantile(0.01)) & (others <= own.quantile(0.99))).all(axis=1).mean() < 0.01:
            apart.append(cluster)
    return apart


def has_remote_part(rows: pd.DataFrame) -> bool:
    """Whether an empty strip, a tenth of the map across, cuts off at least one listing in 200."""
    ordered, edge = np.sort(rows[COORDINATES], axis=0), len(rows) // 200
    middle = ordered[edge : len(rows) - edge]
    return bool((np.diff(middle, axis=0).max(axis=0) > np.ptp(middle, axis=0) / 10).any())


def assign_clusters(model: Pipeline, new: pd.DataFrame, history: pd.DataFrame) -> pd.DataFrame:
    """Each new listing's nearest cluster, judged on whichever features it has."""
    scaler, features = model[0], list(model[0].feature_names_in_)
    known = without_impossible_values(new.reindex(columns=features).astype(float), history)
    if known.isna().all(axis=None):
        raise InputError(f"The new listings have none of {', '.join(features)}, so they cannot be placed.")
    Z = scaler.transform(known)
    gaps = np.column_stack([np.nansum((Z - centre) ** 2, axis=1) for centre in model[-1].cluster_centers_])
    cluster = pd.Series(gaps.argmin(axis=1), new.index, dtype="Int64").where(known.notna().any(axis=1))
    missing = cells.true_names(known.isna(), ", ")
    return pd.DataFrame({"cluster": cluster, "missing_features": missing})
