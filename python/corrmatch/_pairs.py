"""Seeds, similarity and an earlier match, from the user's labels to pairs of vertex numbers."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError
from ._graphs import Graph
from ._result import Result


def pairs_of(source: Any, a: Graph, b: Graph, what: str) -> Array:
    """`what` is "seeds", "similarity" or "start"."""
    if source is None:
        return np.empty(0, _arrays.PAIR)
    if _arrays.is_path(source):
        kind = getattr(_core.PairKind, what)
        return np.asarray(_core.read_pairs(os.fsencode(source), a._core, b._core, kind))
    if what != "seeds" and _arrays.is_matrix(source):
        pairs = _from_matrix(source, a, b, what)
    else:
        in_a, in_b, scores = _columns(source, what)
        numbers = a._numbers(in_a, f"{what}, in A"), b._numbers(in_b, f"{what}, in B")
        pairs = _arrays.scored_pairs(*numbers, scores)
    if what == "start" and not np.all((pairs["score"] >= 0) & (pairs["score"] <= 1)):
        raise InputError("start holds probabilities, from 0 to 1")
    return pairs


def _from_matrix(matrix: Any, a: Graph, b: Graph, what: str) -> Array:
    shape = (a.vertices, b.vertices)
    if matrix.shape != shape:
        raise InputError(f"{what} must have the shape {shape}, not {matrix.shape}")
    offsets, columns, scores = _arrays.compressed_rows(matrix)
    return _arrays.scored_pairs(np.repeat(np.arange(a.vertices), np.diff(offsets)), columns, scores)


def _columns(source: Any, what: str) -> tuple[Any, Any, Any]:
    """Labels in A, labels in B, and scores."""
    if isinstance(source, Result):
        return source.a, source.b, source.confidence
    if what == "seeds" and isinstance(source, np.ndarray):
        table = _arrays.two_columns(source, what)
        return table[:, 0], table[:, 1], 1
    scores: Any = 1
    if what == "seeds":
        pairs = list(source.items() if isinstance(source, Mapping) else source)
    elif isinstance(source, Mapping):
        pairs, scores = list(source), list(source.values())
    else:
        raise TypeError(f"{what} is a matrix, a dict from pairs to scores, a Result or a path")
    for pair in pairs:
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise InputError(f"{what}: {pair!r} is not a pair of a vertex of A and one of B")
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs], scores
