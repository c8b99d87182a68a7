"""Users' graphs as the library's, and their labels as its vertex numbers."""

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError


@dataclass(frozen=True)
class Labels:
    """What a graph's vertices go by: the user's objects, or else a file's names, or numbers."""

    objects: Sequence[Hashable] | None
    names: _core.Names

    def take(self, vertices: Array) -> list[Any]:
        if self.objects is not None:
            return [self.objects[vertex] for vertex in vertices.tolist()]
        labels: list[Any] = vertices.tolist() if self.names.empty() else self.names.take(vertices)
        return labels


class Graph:
    """A graph in the library's form, which `match` takes with no further conversion."""

    def __init__(
        self, core: _core.Graph, notes: list[str], objects: Sequence[Hashable] | None = None
    ) -> None:
        self._core = core
        self._labels = Labels(objects, core.names)
        self.vertices: int = core.size()
        self.edges: int = core.edges()
        self.directed: bool = core.directed
        self.weighted: bool = core.weighted
        #: What was ignored, merged or dropped.
        self.notes = notes

    @cached_property
    def labels(self) -> list[Any]:
        """The vertices, in the order of their numbers."""
        return self._labels.take(np.arange(self.vertices))

    def _numbers(self, labels: Sequence[Any] | Array, what: str) -> Array:
        if self._labels.objects is None and self._labels.names.empty():
            return _arrays.vertex_numbers(labels, self.vertices, what)
        number = {label: vertex for vertex, label in enumerate(self.labels)}
        try:
            return np.array([number[label] for label in labels], np.int32)
        except KeyError as error:
            hint = " (a file's names are str)" if self._labels.objects is None else ""
            raise InputError(f"{what}: {error} is not a vertex{hint}") from None

    def __repr__(self) -> str:
        return (
            f"Graph(vertices={self.vertices}, edges={self.edges}, directed={self.directed}, "
            f"weighted={self.weighted})"
        )


def graph(
    source: Any, *, directed: bool | None = None, weighted: bool | None = None, **options: Any
) -> Graph:
    """Converts a path, a NumPy or SciPy matrix, a list of matrices, or a NetworkX or igraph graph.

    `directed` and `weighted` say how to take a source that does not say, and False discards what it
    has. A path takes the command's other options for reading, such as `format` and `header`.
    NetworkX and igraph graphs take `weight_column` and `layer_column`, which name edge attributes.
    """
    if isinstance(source, Graph):
        if (
            options
            or directed not in (None, source.directed)
            or weighted not in (None, source.weighted)
        ):
            raise InputError("a Graph is read already: give the options to corrmatch.graph")
        return source
    if _arrays.is_path(source):
        return _from_file(source, directed=directed, weighted=weighted, **options)
    if _arrays.is_instance(source, "networkx", "Graph"):
        return _from_networkx(source, directed=directed, weighted=weighted, **options)
    if _arrays.is_instance(source, "igraph", "Graph"):
        return _from_igraph(source, directed=directed, weighted=weighted, **options)
    if layers := _arrays.layers_of(source):
        return _from_matrices(layers, directed, weighted, **options)
    raise TypeError(
        f"a graph is a path, a NumPy or SciPy adjacency matrix, a list of such matrices, or a "
        f"NetworkX or igraph graph, not this {type(source).__name__}. For edges, see from_edges"
    )


def from_edges(
    edges: Any, weights: Any = None, *, vertices: int | None = None, directed: bool = False
) -> Graph:
    """A graph from pairs of vertex numbers. By default the greatest number is the last vertex."""
    limit = _arrays.MOST_VERTICES if vertices is None else vertices
    ends = _arrays.vertex_numbers(_arrays.two_columns(edges, "edges"), limit, "edges")
    count = int(ends.max(initial=-1)) + 1 if vertices is None else vertices
    weights = () if weights is None else weights
    return _converted(_core.from_edges(count, ends, directed, weights, (), [], []))


def _converted(
    made: tuple[_core.Graph, _core.Dropped], objects: Sequence[Hashable] | None = None
) -> Graph:
    core, dropped = made
    counts = {
        "self-loops dropped": dropped.self_loops,
        "repeated edges merged": dropped.repeated_edges,
    }
    return Graph(core, [f"{what}: {count}" for what, count in counts.items() if count], objects)


def _from_file(path: Any, **options: Any) -> Graph:
    reading = _core.ReadOptions()
    for name, value in options.items():
        if not hasattr(reading, name):
            known = ", ".join(word for word in dir(reading) if not word.startswith("_"))
            raise TypeError(f"{name} is not an option for reading; those are {known}")
        if value is not None:
            setattr(reading, name, [str(end) for end in value] if name == "columns" else value)
    return Graph(*_core.read_graph(os.fsencode(path), reading))


def _from_matrices(layers: list[Any], directed: bool | None, weighted: bool | None) -> Graph:
    rows = [(layer.shape[1], *_arrays.compressed_rows(layer)) for layer in layers]
    return _converted(_core.from_matrices(rows, directed, weighted))


def _from_networkx(source: Any, **options: Any) -> Graph:
    """Walks the dicts of neighbours, which is several times faster than a view of the edges."""
    labels = list(source)
    number = {label: vertex for vertex, label in enumerate(labels)}
    rows = list(map(dict(source.adjacency()).__getitem__, labels))
    tails = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    neighbours = chain.from_iterable(rows)
    numbered = all(type(label) is int and label == u for u, label in enumerate(labels))
    heads = np.fromiter(neighbours if numbered else map(number.get, neighbours), np.int32)
    once = (tails <= heads) | source.is_directed()
    ends = np.column_stack((tails, heads))[once]
    edges = list(compress(_all_values(rows), once.tolist()))
    if source.is_multigraph():
        ends = np.repeat(ends, list(map(len, edges)), axis=0)
        edges = list(_all_values(edges))

    def attribute(name: str) -> list[Any]:
        return [data.get(name) for data in edges] if any(edges) else []

    return _from_attributed(len(labels), labels, ends, source.is_directed(), attribute, **options)


def _all_values(mappings: list[Any]) -> Iterator[Any]:
    return chain.from_iterable(mapping.values() for mapping in mappings)


def _from_igraph(source: Any, **options: Any) -> Graph:
    names = source.vs["name"] if "name" in source.vs.attributes() else []
    labels = names if len(set(names) - {None}) == source.vcount() else None
    ends = np.fromiter(chain.from_iterable(source.get_edgelist()), np.int32)

    def attribute(name: str) -> list[Any]:
        return source.es[name] if name in source.es.attributes() else []

    made = _from_attributed(
        source.vcount(), labels, ends, source.is_directed(), attribute, **options
    )
    if names and labels is None:
        made.notes.append("some names are missing or repeated, so the vertices go by number")
    return made


def _from_attributed(
    vertices: int,
    labels: list[Hashable] | None,
    ends: Array,
    has_arcs: bool,
    attribute: Callable[[str], list[Any]],
    *,
    directed: bool | None,
    weighted: bool | None,
    weight_column: str | None = None,
    layer_column: str | None = None,
) -> Graph:
    """`attribute` gives each edge's value of an attribute, or None."""

    def column(name: str, required: bool) -> list[Any]:
        values = attribute(name)
        if values.count(None) < len(values):
            return values
        if required and len(ends) > 0:
            raise InputError(f"the edges have no attribute {name!r}")
        return []

    found = [] if weighted is False else column(weight_column or "weight", bool(weight_column))
    try:
        weights = np.array([1 if weight is None else weight for weight in found], float)
    except (TypeError, ValueError) as error:
        raise InputError(f"an edge's weight is not a number: {error}") from None
    kinds = column(layer_column, True) if layer_column else []
    texts = np.array(["" if kind is None else str(kind) for kind in kinds], str)
    layer_names, layers = np.unique(texts, return_inverse=True)
    if len(layer_names) > _core.max_layers:
        raise InputError(f"{layer_column!r} has more values than {_core.max_layers} layers")
    names = [str(label).encode(errors="backslashreplace") for label in labels or ()]
    arcs = has_arcs and directed is not False

    def make(weights: Any) -> tuple[_core.Graph, _core.Dropped]:
        return _core.from_edges(vertices, ends, arcs, weights, layers, layer_names.tolist(), names)

    # As in a matrix, weights of 1 are none, unless repeated edges add them up.
    if not weighted and (weights == 1).all():
        plain = make(())
        if len(weights) == 0 or plain[1].repeated_edges == 0:
            return _converted(plain, labels)
    return _converted(make(weights), labels)
