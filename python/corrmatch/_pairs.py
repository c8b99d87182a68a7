"""Seeds, similarity and an earlier match, from the user's labels to pairs of vertex numbers."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrays, _core, _frames
from ._arrays import Array
from ._core import InputError
from ._graph import Graph, as_bytes
from ._result import Result

SCORE_NAMES = ("confidence", "score", "similarity", "probability", "weight")


def pairs_of(
    source: Any, a: Graph, b: Graph, what: str, skip_unknown: bool, notes: list[str]
) -> Array:
    """`what` is "seeds", "similarity" or "start". `notes` gets the count of the pairs skipped."""
    if source is None:
        return np.empty(0, _arrays.PAIR)
    if _arrays.is_path(source):
        kind = getattr(_core.PairKind, what)
        read, said = _core.read_pairs(os.fsencode(source), a._core, b._core, kind, skip_unknown)
        notes += said
        return np.asarray(read)
    if what != "seeds" and _arrays.is_matrix(source):
        if source.shape != (shape := (a.vertices, b.vertices)):
            raise InputError(f"{what} must have the shape {shape}, not {source.shape}")
        pairs = _arrays.scored_pairs(*_entries(source))
    else:
        if _frames.is_frame(source):
            *labels, scores = _frame_columns(source, a, b, what)
            find = [_frames.vertices_of(g, x, what) for g, x in zip((a, b), labels, strict=True)]
            labels = [column.array for column in labels]
        else:
            *labels, scores = _columns(source, what)
            find = [_find(g, x) for g, x in zip((a, b), labels, strict=True)]
        pairs = _arrays.scored_pairs(find[0], find[1], scores)
        if (unknown := (find[0] < 0) | (find[1] < 0)).any():
            row = int(unknown.argmax())
            side = 0 if find[0][row] < 0 else 1
            cause = f"{what}, in {'AB'[side]}: {(a, b)[side]._unknown(labels[side][row])}"
            count = f"Pairs with a label that its graph lacks: {unknown.sum()} of {len(pairs)}"
            if unknown.all() or not skip_unknown:
                way = "" if unknown.all() else ", which skip_unknown=True leaves out"
                raise InputError(f"{cause}. {count}{way}")
            notes.append(f"{cause}. {count}, which were skipped")
            pairs = pairs[~unknown]
    if what == "start" and not np.all((pairs["score"] >= 0) & (pairs["score"] <= 1)):
        raise InputError("start holds probabilities, from 0 to 1")
    return pairs


def _find(graph: Graph, labels: Any) -> Array:
    if graph._is_numbered() and (numbers := np.asarray(labels)).dtype.kind in "iu":
        return np.where((numbers >= 0) & (numbers < graph.vertices), numbers.astype(np.int32), -1)
    return graph._find(labels)


def _entries(matrix: Any) -> tuple[Array, Array, Array]:
    offsets, columns, scores = _arrays.compressed_rows(matrix)
    return np.repeat(np.arange(matrix.shape[0]), np.diff(offsets)), columns, scores


def _frame_columns(frame: Any, a: Graph, b: Graph, what: str) -> tuple[Any, Any, Any]:
    """Of a row for each pair, or of a matrix with A's labels down its side and B's across."""
    if frame.ndim == 1 or frame.shape[1] == 1 or frame.index.nlevels > 1:
        frame = frame.reset_index()
    elif what != "seeds" and _frames.is_numeric(frame):
        if _frames.is_default(frame.columns):
            is_matrix = frame.shape[1] > 3 or frame.shape == (a.vertices, b.vertices)
        else:
            is_matrix = (
                2 * (_frames.vertices_of(b, frame.columns, what) >= 0).sum() > frame.shape[1]
            )
            is_matrix |= (
                not _frames.is_default(frame.index)
                and frame.shape[1] > 3
                and _core.named_ends(as_bytes(frame.columns)) is None
            )
        if is_matrix:
            rows, columns, scores = _entries(_frames.entries(frame))
            return frame.index[rows], frame.columns[columns], scores
    if frame.shape[1] < 2:
        raise InputError(f"{what}: a DataFrame of pairs has two columns of labels")
    titles = [str(title).lower() for title in frame.columns]
    start = int(titles[0] == "unnamed: 0" and len(titles) > 2)
    first, second = _core.named_ends(as_bytes(frame.columns)) or (start, start + 1)
    places = [titles.index(name) for name in SCORE_NAMES if name in titles]
    place = [*places, max(first, second) + 1][0]
    if what == "similarity" and place >= len(titles):
        raise InputError("similarity: a DataFrame of pairs needs a column of scores")
    try:
        scored = what != "seeds" and place < len(titles)
        values = frame.iloc[:, place].astype(float).to_numpy() if scored else 1
    except (TypeError, ValueError) as error:
        raise InputError(f"{what}: a score is not a number: {error}") from None
    return frame.iloc[:, first], frame.iloc[:, second], values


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
        raise TypeError(f"{what} is a matrix, a DataFrame, a dict of pairs, a Result or a path")
    for pair in pairs:
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise InputError(f"{what}: {pair!r} is not a pair of a vertex of A and one of B")
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs], scores
