"""How wrong a valuation is likely to be."""

import warnings
from typing import Self

import numpy as np
from scipy.stats import norm

from analysis_lib.errors import InputError
from analysis_lib.models.validation import group_folds
from analysis_lib.valuation.boosting import boost, boosted

# Importing crepes would overrule the warning filters of the whole program.
with warnings.catch_warnings():
    from crepes import ConformalRegressor


class ErrorScale:
    """Predicts the size of an error in log price from features of the estimate."""

    def fit_predict(self, error_features: np.ndarray, errors: np.ndarray, homes: np.ndarray, seed: int) -> np.ndarray:
        """Learn from held-out errors. Each row's scale comes from a model that did not see it."""
        size = np.abs(errors)
        size = size.clip(1e-3, max(1e-3, np.quantile(size, 0.97)))
        settings = {
            "objective": "gamma", "num_leaves": 8, "min_data_in_leaf": 60, "learning_rate": 0.08,
            "feature_fraction": 0.5, "max_bin": 31,
        }  # fmt: skip
        self.models_, scale = [], np.empty(len(size))
        for train, test in group_folds(homes, 3, seed):
            self.models_.append(boost(error_features[train], size[train], seed, 50, **settings))
            scale[test] = boosted(self.models_[-1], error_features[test])
        return scale

    def predict(self, error_features: np.ndarray) -> np.ndarray:
        return np.mean([boosted(model, error_features) for model in self.models_], axis=0)


class Intervals:
    """Conformal intervals on log price, normalised by the predicted size of the error."""

    def fit(
        self, error_features: np.ndarray, errors: np.ndarray, homes: np.ndarray, is_real: np.ndarray, seed: int
    ) -> Self:
        """Learn from held-out listings. Those that are not real are masked copies, from which only the scale learns."""
        self.scale_, self.n_errors_ = ErrorScale(), is_real.sum()
        scale = self.scale_.fit_predict(error_features, errors, homes, seed)
        self.conformal_ = ConformalRegressor().fit(errors[is_real], sigmas=scale[is_real])
        return self

    def half_widths(
        self, error_features: np.ndarray, widening: np.ndarray, extra_error: np.ndarray, coverage: float
    ) -> np.ndarray:
        """`widening` multiplies the usual error, and `extra_error` is the standard deviation of a further one."""
        most = 1 - 1 / self.n_errors_
        if not 0 < coverage <= most:
            raise InputError(
                f"coverage must be a share above 0 and, with this history, at most {most:.4f}; not {coverage}."
            )
        scale = self.scale_.predict(error_features) * widening
        usual = self.conformal_.predict_int(np.zeros(len(scale)), sigmas=scale, confidence=coverage)[:, 1]
        return np.hypot(usual, norm.ppf((1 + coverage) / 2) * extra_error)
