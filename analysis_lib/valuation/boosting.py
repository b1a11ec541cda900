"""Boosted trees: the one way in which LightGBM is called, and a model of the size of errors."""

import lightgbm
import numpy as np

from analysis_lib.models.validation import group_folds
from analysis_lib.parallel import threads


def boost(X: np.ndarray, y: np.ndarray, seed: int, rounds: int, **settings: object) -> lightgbm.Booster:
    """LightGBM, silent and with the same result on any number of threads."""
    fixed = {"verbose": -1, "deterministic": True, "force_col_wise": True, "feature_pre_filter": False}
    parameters = {**fixed, "seed": seed, "num_threads": threads(), **settings}
    return lightgbm.train(parameters, lightgbm.Dataset(X, y, params=parameters), rounds)


def boosted(trees: lightgbm.Booster, X: np.ndarray) -> np.ndarray:
    """The trees' predictions. For a few rows, starting threads takes longer than the work."""
    return np.asarray(trees.predict(X, num_threads=threads() if len(X) > 100 else 1))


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
