"""pandas DataFrames as graphs. Whoever holds one has imported pandas, so it stays optional."""

import csv
from typing import Any

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError
from ._graph import (
    Graph,
    Objects,
    as_bytes,
    converted,
    from_matrices,
    numbered_layers,
    read_options,
)

#: The library tells the columns apart by this many rows, as it does in a file.
ROWS_SHOWN = 1000
EXACT_INTEGERS = 2**53


def is_frame(source: object) -> bool:
    return any(_arrays.is_instance(source, "pandas", name) for name in ("DataFrame", "Series"))


def is_default(index: Any) -> bool:
    """Whether it is only pandas' own count of the rows or the columns."""
    return (
        index.name is None and index.dtype.kind in "iu" and (index == np.arange(len(index))).all()
    )


def is_numeric(frame: Any) -> bool:
    return all(dtype.kind in "biuf" for dtype in set(frame.dtypes))


def factorized(column: Any, what: str) -> tuple[Array, list[Any]]:
    """Each row's place among the distinct labels, or -1 for a gap, and those labels."""
    codes, distinct = column.factorize()
    labels = distinct.tolist()
    # A gap turns pandas' whole numbers into floats.
    if labels and all(isinstance(x, float) and x.is_integer() for x in labels):
        exact = EXACT_INTEGERS if column.dtype != np.float32 else 2**24
        if max(map(abs, labels)) >= exact:
            raise InputError(
                f"{what}: {column.name!r} holds floats, which have lost the last digits of names "
                f"such as {max(labels):.0f}. Read it with dtype='Int64' or dtype=str"
            )
        labels = list(map(int, labels))
    return codes, labels


def vertices_of(graph: Graph, column: Any, what: str) -> Array:
    """The vertex of each row of a column or an index, or -1."""
    codes, labels = factorized(column, what)
    found: Array = np.append(graph._find(labels, as_text=True), np.int32(-1))[codes]
    return found


def entries(frame: Any) -> Any:
    """A frame of numbers as a matrix. A gap, as a pivot table leaves, is a zero."""
    if frame.shape[1] > 0 and all(str(dtype).startswith("Sparse") for dtype in set(frame.dtypes)):
        import pandas

        return frame.astype(pandas.SparseDtype(float, 0)).fillna(0).sparse.to_coo()
    return frame.astype(float).fillna(0).to_numpy()


def from_frame(
    frame: Any, *, directed: bool | None, weighted: bool | None, **options: Any
) -> Graph:
    if frame.ndim == 1:
        frame = frame.to_frame("weight" if frame.name is None else frame.name)
    form = options.pop("format", None)
    if form not in (None, "edges", "matrix"):
        raise InputError(f"the format of a DataFrame is 'edges' or 'matrix', not {form!r}")
    if form != "edges" and not options.get("columns"):
        if (square := _square(frame, form == "matrix")) is not None:
            labels = None if is_default(square.index) else square.index.tolist()
            return from_matrices([entries(square)], directed, weighted, labels, **options)
        if form == "matrix":
            raise InputError("an adjacency matrix holds numbers, with the same labels on both axes")
    return _from_edge_list(frame, directed=directed, weighted=weighted, **options)


def _square(frame: Any, surely: bool) -> Any:
    """The frame with the same labels on both axes, or None if it is no adjacency matrix."""
    height, width = frame.shape
    if is_default(frame.index) and width == height + 1 and height > 1:
        named = frame.set_index(frame.columns[0])  # As read_csv gives it without index_col.
        if set(map(str, named.index)) == set(map(str, named.columns)):
            frame = named
    if not is_numeric(frame) or not frame.columns.is_unique:
        return None
    if frame.shape[0] == frame.shape[1] and is_default(frame.index):
        if is_default(frame.columns):
            return frame if surely or _looks_like_adjacency(entries(frame)) else None
        if set(map(str, frame.index)) != set(map(str, frame.columns)):
            titled = _core.named_ends(as_bytes(frame.columns)) is not None
            fits = surely or _looks_like_adjacency(entries(frame), titled)
            return frame.set_axis(frame.columns, axis=0) if fits else None
    columns = frame.columns
    if columns.dtype.kind == "O" and frame.index.dtype.kind in "iu":
        # read_csv leaves the header as text, though it reads the same names below as numbers.
        if not all(str(name).removeprefix("-").isdecimal() for name in columns):
            return None
        columns = columns.map(int)
    if is_default(columns) and frame.shape[0] != frame.shape[1] and not surely:
        return None
    if frame.index.nlevels != columns.nlevels or not frame.index.isin(columns).any():
        return None
    if not frame.index.is_unique:
        raise InputError("a label is repeated among the rows of the adjacency matrix")
    # A cross table lacks the rows of the vertices that have no arc out.
    labels = frame.index.append(columns[~columns.isin(frame.index)])
    return frame.set_axis(columns, axis=1).reindex(index=labels, columns=labels, fill_value=0)


def _looks_like_adjacency(matrix: Any, titled: bool = False) -> bool:
    """A few edges with weights also make a square of numbers."""
    widest_edge_list = 6
    if matrix.shape[0] > widest_edge_list and not titled:
        return True
    matrix = matrix.toarray() if _arrays.is_sparse(matrix) else matrix
    binary = np.isin(matrix, (0, 1)).all()
    hollow, symmetric = not matrix.diagonal().any(), (matrix == matrix.T).all()
    if len(matrix) < 4:
        return bool(len(matrix) == 3 and not titled and (binary or (hollow and symmetric)))
    return bool(binary or hollow or symmetric)


def _as_text(frame: Any, titled: bool) -> bytes:
    titles = ["" if str(name) == "Unnamed: 0" else str(name) for name in frame.columns]
    header = titles if titled else False
    text: str = frame.to_csv(sep="\t", index=False, header=header, quoting=csv.QUOTE_ALL)
    return text.encode(errors="backslashreplace")


def _from_edge_list(frame: Any, **options: Any) -> Graph:
    if frame.index.nlevels > 1:  # As groupby leaves it.
        frame = frame.reset_index()
    if frame.shape[1] < 2 or len(frame) == 0:
        raise InputError(f"a list of edges has rows of two names, and not the shape {frame.shape}")
    titled = not is_default(frame.columns)

    def place(choice: Any) -> str:
        titles = list(frame.columns)
        return str(titles.index(choice) + 1 if choice in titles else choice)

    for name in ("weight_column", "layer_column", "columns"):
        if (choice := options.get(name)) is not None:
            options[name] = list(map(place, choice)) if name == "columns" else place(choice)
    reading = read_options(**{**options, "header": titled, "separator": "tab", "format": "edges"})
    taken = _core.EdgeColumns(_as_text(frame.head(ROWS_SHOWN), titled), reading)
    if taken.needs_parsing():
        return Graph(*_core.parse_table(_as_text(frame, titled), reading))
    used = [taken.first, taken.second, taken.weight, taken.layer]
    if max(column or 0 for column in used) >= frame.shape[1]:
        raise InputError(f"the DataFrame has only {frame.shape[1]} columns")
    first, second, weights, kinds = (None if i is None else frame.iloc[:, i] for i in used)
    directed = taken.directed or bool(reading.directed)
    if taken.direction is not None and reading.directed is not False:
        arcs = (
            frame.iloc[:, taken.direction].str.lower().eq("directed").to_numpy(bool, na_value=False)
        )
        directed = bool(arcs.any())
        if directed and not arcs.all():
            first, second, weights, kinds = _both_ways(~arcs, first, second, weights, kinds)

    edges, objects, lone = _edges(first, second, taken.dashes)
    layers: tuple[Any, list[str]] = ((), [])
    if kinds is not None:
        codes, labels = factorized(kinds, "layers")
        names = [*map(str, labels), *[""] * bool((codes < 0).any())]
        numbers, names = numbered_layers(names, kinds.name)
        layers = numbers[codes], names
    values = () if weights is None else _weights(weights, lone)
    made = edges.finish(directed, values, *layers, taken.repeats)
    if isinstance(objects, list) and not made[0].set_names(as_bytes(objects)):
        raise InputError(
            "the DataFrame has names of two types that read the same, as 7 and '7'. Give both "
            "columns one type, as with astype(str)"
        )
    made[2][:0] = [taken.note()] if taken.note() else []
    return converted(made, objects, len(lone))


def _both_ways(rows: Array, first: Any, second: Any, *others: Any) -> list[Any]:
    """Among arcs, an undirected edge is two."""
    import pandas

    ends = [pandas.concat([first, second[rows]]), pandas.concat([second, first[rows]])]
    return ends + [None if x is None else pandas.concat([x, x[rows]]) for x in others]


def _weights(column: Any, lone: Array) -> Array:
    try:
        plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
        with np.errstate(over="ignore"):
            weights: Array = (
                (column if plain else column.astype(float)).to_numpy().astype(np.float32)
            )
    except (TypeError, ValueError) as error:
        raise InputError(f"a weight in {column.name!r} is not a number: {error}") from None
    weights[lone] = 0
    if not (finite := np.isfinite(weights)).all():
        row = int(finite.argmin())
        raise InputError(f"the weight in row {column.index[row]!r} is {column.iloc[row]}")
    return weights


def _edges(first: Any, second: Any, dashes: bool) -> tuple[_core.Edges, Objects, Array]:
    """The edges, the vertices' labels, and the rows with only one name, which became loops."""
    columns = first, second
    none = np.empty(0, np.intp)
    if all(isinstance(column.dtype, np.dtype) for column in columns):
        ends = [np.ascontiguousarray(column.to_numpy()) for column in columns]
        if all(x.dtype.kind == "i" or (x.dtype.kind == "u" and x.max() < 2**63) for x in ends):
            return *_core.edges_of_integers(ends[0], ends[1]), none
        if not dashes and (edges := _core.edges_of_texts(ends[0], ends[1])) is not None:
            return edges, None, none

    number: dict[Any, int] = {}
    gaps = ("", "-") if dashes else ("",)
    ends = []
    for column in columns:
        codes, labels = factorized(column, "the edges")
        known = [-1 if x in gaps else number.setdefault(x, len(number)) for x in labels]
        ends.append(np.array([*known, -1])[codes])
    if not number:
        raise InputError("the DataFrame holds no vertices")
    lone = np.flatnonzero(np.minimum(ends[0], ends[1]) < 0)
    ends[0][lone] = ends[1][lone] = np.maximum(ends[0][lone], ends[1][lone]).clip(0)
    edges, order = _core.edges_of_integers(ends[0], ends[1])
    labels = list(number)
    objects = [labels[i] for i in order.tolist()]
    return edges, objects, lone
