"""The Malaysia paper's distances. Each maps (rows, centres) to a matrix."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from analysis_lib.models.kmeans import Measure


def canberra(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Sum of ``|a - b| / (|a| + |b|)``."""
    return cdist(rows, centres, "canberra")


def jaccard(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """``1 - sum(min) / sum(max)``, for values that are not negative."""
    shared, a, b = _sums(rows, centres)
    return _one_minus(shared, a + b - shared)


def overlap(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """``1 - sum(min) / min(sum a, sum b)``, for values that are not negative."""
    shared, a, b = _sums(rows, centres)
    return _one_minus(shared, np.minimum(a, b))


def _sums(rows: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    a, b = np.einsum("ij->i", rows)[:, None], centres.sum(axis=1)
    # min(x, y) = (x + y - |x - y|) / 2, which SciPy sums without a three-way array.
    return (a + b - cdist(rows, centres, "cityblock")) / 2, a, b


def _one_minus(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return (1 - np.divide(part, whole, out=np.ones_like(part), where=whole > 0)).clip(0, 1).round(12)


class Distance(NamedTuple):
    """A distance function, and whether it takes min-max input in place of z-scores.

    Parameters
    ----------
    measure : callable or None
        Maps (rows, centres) to a matrix of distances. ``None`` is Euclidean.
    min_max : bool

    Examples
    --------
    >>> manhattan = Distance(lambda rows, centres: cdist(rows, centres, "cityblock"))
    >>> manhattan.scaler()
    StandardScaler()
    """

    measure: Measure | None
    min_max: bool = False

    def scaler(self) -> MinMaxScaler | StandardScaler:
        return MinMaxScaler(clip=True) if self.min_max else StandardScaler()


DISTANCES = {
    "euclidean": Distance(None),
    "canberra": Distance(canberra),
    "jaccard": Distance(jaccard, min_max=True),
    "overlap": Distance(overlap, min_max=True),
}
