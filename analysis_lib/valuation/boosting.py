"""The one way in which LightGBM is called."""

import lightgbm
import numpy as np

from analysis_lib.parallel import threads


def boost(X: np.ndarray, y: np.ndarray, seed: int, rounds: int, **settings: object) -> lightgbm.Booster:
    """LightGBM, silent and with the same result on any number of threads."""
    fixed = {"verbose": -1, "deterministic": True, "force_col_wise": True, "feature_pre_filter": False}
    parameters = {**fixed, "seed": seed, "num_threads": threads(), **settings}
    return lightgbm.train(parameters, lightgbm.Dataset(X, y, params=parameters), rounds)


def boosted(trees: lightgbm.Booster, X: np.ndarray) -> np.ndarray:
    """The trees' predictions. For a few rows, starting threads takes longer than the work."""
    return np.asarray(trees.predict(X, num_threads=threads() if len(X) > 100 else 1))
