"""How far the network's test R² moves with the seed, ours beside plain Keras: python -m benchmarks.seeds"""

import sys

import joblib
import keras
import numpy as np
from sklearn.metrics import r2_score
from sklearn.utils import shuffle

from analysis_lib.models.mlp import KerasMLP
from benchmarks import rows
from benchmarks.measure import record
from benchmarks.plain import victoria as plain

SEEDS = range(6)
# Keras validates on the last rows, and ours on random ones. Shuffling removes that difference.
SHUFFLED = "Plain Keras, rows shuffled"


def r_squared(side: str, seed: int, split: tuple[np.ndarray, ...]) -> float:
    X, y, X_test, y_test = split
    keras.utils.set_random_seed(seed)
    if side == SHUFFLED:
        X, y = shuffle(X, y, random_state=seed)
    model = KerasMLP(random_state=seed) if side == "Ours" else plain.mlp()
    return r2_score(y_test, model.fit(X, y).predict(X_test))


def spread(side: str) -> dict[str, str]:
    split = plain.encode(*plain.split(plain.without_outliers(rows.sydney())))
    scores = joblib.Parallel(-1)(joblib.delayed(r_squared)(side, seed, split) for seed in SEEDS)
    return {
        "Network": side,
        "Lowest": f"{min(scores):.3f}",
        "Mean": f"{np.mean(scores):.3f}",
        "Highest": f"{max(scores):.3f}",
    }


if __name__ == "__main__":
    record("seeds", map(spread, sys.argv[1:] or ["Plain Keras", SHUFFLED, "Ours"]))
