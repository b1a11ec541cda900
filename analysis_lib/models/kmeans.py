"""K-means whose clusters are numbered from largest to smallest, under any distance."""

from collections.abc import Callable
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.distinct import distinct_rows
from analysis_lib.parallel import parallel_map
from analysis_lib.progress import step

# Below this, starting threads takes longer than the fits.
ROWS_FOR_THREADS = 3_000
type Measure = Callable[[np.ndarray, np.ndarray], np.ndarray]
# Of one start: its cost, its centres, its number of steps, and whether it converged.
type Run = tuple[float, np.ndarray, int, bool]


class OrderedKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """scikit-learn's ``KMeans`` with cluster 0 the largest, so that names and colours hold from run to run.

    Parameters
    ----------
    n_clusters : int
        Lowered to the number of distinct rows, if there are fewer.
    distance : callable, optional
        Maps (rows, centres) to a matrix of distances. By default Euclidean.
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

    _parameter_constraints: ClassVar = KMeans._parameter_constraints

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
        self._validate_params()
        # Listings often share all their features, so one weighted row stands for each such group.
        rows, position = distinct_rows(validate_data(self, X, dtype=np.float64))
        weights = np.bincount(position).astype(float)
        self._n_features_out = k = min(self.n_clusters, len(rows))
        random, centred = check_random_state(self.random_state), rows - rows.mean(axis=0)
        starts = [
            kmeans_plusplus(centred, k, sample_weight=weights, random_state=random)[1] for _ in range(self.n_init)
        ]

        # Starts side by side are faster than scikit-learn's threads within one start, and give the same sums each time.
        def run_from(start: np.ndarray) -> Run:
            if self.distance is not None:
                return _iterate(rows, weights, rows[start], self.distance, self.max_iter)
            with config_context(assume_finite=True, skip_parameter_validation=True):
                model = KMeans(k, init=rows[start], max_iter=self.max_iter).fit(rows, sample_weight=weights)
            return model.inertia_, model.cluster_centers_, model.n_iter_, model.n_iter_ < self.max_iter

        runs = parallel_map(run_from, starts, local=True) if len(rows) > ROWS_FOR_THREADS else map(run_from, starts)
        self.inertia_, centres, self.n_iter_, self.converged_ = min(runs, key=lambda run: run[0])
        measure = self.distance or cdist
        sizes = np.bincount(measure(rows, centres).argmin(axis=1), weights, minlength=k)
        self.cluster_centers_ = centres[np.lexsort((*centres.T[::-1], -sizes))]
        self.labels_ = measure(rows, self.cluster_centers_).argmin(axis=1)[position]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Each row's distance from each centre."""
        check_is_fitted(self)
        return (self.distance or cdist)(validate_data(self, X, dtype=np.float64, reset=False), self.cluster_centers_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Each row's nearest centre."""
        return np.asarray(self.transform(X)).argmin(axis=1)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the sum of squared distances to the nearest centres, as in scikit-learn."""
        return -np.sum(np.asarray(self.transform(X)).min(axis=1) ** 2)


def _iterate(rows: np.ndarray, weights: np.ndarray, centres: np.ndarray, distance: Measure, max_iter: int) -> Run:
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
