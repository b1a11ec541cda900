"""What every check gives: points towards the score, and its reasons."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Check(NamedTuple):
    """One check's `points` for every listing, and its `reasons` for those that it noticed."""

    points: pd.Series
    reasons: pd.Series


def rarity(oddness: pd.Series) -> pd.Series:
    """0 where half the listings are at least as odd, rising to 1 where a twentieth are.

    Every check is scaled by it, so what is common on a portal counts for nothing there.

    >>> rarity(pd.Series([0] * 19 + [3])).tolist()[-2:]
    [0.0, 1.0]
    """
    share = oddness.astype(float).fillna(0).rank(method="max", ascending=False, pct=True)
    return np.log10(0.5 / share).clip(0, 1)
