"""K-means whose clusters are numbered from largest to smallest, under any distance."""

from collections.abc import Callable
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.distinct import distinct_rows
from analysis_lib.models.lloyd import lloyd
from analysis_lib.parallel import parallel_map
from analysis_lib.progress import step

# scikit-learn's own: the centres are at rest once they move by less than this share of the variance.
TOLERANCE = 1e-4
ROWS_FOR_THREADS = 3_000
type Measure = Callable[[np.ndarray, np.ndarray], np.ndarray]


class OrderedKMeans(ClusterMixin, BaseEstimator):
    """K-means with cluster 0 the largest, so that names and colours hold from run to run.

    Parameters
    ----------
    n_clusters : int
        Lowered to the number of distinct rows, if there are fewer.
    distance : callable, optional
        Maps (rows, centres) to a matrix of distances. By default Euclidean, with scikit-learn's results.
    n_init, max_iter, random_state
        As in scikit-learn's ``KMeans``.

    Attributes
    ----------
    converged_ : bool
        False if the best start cycled or ran out of iterations. A mean is not the best centre
        under other distances, so that can happen; the best state seen is kept.

    Examples
    --------
    >>> OrderedKMeans(2, random_state=0).fit_predict([[9], [0], [1], [2]])
    array([1, 0, 0, 0])
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        distance: Measure | None = None,
        n_init: int = 10,
        max_iter: int = 300,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.distance = distance
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    @step("Fitting k-means")
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        for name in ("n_clusters", "n_init", "max_iter"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        rows, position = distinct_rows(validate_data(self, X, dtype=np.float64))
        weights = np.bincount(position).astype(float)
        k = min(self.n_clusters, len(rows))
        random, tolerance = check_random_state(self.random_state), TOLERANCE * rows.var(axis=0).mean()
        # Centring keeps the seeding's distances precise, as in scikit-learn.
        centred = rows - rows.mean(axis=0)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            starts = [
                kmeans_plusplus(centred, k, sample_weight=weights, random_state=random)[1] for _ in range(self.n_init)
            ]

        def settle(start: np.ndarray) -> tuple[float, np.ndarray, int, bool]:
            if self.distance is not None:
                return _iterate(rows, weights, rows[start], self.distance, self.max_iter)
            inertia, centres, steps = lloyd(rows, weights, rows[start], self.max_iter, tolerance)
            if np.isinf(inertia):
                # A cluster emptied, which is rare. scikit-learn knows where to move it.
                model = KMeans(k, init=rows[start], max_iter=self.max_iter).fit(rows, sample_weight=weights)
                inertia, centres, steps = model.inertia_, model.cluster_centers_, model.n_iter_
            return inertia, centres, steps, steps < self.max_iter

        runs = parallel_map(settle, starts, local=True) if len(rows) > ROWS_FOR_THREADS else map(settle, starts)
        self.inertia_, centres, self.n_iter_, self.converged_ = min(runs, key=lambda run: run[0])
        sizes = np.bincount(self._nearest(rows, centres), weights, minlength=k)
        self.cluster_centers_ = centres[np.lexsort((*centres.T[::-1], -sizes))]
        self.labels_ = self._nearest(rows, self.cluster_centers_)[position]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._nearest(validate_data(self, X, dtype=np.float64, reset=False), self.cluster_centers_)

    def _nearest(self, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
        if self.distance is None:
            return cdist(rows, centres, "sqeuclidean").argmin(axis=1)
        return self.distance(rows, centres).argmin(axis=1)


def _iterate(
    rows: np.ndarray, weights: np.ndarray, centres: np.ndarray, distance: Measure, max_iter: int
) -> tuple[float, np.ndarray, int, bool]:
    """Lloyd's iteration from one start: its cost, centres, steps and whether it settled."""
    seen: list[int] = []
    best = (np.inf, centres)
    for n_steps in range(1, max_iter + 1):
        distances = distance(rows, centres)
        labels = distances.argmin(axis=1)
        gaps = np.take_along_axis(distances, labels[:, None], 1)[:, 0]
        members = (labels == np.arange(len(centres))[:, None]) * weights
        sizes = members.sum(axis=1)
        cost, state = gaps @ weights if sizes.all() else np.inf, hash(labels.tobytes())
        if seen[-1:] == [state] and sizes.all():
            return cost, centres, n_steps, True
        best = min(best, (cost, centres), key=lambda candidate: candidate[0])
        if state in seen:
            break
        seen.append(state)
        centres = members @ rows / np.maximum(sizes, 1)[:, None]
        # An emptied cluster starts again from the row that is worst served.
        for empty in np.flatnonzero(sizes == 0):
            centres[empty], gaps[gaps.argmax()] = rows[gaps.argmax()], -np.inf
    return *best, n_steps, False
