"""Merging equal rows, so that work is done once for each distinct one."""

import numpy as np
import pyarrow as pa


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows in order of appearance, and each row's position among them.

    >>> distinct_rows(np.array([[3.0, 1.0], [2.0, 1.0], [3.0, 1.0]]))[1]
    array([0, 1, 0])
    """
    rows = np.ascontiguousarray(X)
    as_bytes = pa.Array.from_buffers(pa.binary(rows.itemsize * rows.shape[1]), len(rows), [None, pa.py_buffer(rows)])
    numbered = as_bytes.dictionary_encode()
    position, first = numbered.indices.to_numpy().astype(np.intp), np.empty(len(numbered.dictionary), np.intp)
    first[position] = np.arange(len(rows))
    return rows[first], position
