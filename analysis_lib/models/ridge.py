"""Ridge regression with its penalty chosen by inner cross-validation."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import KFold
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.distinct import distinct_rows


class FoldedRidge(RegressorMixin, BaseEstimator):
    """``GridSearchCV(Ridge(), {"alpha": alphas}, cv=n_folds)`` by mean squared error.

    One decomposition per fold serves every alpha. Alpha 0 gives the least-norm solution, which
    one-hot columns need.
    """

    def __init__(self, alphas: Sequence[float] = (0, 0.1, 1, 5, 10, 100, 1000), n_folds: int = 10) -> None:
        self.alphas = alphas
        self.n_folds = n_folds

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        rows, position = distinct_rows(table)
        errors = []
        for train, test in KFold(min(self.n_folds, len(target))).split(target):
            slopes, intercepts = self._solve(rows, position[train], target[train])
            predicted = (rows @ slopes + intercepts)[position[test]]
            errors.append(np.mean((predicted - target[test, None]) ** 2, axis=0))
        best = int(np.argmin(np.mean(errors, axis=0)))
        slopes, intercepts = self._solve(rows, position, target)
        self.alpha_, self.coef_, self.intercept_ = (self.alphas[best], slopes[:, best], intercepts[best])
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_

    def _solve(self, rows: np.ndarray, position: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts = np.bincount(position, minlength=len(rows))
        centre = counts @ rows / len(y)
        centred = rows - centre
        spectrum, axes = np.linalg.eigh((centred.T * counts) @ centred)
        kept = spectrum > 1e-10 * max(spectrum[-1], 1e-300)
        along = axes[:, kept].T @ centred.T @ np.bincount(position, y - y.mean(), len(rows))
        slopes = axes[:, kept] @ (along[:, None] / (spectrum[kept, None] + np.asarray(self.alphas)))
        return slopes, y.mean() - centre @ slopes
