"""Cutting a map into small cells, and merging neighbouring cells that are alike."""

import heapq

import numpy as np
import pandas as pd
from scipy.spatial import Delaunay, KDTree

from analysis_lib.distinct import distinct_rows
from analysis_lib.listings.repeats import linked_by_pairs
from analysis_lib.sampling import evenly

# A few steps of k-means on a sample round the cells off, and leave them small where points are dense.
SETTLING_STEPS, SETTLING_POINTS = 5, 50_000
# A border is a gap, such as a strait, if it is this much longer than its cells are wide, and this share of the map.
GAP_WIDTHS, GAP_SHARE = 3, 1 / 30
LEAST_ISLAND = 0.01


def cell_centres(points: np.ndarray, n_cells: int, seed: int) -> np.ndarray:
    """The centres of up to `n_cells` cells, none empty. Unlike k-means' own, they are small where points are dense."""
    points = np.random.default_rng(seed).permutation(points)[evenly(len(points), SETTLING_POINTS)]
    centres = distinct_rows(points)[0][:n_cells]
    for _ in range(SETTLING_STEPS):
        centres = pd.DataFrame(points).groupby(KDTree(centres).query(points)[1]).mean().to_numpy()
    return centres[np.unique(KDTree(centres).query(points)[1])]


def borders(centres: np.ndarray) -> np.ndarray:
    """The pairs of cells that face each other: no third centre is nearer to the point between them."""
    # Three far corners give a triangulation to any points, even two, or a row of them.
    corners = centres.mean(axis=0) + (1 + 10 * np.ptp(centres)) * np.array([[0, 2], [-2, -1], [2, -1]])
    triangles = Delaunay(np.vstack([centres, corners]), qhull_options="QJ").simplices
    pairs = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    pairs = pairs[pairs[:, 1] < len(centres)]
    return pairs[KDTree(centres).query(centres[pairs].mean(axis=1))[0] >= 0.4999 * _lengths(centres, pairs)]


def _lengths(centres: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return np.hypot(*np.ptp(centres[pairs], axis=1).T)


def gaps(centres: np.ndarray, pairs: np.ndarray, cell: np.ndarray, distance: np.ndarray) -> np.ndarray:
    """Which borders cross empty ground between two parts of the map that each hold 1% of the points.

    Each point has its `cell`, and its `distance` from that cell's centre.
    """
    sizes = np.bincount(cell, minlength=len(centres))
    widths = np.bincount(cell, distance, len(centres)) / sizes
    least = np.maximum(GAP_WIDTHS * widths[pairs].sum(axis=1), GAP_SHARE * np.ptp(centres, axis=0).max())
    is_long = _lengths(centres, pairs) > least
    part = linked_by_pairs(pairs[~is_long], len(centres))
    return is_long & (np.bincount(part, sizes)[part][pairs] >= LEAST_ISLAND * len(cell)).all(axis=1)


def merge_neighbours(values: np.ndarray, weights: np.ndarray, pairs: np.ndarray, is_gap: np.ndarray) -> np.ndarray:
    """Ward's merging of weighted cells across the borders in `pairs`, gaps last. Row k - 1 labels k areas.

    scikit-learn's own takes no weights.

    >>> merge_neighbours(np.array([[1.0], [9], [2]]), np.ones(3), np.array([[0, 1], [1, 2]]), np.zeros(2, bool))[1]
    array([0, 3, 3])
    """
    means, sizes = list(values), list(weights)
    beside: list[dict[int, bool]] = [{} for _ in means]
    queue: list[tuple[bool, float, int, int]] = []

    def border(a: int, b: int, crosses_gap: bool) -> None:
        beside[a][b] = beside[b][a] = crosses_gap
        step = means[a] - means[b]
        heapq.heappush(queue, (crosses_gap, step @ step * sizes[a] * sizes[b] / (sizes[a] + sizes[b]), a, b))

    for (a, b), crosses_gap in zip(pairs.tolist(), is_gap.tolist(), strict=True):
        border(a, b, crosses_gap)
    labelings, merged = [np.arange(len(means))], set()
    while queue:
        *_, a, b = heapq.heappop(queue)
        if a in merged or b in merged:
            continue
        merged |= {a, b}
        sizes.append(sizes[a] + sizes[b])
        means.append((sizes[a] * means[a] + sizes[b] * means[b]) / sizes[-1])
        beside.append({})
        for other in (beside[a].keys() | beside[b].keys()) - merged:
            border(len(means) - 1, other, beside[a].get(other, True) and beside[b].get(other, True))
        labelings.append(np.where(np.isin(labelings[-1], [a, b]), len(means) - 1, labelings[-1]))
    return np.array(labelings[::-1])
