"""scikit-learn's random forests, with trees that are grown from rows sorted only once."""

import math
from collections.abc import Callable
from copy import copy
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.ensemble._forest import BaseForest
from sklearn.tree._tree import NODE_DTYPE, TREE_LEAF, TREE_UNDEFINED, Tree
from sklearn.utils import _safe_indexing, check_random_state, check_X_y, column_or_1d
from sklearn.utils.class_weight import compute_sample_weight

from analysis_lib.distinct import distinct_rows
from analysis_lib.models.growing import draw_bag, grow
from analysis_lib.parallel import parallel_map
from analysis_lib.progress import step

NO_LIMIT = 10**9
# With any other parameter away from its default, scikit-learn grows the trees.
FAST_PARAMETERS = {
    "n_estimators", "min_samples_leaf", "max_depth", "max_features", "bootstrap", "class_weight", "random_state",
}  # fmt: skip
# Grows one tree, given its seed and its first and last minimum leaf size.
type Grower = Callable[[int, tuple[int, int]], np.ndarray]


class _PresortedForest(BaseForest):
    """Only `fit` is ours. It leaves scikit-learn's own trees in `estimators_`, so everything else is inherited."""

    estimators_: list[Any]

    @step("Growing the forest")
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the trees, as scikit-learn's ``fit`` does."""
        if sample_weight is not None or not self.can_presort(X, y):
            return super().fit(X, y, sample_weight)
        grow_tree, seeds = self.prepare(X, y)
        template, leaf_size = self.estimators_[0], self.leaf_size(self._n_samples)

        def fitted_tree(seed: int) -> Any:
            tree = copy(template)
            tree.random_state = seed
            tree.tree_ = _as_scikit_learn_tree(grow_tree(seed, (leaf_size, leaf_size)), template.tree_)
            return tree

        self.estimators_ = parallel_map(fitted_tree, seeds, local=True)
        return self

    def can_presort(self, X: ArrayLike, y: ArrayLike) -> bool:
        """Whether our grower covers these parameters and data: dense, with no gaps, and at most two classes."""
        defaults = type(self)().get_params()
        changed = {name for name, value in self.get_params().items() if not np.array_equal(value, defaults[name])}
        class_weight = getattr(self, "class_weight", None)
        if changed - FAST_PARAMETERS or class_weight == "balanced_subsample" or (class_weight and not self.bootstrap):
            return False
        try:
            _, target = check_X_y(X, y, dtype=np.float32, multi_output=True, y_numeric=not is_classifier(self))
        except ValueError, TypeError:
            return False
        has_one_target = target.size == len(target)
        return has_one_target and (not is_classifier(self) or len(np.unique(target)) == 2)

    def leaf_size(self, n_rows: int) -> int:
        """`min_samples_leaf` as a count. A float is a share of the rows."""
        size = self.min_samples_leaf
        return int(size) if isinstance(size, Integral) else math.ceil(size * n_rows)

    def prepare(self, X: ArrayLike, y: ArrayLike) -> tuple[Grower, list[int]]:
        """Sort the rows. Returns a function that grows one tree on them, and the seed of each tree."""
        # scikit-learn's own fit, of one tree on two rows, checks the parameters and sets the fitted attributes.
        labels = column_or_1d(y, warn=True)
        two = np.unique(labels, return_index=True)[1][:2]
        small = clone(self).set_params(n_estimators=min(self.n_estimators, 1), random_state=0)
        BaseForest.fit(small, _safe_indexing(X if hasattr(X, "iloc") else np.asarray(X), two), labels[two])
        self.__dict__.update({name: value for name, value in vars(small).items() if "_" in (name[0], name[-1])})
        self._n_samples = self._n_samples_bootstrap = len(labels)

        # On a target of 0 and 1, Gini impurity and squared error choose the same splits.
        target = np.array(labels == self.classes_[1] if is_classifier(self) else labels, float)
        cumulative, self._sample_weight = np.empty(0), None
        if getattr(self, "class_weight", None):
            self._sample_weight = compute_sample_weight(self.class_weight, labels)
            cumulative = self._sample_weight.cumsum() / self._sample_weight.cumsum()[-1]
        rows, position = distinct_rows(np.asarray(X, np.float32))
        columns = np.ascontiguousarray(rows.T)
        presorted = np.argsort(columns, axis=1, kind="stable").astype(np.uint32)
        max_depth, max_features = self.max_depth or NO_LIMIT, self.estimators_[0].max_features_

        def grow_tree(seed: int, leaf_sizes: tuple[int, int]) -> np.ndarray:
            bag = draw_bag(position, target, cumulative, self.bootstrap, seed)
            return grow(columns, presorted, bag, leaf_sizes, max_depth, max_features, seed)

        random = check_random_state(self.random_state)
        return grow_tree, [random.randint(np.iinfo(np.int32).max) for _ in range(self.n_estimators)]


def _as_scikit_learn_tree(grown: np.ndarray, like: Tree) -> Tree:
    """The tree in the form in which scikit-learn pickles its own, which is the only way to hand one over."""
    feature, threshold, left, mean, weight, _, count, squares, depth = grown.T
    is_split, nodes = left > 0, np.zeros(len(grown), NODE_DTYPE)
    nodes["left_child"] = np.where(is_split, left, TREE_LEAF)
    nodes["right_child"] = np.where(is_split, left + 1, TREE_LEAF)
    nodes["feature"] = np.where(is_split, feature, TREE_UNDEFINED)
    nodes["threshold"] = np.where(is_split, threshold, TREE_UNDEFINED)
    nodes["n_node_samples"], nodes["weighted_n_node_samples"] = count, weight
    nodes["missing_go_to_left"] = count[nodes["left_child"]] > count[nodes["right_child"]]
    # Gini impurity is twice the variance of a target of 0 and 1.
    nodes["impurity"] = like.max_n_classes * (squares / weight - mean**2)
    values = np.column_stack([1 - mean, mean])[:, None, -like.max_n_classes :]
    tree = Tree(*like.__reduce__()[1])
    tree.__setstate__(
        {"max_depth": int(depth.max()), "node_count": len(nodes), "nodes": nodes, "values": values.copy()}
    )
    return tree


class Forest(_PresortedForest, RandomForestRegressor):
    """A ``RandomForestRegressor`` that fits several times as fast. Its parameters and attributes are scikit-learn's.

    With every feature on offer it grows the same trees, except where two splits tie. With fewer, it
    draws them as often, but from other random numbers. ``Forest(1, bootstrap=False)`` is a decision tree.

    The fast path covers `n_estimators`, `min_samples_leaf`, `max_depth`, `max_features`, `bootstrap` and
    `random_state`. With any other parameter, or with gaps in the data, scikit-learn grows the trees.

    Examples
    --------
    >>> Forest(1, bootstrap=False).fit([[1], [2], [9]], [10, 20, 90]).predict([[8]])
    array([90.])
    """


class ForestClassifier(_PresortedForest, RandomForestClassifier):
    """A ``RandomForestClassifier`` that fits several times as fast. Its parameters and attributes are scikit-learn's.

    The fast path is that of `Forest`, for two classes, and also covers `class_weight`.

    Examples
    --------
    >>> ForestClassifier(random_state=0).fit([[1], [2], [8], [9]], [0, 0, 1, 1]).predict([[0], [10]])
    array([0, 1])
    """
