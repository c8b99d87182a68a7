"""Users' graphs as the library's."""

import os
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, compress
from typing import Any

import numpy as np

from . import _arrays, _core, _frames
from ._arrays import Array
from ._attributes import add_attribute, with_vertices
from ._core import InputError
from ._graph import Graph, as_bytes, converted, from_matrices, numbered_layers, read_options


def graph(
    source: Any,
    *,
    vertices: Any = None,
    directed: bool | None = None,
    weighted: bool | None = None,
    **options: Any,
) -> Graph:
    """Converts a path, a DataFrame, a matrix, a list of matrices, or a NetworkX or igraph graph.

    `vertices` is a table of their attributes: a DataFrame, a path, an array with a row for each
    vertex, or a dict of columns, each a list in the order of the vertices or a dict by label.
    `directed` and `weighted` say how to take a source that does not say, and False discards what it
    has. A path or a DataFrame takes the command's other options for reading, such as `columns`.
    NetworkX and igraph graphs take `weight_column` and `layer_column`, which name edge attributes.
    """
    if vertices is not None:
        return with_vertices(
            graph(source, directed=directed, weighted=weighted, **options), vertices
        )
    if isinstance(source, Graph):
        if (
            options
            or directed not in (None, source.directed)
            or weighted not in (None, source.weighted)
        ):
            raise InputError("a Graph is read already: give the options to corrmatch.graph")
        return source
    if _arrays.is_path(source):
        reading = read_options(directed=directed, weighted=weighted, **options)
        return Graph(*_core.read_graph(os.fsencode(source), reading))
    if _frames.is_frame(source):
        return _frames.from_frame(source, directed=directed, weighted=weighted, **options)
    if _arrays.is_instance(source, "networkx", "Graph"):
        return _from_networkx(source, directed=directed, weighted=weighted, **options)
    if _arrays.is_instance(source, "igraph", "Graph"):
        return _from_igraph(source, directed=directed, weighted=weighted, **options)
    if layers := _arrays.layers_of(source):
        return from_matrices(layers, directed, weighted, **options)
    raise TypeError(
        f"a graph is a path, a DataFrame, a NumPy or SciPy adjacency matrix, a list of such "
        f"matrices, or a NetworkX or igraph graph, not this {type(source).__name__}. For edges, "
        f"see from_edges"
    )


def from_edges(
    edges: Any, weights: Any = None, *, vertices: int | None = None, directed: bool = False
) -> Graph:
    """A graph from pairs of vertex numbers. By default the greatest number is the last vertex."""
    limit = _arrays.MOST_VERTICES if vertices is None else vertices
    ends = _arrays.vertex_numbers(_arrays.two_columns(edges, "edges"), limit, "edges")
    count = int(ends.max(initial=-1)) + 1 if vertices is None else vertices
    weights = () if weights is None else weights
    return converted(_core.Edges(count, ends).finish(directed, weights, (), [], _core.Repeats.add))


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

    made = _from_attributed(len(labels), labels, ends, source.is_directed(), attribute, **options)
    known = [data for _, data in source.nodes(data=True)]
    for name in dict.fromkeys(chain.from_iterable(known)):
        add_attribute(made, str(name), [data.get(name) for data in known], evidence=False)
    return made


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
    for name in source.vs.attributes():
        if name != "name" or labels is None:
            add_attribute(made, name, source.vs[name], evidence=False)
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
    texts = ["" if kind is None else str(kind) for kind in kinds]
    layers, layer_names = numbered_layers(texts, str(layer_column))
    names = as_bytes(labels or ())
    arcs = has_arcs and directed is not False

    def make(weights: Any) -> tuple[_core.Graph, _core.Dropped, list[str]]:
        edges = _core.Edges(vertices, ends)
        made = edges.finish(arcs, weights, layers, layer_names, _core.Repeats.add)
        made[0].set_names(names)
        return made

    # As in a matrix, weights of 1 are none, unless repeated edges add them up.
    if not weighted and (weights == 1).all():
        plain = make(())
        if len(weights) == 0 or plain[1].repeated_edges == 0:
            return converted(plain, labels)
    return converted(make(weights), labels)
