"""Growing one regression tree on presorted rows.

It picks the splits that scikit-learn picks. It exists for three things that scikit-learn cannot
do: sort once for a whole forest, let one row stand for many equal listings while the leaf size
still counts listings, and grow the trees of many leaf sizes as one, for as long as they agree.
"""

import numpy as np

from analysis_lib.compiling import compiled

# A tree is an array with one row per node. A split's right child follows its left child.
# The split holds for leaf sizes up to LARGEST. Larger ones go on at the node after its right child.
FEATURE, THRESHOLD, LEFT, VALUE, WEIGHT, LARGEST, COUNT, SQUARES, DEPTH = range(9)
# Of a node's rows: their listings, their weight and their weighted target.
type Sums = tuple[float, float, float]


@compiled()
def draw_bag(position: np.ndarray, y: np.ndarray, cumulative: np.ndarray, bootstrap: bool, seed: int) -> np.ndarray:
    """The `bag` for `grow`, from scikit-learn's bootstrap sample. `cumulative` chances are empty if all are equal."""
    np.random.seed(seed)
    draws = np.full(len(y), 0.0 if bootstrap else 1.0)
    if bootstrap and len(cumulative):
        for row in np.searchsorted(cumulative, np.random.random(len(y)), "right"):
            draws[row] += 1
    elif bootstrap:
        for row in np.random.randint(0, len(y), len(y)):
            draws[row] += 1
    bag = np.zeros((position.max() + 1, 4))
    for row, distinct in enumerate(position):
        bag[distinct, 0] += draws[row] > 0
        bag[distinct, 1] += draws[row]
        bag[distinct, 2] += draws[row] * y[row]
        bag[distinct, 3] += draws[row] * y[row] ** 2
    return bag


@compiled(error_model="numpy")
def grow(
    columns: np.ndarray,
    presorted: np.ndarray,
    bag: np.ndarray,
    leaf_sizes: tuple[int, int],
    max_depth: int,
    max_features: int,
    seed: int,
) -> np.ndarray:
    """`bag` holds, for each distinct row, its listings, their weight, and their weighted target and its square.

    `leaf_sizes` are the first and the last minimum leaf size. For an ordinary tree they are equal.
    """
    np.random.seed(seed)
    n_features, n_rows = len(columns), int(np.count_nonzero(bag[:, 0]))
    # A node's rows lie side by side in every feature's order. Unsigned indices spare numba a test for negative ones.
    order = np.empty((n_features, n_rows + 1), np.uint32)
    for feature in range(n_features):
        n_kept = 0
        for row in presorted[feature]:
            order[feature, n_kept] = row
            n_kept += bag[row, 0] > 0
    tree = np.empty((2 * n_rows + 2, 9))
    tree[0, SQUARES] = bag[:, 3].sum()
    # Per depth, the features that still vary. The others need no scanning or moving.
    varies = np.ones((min(max_depth, n_rows) + 2, n_features), np.bool_)
    goes_left, spare = np.zeros(len(bag), np.uint8), np.empty(n_rows, np.uint32)
    draws, n_nodes = np.arange(n_features), 1
    stack = [(0, order, 0, n_rows, 0, leaf_sizes, (bag[:, 0].sum(), bag[:, 1].sum(), bag[:, 2].sum()))]
    while stack:
        node, order, start, end, depth, (min_leaf, last_size), sums = stack.pop()
        count, weight, total = sums
        tree[node, :SQUARES] = 0.0, 0.0, 0.0, total / weight, weight, float(last_size), count
        tree[node, DEPTH] = depth
        if depth >= max_depth or count < 2 * min_leaf or end - start < 2:
            continue
        first = -1
        for f in range(n_features - 1, -1, -1):
            varies[depth + 1, f] = varies[depth, f] and columns[f, order[f, start]] < columns[f, order[f, end - 1]]
            first = f if varies[depth + 1, f] else first
        if first < 0 or _is_pure(order[first, start:end], bag):
            continue
        best, feature, cut, left, tried = -1.0, -1, 0, (0.0, 0.0, 0.0), False
        for draw in range(n_features):
            if draw >= max_features and tried:
                break
            if max_features < n_features:
                other = np.random.randint(draw, n_features)
                draws[draw], draws[other] = draws[other], draws[draw]
            f = draws[draw]
            if varies[depth + 1, f]:
                gain, n_left, own = _best_cut(columns[f], order[f, start:end], bag, min_leaf, sums)
                tried = True
                if gain > best:
                    best, feature, cut, left = gain, f, start + n_left, own
        if feature < 0:
            continue
        below, above = (columns[feature, order[feature, cut - 1]], columns[feature, order[feature, cut]])
        tree[node, FEATURE], tree[node, LEFT] = feature, n_nodes
        tree[node, THRESHOLD] = np.float64(below) / 2 + np.float64(above) / 2
        right = count - left[0], weight - left[1], total - left[2]
        tree[node, LARGEST] = largest = min(last_size, int(min(left[0], right[0])))
        if n_nodes + 3 > len(tree):
            tree = np.concatenate((tree, np.empty_like(tree)))
        squares = 0.0
        for row in order[feature, start:cut]:
            squares += bag[row, 3]
        tree[n_nodes, SQUARES], tree[n_nodes + 1, SQUARES] = squares, tree[node, SQUARES] - squares
        if largest < last_size:
            stack.append(
                (n_nodes + 2, order[:, start:end].copy(), 0, end - start, depth, (largest + 1, last_size), sums)
            )
        stack.append((n_nodes + 1, order, cut, end, depth + 1, (min_leaf, largest), right))
        stack.append((n_nodes, order, start, cut, depth + 1, (min_leaf, largest), left))
        n_nodes += 3 if largest < last_size else 2
        if max(left[0], right[0]) < 2 * min_leaf:
            continue
        for i in range(start, end):
            goes_left[order[feature, np.uintp(i)]] = i < cut
        for f in range(n_features):
            if varies[depth + 1, f] and f != feature:
                _partition(order[f, start:end], goes_left, spare)
    return tree[:n_nodes].copy()


@compiled(error_model="numpy")
def _best_cut(
    values: np.ndarray, rows: np.ndarray, bag: np.ndarray, min_leaf: int, sums: Sums
) -> tuple[float, int, Sums]:
    """The best gain along one feature, or -1; and the number and the sums of the rows to its left."""
    count, weight, total = sums
    best, n_left, left = -1.0, 0, (0.0, 0.0, 0.0)
    c, w, t, top = 0.0, 0.0, 0.0, values[rows[-1]]
    for i in range(len(rows) - 1):
        row = rows[i]
        c, w, t = c + bag[row, 0], w + bag[row, 1], t + bag[row, 2]
        if count - c < min_leaf or values[row] == top:
            break
        # Division is slow, so the gain is worked out only where it may be the best.
        may_be_best = t * t * (weight - w) + (total - t) ** 2 * w >= best * (1 - 1e-14) * w * (weight - w)
        if may_be_best and c >= min_leaf and values[rows[i + 1]] > values[row] + 1e-7:
            gain = t * t / w + (total - t) ** 2 / (weight - w)
            if gain > best:
                best, n_left, left = gain, i + 1, (c, w, t)
    return best, n_left, left


@compiled()
def _is_pure(rows: np.ndarray, bag: np.ndarray) -> bool:
    """Whether the rows all have the same target, so that no split could change a prediction."""
    first, i = rows[0], 1
    while i < len(rows) and bag[rows[i], 2] * bag[first, 1] == bag[first, 2] * bag[rows[i], 1]:
        i += 1
    return i == len(rows)


@compiled()
def _partition(rows: np.ndarray, goes_left: np.ndarray, spare: np.ndarray) -> None:
    """Move the left child's rows to the front, keeping both sides sorted."""
    n_left = 0
    for i in range(len(rows)):
        rows[np.uintp(n_left)] = spare[np.uintp(i - n_left)] = row = rows[i]
        n_left += goes_left[row]
    for i in range(len(rows) - n_left):
        rows[np.uintp(n_left + i)] = spare[i]


@compiled()
def add_by_depth(tree: np.ndarray, X: np.ndarray, sums: np.ndarray) -> None:
    """Add to `sums[row, i]` the prediction of the tree cut off at depth i + 1."""
    for row in range(len(X)):
        node = 0
        for depth in range(sums.shape[1]):
            if tree[node, LEFT]:
                node = int(tree[node, LEFT]) + (X[row, int(tree[node, FEATURE])] > tree[node, THRESHOLD])
            sums[row, depth] += tree[node, VALUE]


@compiled()
def add_by_leaf_size(tree: np.ndarray, X: np.ndarray, sums: np.ndarray) -> None:
    """Add to `sums[row, i]` the prediction at leaf size i + 1, for a tree that was grown at all those sizes."""
    n_sizes = sums.shape[1]
    # The nodes at which larger sizes part from the path, and the last size of each.
    forks, last_sizes = np.zeros(n_sizes, np.int64), np.zeros(n_sizes, np.int64)
    for row in range(len(X)):
        forks[0], last_sizes[0], n_forks, n_done = 0, n_sizes, 1, 0
        while n_forks:
            n_forks -= 1
            node, last = forks[n_forks], last_sizes[n_forks]
            while tree[node, LEFT]:
                left = int(tree[node, LEFT])
                if tree[node, LARGEST] < last:
                    forks[n_forks], last_sizes[n_forks], last = left + 2, last, int(tree[node, LARGEST])
                    n_forks += 1
                node = left + (X[row, int(tree[node, FEATURE])] > tree[node, THRESHOLD])
            for size in range(n_done, last):
                sums[row, size] += tree[node, VALUE]
            n_done = last
