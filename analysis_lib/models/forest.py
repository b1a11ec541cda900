"""A random forest, or a single tree, that sweeps leaf size and depth quickly."""

import math
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis_lib.distinct import distinct_rows
from analysis_lib.models.growing import add_by_leaf_size, add_predictions, draw_bag, grow
from analysis_lib.parallel import parallel_map
from analysis_lib.progress import step

NO_LIMIT = 10**9
BLOCK_ROWS = 10_000
# A fixed number, so that the sums do not depend on the cores.
SWEEP_TASKS = 8


class Forest(RegressorMixin, BaseEstimator):
    """scikit-learn's ``RandomForestRegressor``, with its parameters and its bootstrap samples.

    With every feature on offer it grows the same trees, except where two splits tie. With fewer, it
    draws them as often, but from other random numbers.

    Parameters
    ----------
    n_estimators, min_samples_leaf, max_depth, max_features, bootstrap, random_state
        As in scikit-learn. ``Forest(1, bootstrap=False)`` is a decision tree.

    Examples
    --------
    >>> Forest(1, bootstrap=False).fit([[1], [2], [9]], [10, 20, 90]).predict([[8]])
    array([90.])
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        min_samples_leaf: float = 1,
        max_depth: int | None = None,
        max_features: float | str | None = 1.0,
        bootstrap: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.random_state = random_state

    @step("Growing the forest")
    def fit(self, X: ArrayLike, y: ArrayLike, chances: np.ndarray | None = None) -> Self:
        """Grow the trees. `chances` add up to 1, and are each row's chance in a draw of the bootstrap."""
        X, y = validate_data(self, X, y, dtype=np.float32, y_numeric=True)
        grower, seeds = self._bagging(np.asarray(X), np.asarray(y), chances)
        leaf = self.min_samples_leaf
        leaf = int(leaf) if isinstance(leaf, Integral) else math.ceil(leaf * len(np.asarray(y)))
        self.trees_ = parallel_map(lambda seed: grower(seed, (leaf, leaf)), seeds, local=True)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.predict_by_depth(X, [NO_LIMIT])[0]

    def predict_by_depth(self, X: ArrayLike, depths: Sequence[int]) -> np.ndarray:
        """Predictions with the trees cut off at each of the ascending `depths`, one row each."""
        check_is_fitted(self)
        rows, position = distinct_rows(validate_data(self, X, dtype=np.float32, reset=False))

        def predict(block: slice) -> np.ndarray:
            sums = np.zeros((len(rows[block]), len(depths)))
            for tree in self.trees_:
                add_predictions(tree, rows[block], np.asarray(depths), sums)
            return sums / len(self.trees_)

        return np.vstack(parallel_map(predict, gen_batches(len(rows), BLOCK_ROWS), local=True))[position].T

    def predict_by_leaf_size(self, X: np.ndarray, y: np.ndarray, new: np.ndarray, largest: int) -> np.ndarray:
        """Fit on X and y at each leaf size from 1 to `largest`, and predict `new`: one row for each size."""
        grower, seeds = self._bagging(X.astype(np.float32), y)
        rows = np.ascontiguousarray(new, np.float32)

        def predict(own_seeds: np.ndarray) -> np.ndarray:
            sums = np.zeros((len(rows), largest))
            for seed in own_seeds:
                add_by_leaf_size(grower(int(seed), (1, largest)), rows, sums)
            return sums

        shares = np.array_split(seeds, min(len(seeds), SWEEP_TASKS))
        return np.transpose(sum(parallel_map(predict, shares))) / len(seeds)

    def _bagging(
        self, X: np.ndarray, y: np.ndarray, chances: np.ndarray | None = None
    ) -> tuple[Callable[[int, tuple[int, int]], np.ndarray], list[int]]:
        """A function that grows a tree, given its seed and its first and last leaf size; and each tree's seed."""
        # scikit-learn's own forest, on one row, checks the arguments and works out max_features.
        settings = self.get_params() | {"n_estimators": min(self.n_estimators, 1), "random_state": 0}
        one_node = RandomForestRegressor(**settings).fit(X[:1], y[:1]).estimators_[0]
        rows, position = distinct_rows(X)
        columns = np.ascontiguousarray(rows.T)
        presorted = np.argsort(columns, axis=1, kind="stable").astype(np.uint32)
        limits = {"max_depth": self.max_depth or NO_LIMIT, "max_features": one_node.max_features_}

        cumulative = np.empty(0) if chances is None else chances.cumsum() / chances.cumsum()[-1]
        y = np.array(y, float)

        def grower(seed: int, leaf_sizes: tuple[int, int]) -> np.ndarray:
            bag = draw_bag(position, y, cumulative, self.bootstrap, seed)
            return grow(columns, presorted, bag, leaf_sizes, seed=seed, **limits)

        random = check_random_state(self.random_state)
        return grower, [random.randint(np.iinfo(np.int32).max) for _ in range(self.n_estimators)]
