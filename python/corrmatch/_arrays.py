"""NumPy and SciPy arrays as the flat arrays that the library takes, with no loop in Python."""

import os
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError

Array = NDArray[Any]

#: The layout of the library's ScoredPair.
PAIR = np.dtype([("a", np.int32), ("b", np.int32), ("score", np.float64)])
MOST_VERTICES = np.iinfo(np.int32).max


def is_path(source: object) -> bool:
    return isinstance(source, str | bytes | os.PathLike)


def is_instance(source: object, module: str, name: str) -> bool:
    """Without importing the module: whoever holds such an object has imported it."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))


def is_sparse(source: object) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(source)


def is_matrix(source: Any) -> bool:
    return (isinstance(source, np.ndarray) or is_sparse(source)) and source.ndim == 2


def layers_of(source: Any) -> list[Any]:
    """A matrix, or each of a stack or list of them. Empty for anything else."""
    if is_matrix(source):
        return [source]
    stacked = isinstance(source, list | tuple) or getattr(source, "ndim", 0) == 3
    return list(source) if stacked and all(map(is_matrix, source)) else []


def compressed_rows(matrix: Any) -> tuple[Array, Array, Array]:
    """Offsets, rising columns and values. Masked entries are zero. The matrix stays as it is."""
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"a matrix holds real numbers, not {matrix.dtype}")
    if is_sparse(matrix):
        rows = matrix.tocsr()
        if not rows.has_canonical_format:
            rows = rows.copy()
            rows.sum_duplicates()
        return rows.indptr, rows.indices, rows.data
    height, width = matrix.shape
    values = np.asarray(matrix.filled(0) if hasattr(matrix, "mask") else matrix).ravel()
    places = np.flatnonzero(values != 0)
    starts = np.arange(height + 1) * width
    offsets = np.searchsorted(places, starts)
    return offsets, places - np.repeat(starts[:-1], np.diff(offsets)), values[places]


def vertex_numbers(values: Any, count: int, what: str) -> Array:
    numbers = np.asarray(values)
    if numbers.dtype.kind not in "iuf":
        raise InputError(f"{what}: the vertices go by number, and these are {numbers.dtype}")
    wrong = (numbers < 0) | (numbers >= count)
    if numbers.dtype.kind == "f":
        wrong |= numbers != np.floor(numbers)
    if wrong.any():
        raise InputError(f"{what}: {numbers[wrong][0]} is not a vertex from 0 to {count - 1}")
    return numbers.astype(np.int32, copy=False)


def two_columns(values: Any, what: str) -> Array:
    table = np.asarray(values)
    if table.size > 0 and table.shape[1:] != (2,):
        raise InputError(f"{what} must have the shape (count, 2), not {table.shape}")
    return table.reshape(-1, 2)


def scored_pairs(a: Any, b: Any, scores: Any) -> Array:
    pairs = np.empty(len(a), PAIR)
    pairs["a"], pairs["b"], pairs["score"] = a, b, scores
    return pairs
