"""Merging equal rows, so that work is done once for each distinct one."""

import numpy as np
import pandas as pd


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows in order of appearance, and each row's position among them.

    >>> distinct_rows(np.array([[3.0, 1.0], [2.0, 1.0], [3.0, 1.0]]))[1]
    array([0, 1, 0])
    """
    rows = np.ascontiguousarray(X)
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel().astype(object)
    position, values = pd.factorize(as_bytes)
    first = np.empty(len(values), dtype=np.intp)
    first[position] = np.arange(len(rows))
    return rows[first], position
