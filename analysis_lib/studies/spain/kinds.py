"""Saying what is in each cluster."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from analysis_lib.errors import InputError
from analysis_lib.listings import cells
from analysis_lib.listings.cleaning import flag_outliers, unwanted, without_impossible_values
from analysis_lib.listings.columns import COORDINATES

SIZES = ["area", "bedrooms", "bathrooms"]
# In standard deviations from the market's mean.
STANDS_OUT = 0.5
# Named boxes: south, north, west, east.
LANDMARKS = {"the Canary Islands": (27, 30, -19, -13)}


def priced_homes(homes: pd.DataFrame) -> pd.DataFrame:
    """The homes that have a price which is no outlier. There are none if the file has no prices."""
    if "price" not in homes:
        return homes[:0]
    return homes[homes["price"].notna() & ~flag_outliers(homes, ["price"])["price"]]


def describe_clusters(X: pd.DataFrame, clusters: pd.Series) -> pd.Series:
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
        homes = f"{_pick(size[cluster], 'small', 'large') or 'ordinary'} homes"
        words[cluster] = f"{homes}, {where}" if where else homes
    for name, box in LANDMARKS.items() if set(COORDINATES) <= set(X) else ():
        inside = X["latitude"].between(*box[:2]) & X["longitude"].between(*box[2:])
        table = pd.crosstab(clusters, inside)
        if True in table:
            is_landmark = (table[True] > 0.9 * table.sum(axis=1)) & (table[True] > 0.9 * inside.sum())
            words |= dict.fromkeys(table.index[is_landmark], name)
    names = pd.Series(words)
    return cells.numbered_apart(names)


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


def assign_clusters(model: Pipeline, new: pd.DataFrame, history: pd.DataFrame, homes_only: bool = True) -> pd.DataFrame:
    """Each `new` listing's nearest cluster, judged on whichever features it has, with those that it lacks.

    `model` is the fitted scaler and k-means. Unlike its ``predict``, this allows gaps, and treats a value that is
    impossible beside the `history` as a gap.
    """
    scaler, features = model[0], list(model[0].feature_names_in_)
    known = without_impossible_values(new.reindex(columns=features).astype(float), history)
    if known.isna().all(axis=None):
        raise InputError(f"The new listings have none of {', '.join(features)}, so they cannot be placed.")
    Z, left_out = np.asarray(scaler.transform(known)), unwanted(new, homes_only, {})
    gaps = np.column_stack([np.nansum((Z - centre) ** 2, axis=1) for centre in model[-1].cluster_centers_])
    cluster = pd.Series(gaps.argmin(axis=1), new.index, dtype="Int64").where(
        known.notna().any(axis=1) & (left_out == "")
    )
    missing = cells.true_names(known.isna(), ", ")
    return pd.DataFrame({"cluster": cluster, "missing_features": missing, "left_out": left_out})
