"""Exact SHAP values of a fitted `ForestClassifier`, for many rows at once.

A leaf's part in a Shapley value is an integral over t from 0 to 1. Each feature on its path gives a factor
``(1 - t) * share + t * follows``: the share of training rows that pass its splits, and whether the explained row does.
The product is a polynomial, so a few Gauss-Legendre points give the integral exactly. Rows differ only in `follows`,
so one walk of the tree serves a whole block of them.
"""

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from analysis_lib.compiling import compiled
from analysis_lib.distinct import distinct_rows
from analysis_lib.models.forest_classifier import ForestClassifier
from analysis_lib.models.growing import FEATURE, LEFT, THRESHOLD, VALUE, WEIGHT
from analysis_lib.parallel import parallel_map

BLOCK_ROWS = 128


def forest_shap(forest: ForestClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """What ``shap.TreeExplainer`` gives for the second class."""
    trees = forest.forest_.trees_
    rows, position = distinct_rows(X.to_numpy(np.float32))
    depth = max(map(_depth, trees))
    points, weights = np.polynomial.legendre.leggauss(max(1, (min(depth, X.shape[1]) + 1) // 2))

    def explain(block: slice) -> np.ndarray:
        columns = np.ascontiguousarray(rows[block].T)
        values = np.zeros(columns.shape)
        for tree in trees:
            _add_values(tree, depth, columns, (points + 1) / 2, weights / 2, values)
        return values.T / len(trees)

    values = np.vstack(parallel_map(explain, gen_batches(len(rows), BLOCK_ROWS), local=True))
    return pd.DataFrame(values[position], X.index, X.columns)


def _depth(tree: np.ndarray) -> int:
    left, depth = tree[:1, LEFT].astype(int), 0
    while len(left := left[left > 0]):
        left, depth = tree[np.r_[left, left + 1], LEFT].astype(int), depth + 1
    return depth


@compiled(fastmath=True)
def _add_values(
    tree: np.ndarray, depth: int, columns: np.ndarray, points: np.ndarray, weights: np.ndarray, values: np.ndarray
) -> None:
    n_rows, n_points = columns.shape[1], len(points)
    # For each level of the path: the factors' product, and its sum over the leaves below, by point and row.
    product, below = np.ones((depth + 1, n_points, n_rows)), np.zeros((depth + 1, n_points, n_rows))
    # The state of the feature that was split to reach each level, and the level of its split before that, or 0.
    follows, share, earlier = np.ones((depth + 1, n_rows)), np.ones(depth + 1), np.zeros(depth + 1, np.int64)
    latest, path, level, is_entering = np.zeros(len(columns), np.int64), np.zeros(depth + 1, np.int64), 1, True
    path[min(1, depth)] = tree[0, LEFT]
    while level and tree[0, LEFT]:
        node, parent = path[level], path[level - 1]
        feature, is_left = int(tree[parent, FEATURE]), node == tree[parent, LEFT]
        if is_entering:
            earlier[level], latest[feature] = latest[feature], level
            share[level] = share[earlier[level]] * tree[node, WEIGHT] / tree[parent, WEIGHT]
        now, before, z, z_before = follows[level], follows[earlier[level]], share[level], share[earlier[level]]
        if is_entering:
            threshold, leaf_value = tree[parent, THRESHOLD], 0.0 if tree[node, LEFT] else tree[node, VALUE]
            for row in range(n_rows):
                now[row] = before[row] * ((columns[feature, row] <= threshold) == is_left)
            for i, t in enumerate(points):
                # The new factor over the old one, for a row that left the path earlier, leaves it here, or follows it.
                old = z_before * (1 - t) + t
                gone, leaving, staying = z / z_before, z * (1 - t) / old, (z * (1 - t) + t) / old
                for row in range(n_rows):
                    change = gone + before[row] * (leaving - gone) + now[row] * (staying - leaving)
                    product[level, i, row] = product[level - 1, i, row] * change
                    below[level, i, row] = product[level, i, row] * leaf_value
            if tree[node, LEFT]:
                path[level + 1], level = tree[node, LEFT], level + 1
                continue
        for i, t in enumerate(points):
            # The leaves below owe the feature (follows - share) over its factor, less what its earlier split booked.
            gain = weights[i] * ((1 - z) / (z * (1 - t) + t) + 1 / (1 - t))
            booked = weights[i] * ((1 - z_before) / (z_before * (1 - t) + t) + 1 / (1 - t))
            for row in range(n_rows):
                values[feature, row] += below[level, i, row] * (now[row] * gain - before[row] * booked)
                below[level - 1, i, row] += below[level, i, row]
        latest[feature], is_entering = earlier[level], is_left
        path[level], level = node + 1, level - (not is_left)
