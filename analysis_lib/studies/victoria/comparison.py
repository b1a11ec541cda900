"""Victoria's sweeps, and its comparison of models on shared rows."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.utils.metadata_routing import get_routing_for_object

from analysis_lib.distinct import distinct_rows
from analysis_lib.models.forest import Forest
from analysis_lib.models.validation import Fold, r_squared, rmse
from analysis_lib.parallel import parallel_map
from analysis_lib.studies.victoria.encoding import StudyEncoder

type Models = Mapping[str, BaseEstimator]


class Split(NamedTuple):
    """Encoded rows to fit on, encoded rows to score, and the home of each row to fit on."""

    X: np.ndarray
    y: np.ndarray
    X_held: np.ndarray
    y_held: np.ndarray
    groups: np.ndarray

    def fit(self, model: BaseEstimator) -> BaseEstimator:
        """A fitted copy of `model`. One that splits its rows again is told which are the same home."""
        with config_context(enable_metadata_routing=True):
            wants_groups = get_routing_for_object(model).consumes("fit", ["groups"])
            return clone(model).fit(self.X, self.y, **({"groups": self.groups} if wants_groups else {}))


def encode_split(encoder: StudyEncoder, train: pd.DataFrame, held: pd.DataFrame, groups: pd.Series) -> Split:
    """Encode both parts with an encoder that is fitted on `train` alone."""
    fitted = clone(encoder).fit(train, train["price"])
    parts = ((fitted.transform(rows), rows["price"].to_numpy()) for rows in (train, held))
    (X, y), (X_held, y_held) = parts
    return Split(X, y, X_held, y_held, groups[train.index].to_numpy())


def _curve(split: Split, name: str, values: Sequence[Any], predict: Any) -> pd.DataFrame:
    """Training and validation RMSE, given `predict(rows)` with one row of predictions per value."""
    rows, position = distinct_rows(np.vstack([split.X, split.X_held]))
    fit, held = np.split(position, [len(split.y)])
    errors = [(rmse(split.y, own[fit]), rmse(split.y_held, own[held])) for own in predict(rows)]
    return pd.DataFrame(errors, pd.Index(values, name=name, tupleize_cols=False), ["training", "validation"])


def tune_trees(model: Forest, split: Split, max_leaf: int, max_depth: int) -> tuple[Forest, dict[str, pd.DataFrame]]:
    """Choose the leaf size, then the depth. Returns the tuned, unfitted model and both curves."""
    sizes, depths = range(1, max_leaf + 1), range(1, max_depth + 1)
    by_leaf = _curve(
        split, "minimum leaf size", sizes, lambda rows: model.predict_by_leaf_size(split.X, split.y, rows, max_leaf)
    )
    deep = clone(model).set_params(min_samples_leaf=int(by_leaf["validation"].idxmin())).fit(split.X, split.y)
    by_depth = _curve(split, "maximum depth", depths, lambda rows: deep.predict_by_depth(rows, depths))
    return clone(deep).set_params(max_depth=int(by_depth["validation"].idxmin())), {
        "Any depth": by_leaf,
        "At the chosen leaf size": by_depth,
    }


def tune(
    model: BaseEstimator, split: Split, parameter: str, values: Sequence[Any]
) -> tuple[BaseEstimator, pd.DataFrame]:
    """Choose one parameter of any regressor. Returns the tuned, unfitted model and the curve."""

    def predict(rows: np.ndarray) -> list[np.ndarray]:
        candidates = [clone(model).set_params(**{parameter: value}) for value in values]
        return parallel_map(lambda one: split.fit(one).predict(rows), candidates)

    curve = _curve(split, parameter, values, predict)
    return clone(model).set_params(**{parameter: values[curve["validation"].argmin()]}), curve


def score_models(models: Models, split: Split) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fit each model and score the held-out rows. Returns the scores and the predictions."""
    (n, n_features), scores, predictions = split.X_held.shape, {}, {}
    for name, model in models.items():
        start = time.perf_counter()
        fitted = split.fit(model)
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
    models: Models, encoder: StudyEncoder, rows: pd.DataFrame, groups: pd.Series, folds: Sequence[Fold]
) -> pd.DataFrame:
    """Every model's scores on the same folds, with the encoder fitted inside each."""
    rows = rows[[*encoder.features, "price"]]

    def score(fold: Fold) -> pd.DataFrame:
        return score_models(models, encode_split(encoder, rows.iloc[fold[0]], rows.iloc[fold[1]], groups))[0]

    by_fold = parallel_map(score, folds)
    return pd.concat(by_fold, keys=range(1, len(folds) + 1), names=["fold"]).drop(columns="seconds")


def predict_with_features(
    model: BaseEstimator,
    encoder: StudyEncoder,
    feature_sets: Mapping[str, Sequence[str]],
    train: pd.DataFrame,
    test: pd.DataFrame,
    groups: pd.Series,
) -> pd.DataFrame:
    """One model's predictions for `test`, given each set of features."""
    results = [
        score_models({name: model}, encode_split(clone(encoder).set_params(features=features), train, test, groups))
        for name, features in feature_sets.items()
    ]
    return pd.concat([predictions for _, predictions in results], axis=1).set_axis(test.index)
