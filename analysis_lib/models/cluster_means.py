"""The Victoria study's k-means regressor."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.models.kmeans import OrderedKMeans


class ClusterMeans(RegressorMixin, BaseEstimator):
    """Cluster the features, and predict the mean target of the nearest cluster.

    Parameters
    ----------
    n_clusters, random_state
        As in scikit-learn's ``KMeans``, from one start.

    Examples
    --------
    >>> ClusterMeans(2, random_state=0).fit([[0], [1], [10]], [2, 4, 50]).predict([[0.2], [9]])
    array([ 3., 50.])
    """

    def __init__(self, n_clusters: int = 8, random_state: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.kmeans_ = OrderedKMeans(self.n_clusters, n_init=1, random_state=self.random_state).fit(rows)
        sizes = np.bincount(self.kmeans_.labels_, minlength=self.n_clusters)
        totals = np.bincount(self.kmeans_.labels_, target, self.n_clusters)
        self.means_ = np.where(sizes > 0, totals / np.maximum(sizes, 1), target.mean())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.means_[self.kmeans_.predict(validate_data(self, X, dtype=np.float64, reset=False))]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
