"""What moves a home's value away from that of its area's typical home."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from analysis_lib.listings import cells
from analysis_lib.valuation.neighbours import Neighbours

TYPICAL = "typical home"
# Enough neighbours for a steady median, and few enough to stand for one area.
N_TYPICAL = 50


def typical_homes(homes: pd.DataFrame, details: pd.DataFrame, neighbours: Neighbours) -> pd.DataFrame:
    """The homes, with the median or commonest of their neighbours' `details` in place of their own."""
    # A home that cannot be placed is set against a sample of the whole history.
    is_near = np.isfinite(neighbours.distances)
    is_lost = ~is_near[:, :1]
    rows = np.where(is_lost, np.linspace(0, len(details) - 1, N_TYPICAL, dtype=int), neighbours.homes)
    counted = np.nonzero(is_near | is_lost)
    typical = homes.copy()
    for name, values in details.iloc[rows[counted]].items():
        by_home = values.groupby(counted[0])
        if cells.is_text(values):
            counts = by_home.value_counts()
            # A word that no two neighbours share is not typical of them.
            usual = counts[counts > 1].reset_index(level=1)[name].groupby(level=0).first()
        else:
            usual = by_home.quantile(0.5, interpolation="lower")
        typical[name] = usual.reindex(homes.index).astype(values.dtype)
    return typical


def parts_of_value(
    homes: pd.DataFrame, typical: pd.DataFrame, value: Callable[[pd.DataFrame, np.ndarray], np.ndarray]
) -> pd.DataFrame:
    """Walk from the typical home to the home a column at a time, in both orders, and average each step.

    Both tables are indexed by position. `value` takes made-up rows and the position of the home behind each.
    The steps of a walk add up exactly.
    """
    owner, column = np.nonzero(homes.ne(typical) & (homes.notna() | typical.notna()))
    positions = np.arange(homes.shape[1])
    has_own = np.vstack([np.zeros(homes.shape, bool), positions <= column[:, None], positions >= column[:, None]])
    rows = np.r_[homes.index, owner, owner]
    made_up = homes.iloc[rows].reset_index(drop=True).where(has_own, typical.iloc[rows].reset_index(drop=True))
    start, forwards, backwards = np.split(value(made_up, rows), [len(homes), len(homes) + len(owner)])
    parts = np.zeros(homes.shape)
    for reached, direction in ((forwards, 1), (backwards, -1)):
        before = pd.Series(reached).groupby(owner).shift(direction).fillna(pd.Series(start[owner]))
        parts[owner, column] += (reached - before) / 2
    return pd.DataFrame(np.c_[start, parts], columns=[TYPICAL, *homes])
