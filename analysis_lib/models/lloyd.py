"""Euclidean k-means from one start: scikit-learn's steps, without the distances that cannot change a label."""

import numpy as np

from analysis_lib.compiling import compiled


@compiled(fastmath={"reassoc", "contract"})
def lloyd(
    rows: np.ndarray, weights: np.ndarray, centres: np.ndarray, max_iter: int, tolerance: float
) -> tuple[float, np.ndarray, int]:
    """The inertia, the centres and the number of steps. The inertia is infinite if a cluster empties.

    A row is looked at again only once the centres have moved enough to close the gap between its nearest two (Hamerly).
    """
    (n_rows, n_columns), k = rows.shape, len(centres)
    labels, slack, squares = np.full(n_rows, -1), np.zeros(n_rows), np.zeros(k)
    sums, sizes, counts, moves = np.zeros((k, n_columns)), np.zeros(k), np.zeros(k, np.int64), np.zeros(k)
    step, is_last = 0, False
    while True:
        n_changed, furthest, by_column = 0, moves.max(), centres.T.copy()
        for row in range(n_rows):
            own = labels[row]
            slack[row] -= moves[own] + furthest
            if slack[row] > 0:
                continue
            squares[:] = 0
            for column in range(n_columns):
                for centre in range(k):
                    squares[centre] += (rows[row, column] - by_column[column, centre]) ** 2
            best, least, second = 0, np.inf, np.inf
            for centre in range(k):
                second = min(second, max(least, squares[centre]))
                best, least = centre if squares[centre] < least else best, min(least, squares[centre])
            slack[row] = np.sqrt(second) - np.sqrt(least) - 1e-9
            if best != own:
                labels[row], n_changed = best, n_changed + 1
                for cluster, sign in ((best, 1), (own, -1 if own >= 0 else 0)):
                    sizes[cluster] += sign * weights[row]
                    counts[cluster] += sign
                    for column in range(n_columns):
                        sums[cluster, column] += sign * weights[row] * rows[row, column]
        if not counts.all():
            return np.inf, centres, step
        if is_last or not n_changed:
            break
        means = sums / sizes.reshape(-1, 1)
        moves, centres, step = np.sqrt(((means - centres) ** 2).sum(axis=1)), means, step + 1
        is_last = step == max_iter or (moves**2).sum() <= tolerance
    inertia = 0.0
    for row in range(n_rows):
        for column in range(n_columns):
            inertia += weights[row] * (rows[row, column] - centres[labels[row], column]) ** 2
    return inertia, centres, step + (not is_last)
