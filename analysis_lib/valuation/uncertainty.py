"""How wrong a valuation is likely to be."""

from typing import Self

import numpy as np
import pandas as pd
from crepes import ConformalRegressor

from analysis_lib.errors import InputError
from analysis_lib.models.validation import group_folds
from analysis_lib.parallel import threads
from analysis_lib.valuation.boosting import boost


class ErrorScale:
    """Predicts the size of an error in log price from the evidence behind the estimate."""

    def fit_predict(self, evidence: pd.DataFrame, errors: np.ndarray, homes: np.ndarray, seed: int) -> np.ndarray:
        """Learn from held-out errors. Each row's scale comes from a model that did not see it."""
        X, size = evidence.to_numpy(np.float32), np.abs(errors)
        size = size.clip(1e-3, max(1e-3, np.quantile(size, 0.97)))
        settings = {
            "objective": "gamma", "num_leaves": 8, "min_data_in_leaf": 60, "learning_rate": 0.08,
            "feature_fraction": 0.5, "max_bin": 31,
        }  # fmt: skip
        self.models_, scale = [], np.empty(len(X))
        for train, test in group_folds(homes, 3, seed):
            self.models_.append(boost(X[train], size[train], 50, seed, **settings))
            scale[test] = self.models_[-1].predict(X[test], num_threads=threads())
        return scale

    def predict(self, evidence: pd.DataFrame) -> np.ndarray:
        X = evidence.to_numpy(np.float32)
        return np.mean([model.predict(X, num_threads=threads()) for model in self.models_], axis=0)


class Intervals:
    """Conformal intervals on log price, normalised by the predicted size of the error."""

    def fit(self, evidence: pd.DataFrame, errors: np.ndarray, homes: np.ndarray, seed: int) -> Self:
        self.scale_ = ErrorScale()
        scale = self.scale_.fit_predict(evidence, errors, homes, seed)
        self.conformal_, self.n_errors_ = (ConformalRegressor().fit(errors, sigmas=scale), len(errors))
        return self

    def predict(self, evidence: pd.DataFrame, coverage: float) -> np.ndarray:
        most = 1 - 1 / self.n_errors_
        if not 0 < coverage <= most:
            raise InputError(
                f"coverage must be a share above 0 and, with this history, at most {most:.4f}; not {coverage}."
            )
        estimate, scale = evidence["estimate"].to_numpy(float), self.scale_.predict(evidence)
        return self.conformal_.predict_int(estimate, sigmas=scale, confidence=coverage)
