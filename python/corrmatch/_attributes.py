"""Vertex attributes, from tables, dicts, arrays and other libraries' graphs."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _arrays, _frames
from ._arrays import Array
from ._core import InputError
from ._graph import Graph, as_bytes

NAME_WORDS = ("name", "names", "id", "node", "vertex", "label")


def with_vertices(source: Graph, table: Any) -> Graph:
    """A copy that has the table's columns as evidence. It shares the edges."""
    graph = Graph(source._core.copy(), list(source.notes), source._labels.objects)
    if _arrays.is_path(table):
        graph.notes += graph._core.read_vertices(os.fsencode(table))
    elif _frames.is_frame(table):
        _add_frame(graph, table.to_frame(table.name or "value") if table.ndim == 1 else table)
    elif isinstance(table, Mapping):
        for name, values in table.items():
            if isinstance(values, Mapping) or _arrays.is_instance(values, "pandas", "Series"):
                _add_by_label(graph, str(name), dict(values.items()))
            else:
                add_attribute(graph, str(name), values, evidence=True)
    elif isinstance(table, np.ndarray) or _arrays.is_sparse(table):
        add_attribute(graph, "features", table, evidence=True)
    else:
        raise TypeError(
            f"vertices is a DataFrame, a path, an array or a dict of columns, not this "
            f"{type(table).__name__}"
        )
    return graph


def add_attribute(graph: Graph, name: str, values: Any, *, evidence: bool) -> None:
    """`values` has one for each vertex, in order: a text, a number, a vector, or None."""
    values = values.toarray() if _arrays.is_sparse(values) else values
    if len(values) != graph.vertices:
        raise InputError(f"{name!r} has {len(values)} values for {graph.vertices} vertices")
    if graph.vertices == 0 or not name:
        return
    title = as_bytes([name])[0]
    if (numbers := _numbers(values)) is not None:
        graph._core.set_numbers(title, numbers, numbers.shape[1], evidence)
    else:  # The library reads these as it reads a file's cells.
        graph._core.set_cells(title, as_bytes(["" if x is None else x for x in values]), evidence)


def _numbers(values: Sequence[Any] | Array) -> Array | None:
    """A row for each vertex, with NaN for a gap, if the values are numbers or equal vectors."""
    given = None
    if not isinstance(values, np.ndarray) or values.dtype.kind == "O":
        given = [x is not None and not (isinstance(x, float) and x != x) for x in values]
        values = [x for x, present in zip(values, given, strict=True) if present]
        vector = (list, tuple, np.ndarray)
        if not all(isinstance(x, (int, float, np.number, *vector)) for x in values):
            return None
        if (
            len(
                {
                    np.shape(x) if isinstance(x, np.ndarray) else isinstance(x, vector) and len(x)
                    for x in values
                }
            )
            != 1
        ):
            return None
    try:
        array = np.asarray(values)
    except ValueError:
        return None
    # One flag or one long identifier is a category, and would be rounded as a number.
    if (
        array.dtype.kind not in "biuf"
        or array.size == 0
        or (array.dtype.kind == "b" and array.ndim == 1)
    ):
        return None
    rows: Array = array.reshape(len(array), -1).astype(float)
    if array.dtype.kind in "iu" and np.abs(rows).max() >= _frames.EXACT_INTEGERS:
        return None
    rows[np.isinf(rows)] = np.nan
    if given is None:
        return rows
    numbers = np.full((len(given), rows.shape[1]), np.nan)
    numbers[given] = rows
    return numbers


def _add_by_label(graph: Graph, name: str, values: Mapping[Any, Any]) -> None:
    vertices = graph._find(list(values), as_text=True)
    if (vertices < 0).all():
        raise InputError(f"vertices: no key of {name!r} is a vertex of the graph")
    column: list[Any] = [None] * (graph.vertices + 1)  # The last takes the unknown labels.
    for vertex, value in zip(vertices.tolist(), values.values(), strict=True):
        column[vertex] = value
    _note_gaps(graph, vertices)
    add_attribute(graph, name, column[:-1], evidence=True)


def _note_gaps(graph: Graph, vertices: Array) -> None:
    counts = {
        "rows skipped because the graph has no such vertex": (vertices < 0).sum(),
        "vertices that have no row": graph.vertices - len(np.unique(vertices[vertices >= 0])),
    }
    notes = [f"{what}: {count}" for what, count in counts.items() if count]
    graph.notes += [note for note in notes if note not in graph.notes]


def _name_column(graph: Graph, frame: Any) -> tuple[int | None, Array]:
    """The column with the most of the graph's names, or None for the index, and their vertices."""
    titles = [str(title).lower() for title in frame.columns]
    places: list[int | None] = [i for i, title in enumerate(titles) if title in NAME_WORDS]
    counts_rows = frame.index.name is None and frame.index.dtype.kind in "iu"
    places += [] if counts_rows else [None]
    places += [i for i in (0, 1) if i < len(titles) and (i == 0 or titles[0] == "unnamed: 0")]

    def vertices(place: int | None) -> Array:
        names = frame.index if place is None else frame.iloc[:, place]
        try:
            return _frames.vertices_of(graph, names, "vertices")
        except TypeError:  # Vectors cannot be hashed.
            return np.full(len(frame), -1)

    def distinct(found: Array) -> int:
        return len(np.unique(found[found >= 0]))

    place, found = max(
        ((i, vertices(i)) for i in dict.fromkeys(places)), key=lambda x: distinct(x[1])
    )
    # A column of small numbers, such as classes, holds some vertices' names by chance.
    if counts_rows and 2 * distinct(found) <= min((found >= 0).sum(), graph.vertices):
        is_text = place is not None and frame.dtypes.iloc[place].kind not in "biuf"
        if distinct(found) > 0 or not is_text or len(frame) == graph.vertices:
            place, found = None, vertices(None)
    if distinct(found) == 0:
        raise InputError(
            f"vertices: neither the index nor the first column has a vertex of the graph, whose "
            f"labels are like {graph.labels[:3]}"
        )
    return place, found


def _add_frame(graph: Graph, frame: Any) -> None:
    if frame.shape[1] == 0:
        raise InputError("vertices: the DataFrame has no columns")
    if not frame.columns.is_unique:
        raise InputError("vertices: two columns have the same name")
    place, vertices = _name_column(graph, frame)
    if place is None:
        graph.notes.append("the table of vertices has their names in its index")
    _note_gaps(graph, vertices)
    rows = np.full(graph.vertices + 1, -1)  # The last takes the unknown labels.
    rows[vertices] = np.arange(len(frame))
    for row in np.flatnonzero((vertices >= 0) & (rows[vertices] != np.arange(len(frame)))):
        both = frame.iloc[[row, rows[vertices[row]]]].astype(str)
        if not both.iloc[0].equals(both.iloc[1]):
            raise InputError(f"vertices: {graph.labels[vertices[row]]!r} has two different rows")
    rows = rows[:-1]
    for i, (title, column) in enumerate(frame.items()):
        if i == place or title == "Unnamed: 0":
            continue
        plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf"
        if plain and not (column.abs() >= _frames.EXACT_INTEGERS).any():
            values = np.append(column.to_numpy(float), np.nan)
        else:
            values = np.append(column.astype(object).to_numpy(), np.array([None]))
            values[:-1][column.isna().to_numpy()] = None
        add_attribute(graph, str(title), values[rows], evidence=True)
