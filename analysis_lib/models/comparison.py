"""Victoria's sweeps, and its comparison of models on shared rows."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from analysis_lib.distinct import distinct_rows
from analysis_lib.models.encoding import StudyEncoder
from analysis_lib.models.forest import Forest
from analysis_lib.models.mlp import KerasMLP
from analysis_lib.models.validation import Estimate, bootstrap, group_folds, r_squared, rmse
from analysis_lib.parallel import parallel_map

Models = Mapping[str, BaseEstimator]


class Split(NamedTuple):
    """Encoded rows to fit on, and encoded rows to score."""

    X: np.ndarray
    y: np.ndarray
    X_held: np.ndarray
    y_held: np.ndarray


def encode_split(encoder: StudyEncoder, train: pd.DataFrame, held: pd.DataFrame) -> Split:
    """Encode both parts with an encoder that is fitted on `train` alone."""
    fitted = clone(encoder).fit(train, train["price"])
    return Split(fitted.transform(train), train["price"].to_numpy(), fitted.transform(held), held["price"].to_numpy())


def _curve(split: Split, name: str, values: Sequence[int], predict: Any) -> pd.DataFrame:
    """Training and validation RMSE, given `predict(rows)` with one row of predictions per value."""
    rows, position = distinct_rows(np.vstack([split.X, split.X_held]))
    fit, held = np.split(position, [len(split.y)])
    errors = [(rmse(split.y, own[fit]), rmse(split.y_held, own[held])) for own in predict(rows)]
    return pd.DataFrame(errors, pd.Index(values, name=name), ["training", "validation"])


def tune_trees(model: Forest, split: Split, max_leaf: int, max_depth: int) -> tuple[Forest, list[pd.DataFrame]]:
    """Choose the leaf size, then the depth. Returns the tuned, unfitted model and both curves."""
    sizes, depths = range(1, max_leaf + 1), range(1, max_depth + 1)
    by_leaf = _curve(
        split, "minimum leaf size", sizes, lambda rows: model.predict_by_leaf_size(split.X, split.y, rows, sizes)
    )
    deep = clone(model).set_params(min_samples_leaf=int(by_leaf["validation"].idxmin())).fit(split.X, split.y)
    by_depth = _curve(split, "maximum depth", depths, lambda rows: deep.predict_by_depth(rows, depths))
    return clone(deep).set_params(max_depth=int(by_depth["validation"].idxmin())), [by_leaf, by_depth]


def tune(
    model: BaseEstimator, split: Split, parameter: str, values: Sequence[int]
) -> tuple[BaseEstimator, pd.DataFrame]:
    """Choose one parameter of any regressor. Returns the tuned, unfitted model and the curve."""

    def predict(rows: np.ndarray) -> list[np.ndarray]:
        candidates = [clone(model).set_params(**{parameter: value}) for value in values]
        return parallel_map(lambda one: one.fit(split.X, split.y).predict(rows), candidates)

    curve = _curve(split, parameter, values, predict)
    return clone(model).set_params(**{parameter: int(curve["validation"].idxmin())}), curve


def loss_curves(
    model: KerasMLP, split: Split, layer_counts: Sequence[int], activations: Sequence[str]
) -> dict[tuple[int, str], pd.DataFrame]:
    """RMSE in currency by epoch, for each depth and then each activation."""
    shapes = [(n, model.activation) for n in layer_counts] + [(model.n_layers, a) for a in activations]
    shapes = list(dict.fromkeys(shapes))

    def history(shape: tuple[int, str]) -> pd.DataFrame:
        fitted = clone(model).set_params(n_layers=shape[0], activation=shape[1]).fit(split.X, split.y)
        epochs = pd.RangeIndex(1, model.epochs + 1, name="epoch")
        return pd.DataFrame(fitted.history_, epochs) ** 0.5 * fitted.range_

    return dict(zip(shapes, parallel_map(history, shapes), strict=True))


def score_models(models: Models, split: Split) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fit each model and score the held-out rows. Returns the scores and the predictions."""
    (n, n_features), scores, predictions = split.X_held.shape, {}, {}
    for name, model in models.items():
        start = time.perf_counter()
        fitted = clone(model).fit(split.X, split.y)
        predictions[name] = fitted.predict(split.X_held)
        r2, error = (r_squared(split.y_held, predictions[name]), rmse(split.y_held, predictions[name]))
        scores[name] = {
            "r2": r2,
            "adjusted_r2": 1 - (1 - r2) * (n - 1) / (n - n_features - 1) if n > n_features + 1 else np.nan,
            "rmse": error,
            "rmse_percent": 100 * error / (np.ptp(split.y_held) or np.nan),
            "seconds": time.perf_counter() - start,
            "alpha": getattr(fitted, "alpha_", np.nan),
        }
    return pd.DataFrame(scores).T.rename_axis("model"), pd.DataFrame(predictions)


def score_folds(
    models: Models, encoder: StudyEncoder, rows: pd.DataFrame, homes: pd.Series, n_folds: int, seed: int
) -> pd.DataFrame:
    """Every model's scores on the same folds, with the encoder fitted inside each."""
    rows = rows[[*encoder.features, "price"]]

    def score(fold: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
        return score_models(models, encode_split(encoder, rows.iloc[fold[0]], rows.iloc[fold[1]]))[0]

    by_fold = parallel_map(score, group_folds(homes[rows.index], n_folds, seed))
    return pd.concat(by_fold, keys=range(1, n_folds + 1), names=["fold"]).drop(columns="seconds")


def score_features(
    model: BaseEstimator,
    encoder: StudyEncoder,
    feature_sets: Mapping[str, Sequence[str]],
    train: pd.DataFrame,
    test: pd.DataFrame,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`score_models` for one model given each set of features."""
    results = [
        score_models({name: model}, encode_split(clone(encoder).set_params(features=features), train, test))
        for name, features in feature_sets.items()
    ]
    scores, predictions = zip(*results, strict=True)
    return pd.concat(scores), pd.concat(predictions, axis=1)


def r2_gain(actual: pd.Series, ours: pd.Series, other: pd.Series, homes: pd.Series, seed: int) -> Estimate:
    """How much more R² one set of predictions has than another, with a paired bootstrap interval."""
    y, a, b = actual.to_numpy(), np.asarray(ours), np.asarray(other)
    return bootstrap(lambda i: r_squared(y[i], a[i]) - r_squared(y[i], b[i]), homes[actual.index], seed)[0]
