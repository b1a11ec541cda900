"""Validation curves, which are quick for the leaf size and the depth of a `Forest`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import validation_curve

from analysis_lib.distinct import distinct_rows
from analysis_lib.models.forest import Forest
from analysis_lib.models.growing import add_by_depth, add_by_leaf_size
from analysis_lib.models.validation import Fold, rmse
from analysis_lib.parallel import parallel_map

# A fixed number, so that the sums do not depend on the cores.
N_TASKS = 8


def sweep(
    model: BaseEstimator, X: pd.DataFrame, y: pd.Series, *, split: Fold, **parameter: Iterable[Any]
) -> pd.DataFrame:
    """The training and validation RMSE of a regressor at each value of one parameter.

    This is scikit-learn's ``validation_curve``, as a table. For the `min_samples_leaf` or `max_depth` of a `Forest`
    it is much faster, because each tree is grown once for all the values.

    Parameters
    ----------
    model : regressor
    X, y
        The features and the target.
    split : (train, validation)
        Positions of rows.
    **parameter
        One parameter's name, with the values to try.

    Returns
    -------
    DataFrame
        A row for each value.

    Examples
    --------
    >>> X = pd.DataFrame({"area": [1, 2, 8, 9, 9]})
    >>> curve = sweep(Forest(1, bootstrap=False), X, X["area"], split=([0, 1, 2, 3], [4]), max_depth=[1, 2])
    >>> curve["validation"].to_dict()
    {1: 0.5, 2: 0.0}
    """
    ((name, tried),) = parameter.items()
    values = list(tried)
    are_counts = all(isinstance(value, int) and 1 <= value <= 1_000 for value in values)
    if name in ("min_samples_leaf", "max_depth") and are_counts and type(model) is Forest and model.can_presort(X, y):
        errors = _forest_errors(clone(model), np.asarray(X, np.float32), np.asarray(y), split, name, values)
    else:
        settings = {"param_name": name, "param_range": values, "scoring": "neg_root_mean_squared_error"}
        errors = -np.hstack(validation_curve(model, X, y, cv=[split], error_score="raise", **settings))
    return pd.DataFrame(errors, pd.Index(values, name=name, tupleize_cols=False), ["training", "validation"])


def _forest_errors(forest: Forest, X: np.ndarray, y: np.ndarray, split: Fold, name: str, values: list[int]) -> Any:
    train, largest = split[0], max(values)
    add_predictions: Callable[..., None] = add_by_leaf_size
    leaf_sizes = 1, largest
    if name == "max_depth":
        # A shallow tree is the top of a deep one.
        forest.max_depth, add_predictions = largest, add_by_depth
        leaf_sizes = forest.leaf_size(len(train)), forest.leaf_size(len(train))
    grow_tree, seeds = forest.prepare(X[train], y[train])
    rows, position = distinct_rows(X)

    def summed_predictions(own_seeds: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(rows), largest))
        for seed in own_seeds:
            add_predictions(grow_tree(int(seed), leaf_sizes), rows, sums)
        return sums

    sums = sum(parallel_map(summed_predictions, np.array_split(seeds, min(len(seeds), N_TASKS))))
    predictions = np.transpose(sums) / len(seeds)
    return [[rmse(y[part], predictions[value - 1, position[part]]) for part in split] for value in values]
