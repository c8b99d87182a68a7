"""A graph in the library's form, and what its vertices go by."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._core import InputError

Objects = Sequence[Hashable] | Array | None


@dataclass(frozen=True)
class Labels:
    """What a graph's vertices go by: the user's objects, or else a file's names, or numbers."""

    objects: Objects
    names: _core.Names

    def take(self, vertices: Array) -> list[Any]:
        labels: list[Any]
        if isinstance(self.objects, np.ndarray):
            labels = self.objects[vertices].tolist()
        elif self.objects is not None:
            labels = [self.objects[vertex] for vertex in vertices.tolist()]
        else:
            labels = vertices.tolist() if self.names.empty() else self.names.take(vertices)
        return labels


class Graph:
    """A graph in the library's form, which `match` takes with no further conversion."""

    def __init__(self, core: _core.Graph, notes: list[str], objects: Objects = None) -> None:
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

    @property
    def attributes(self) -> list[str]:
        """The names of the vertex attributes."""
        return self._core.attribute_names()

    def _find(self, labels: Sequence[Any] | Array, as_text: bool = False) -> Array:
        """Their numbers, or -1. With `as_text`, 7 is "7" if no label is found as it is."""
        number = {label: vertex for vertex, label in enumerate(self.labels)}
        wanted = labels.tolist() if isinstance(labels, np.ndarray) else labels
        found = np.array([number.get(label, -1) for label in wanted], np.int32)
        if as_text and (found < 0).all():
            number = {str(label): vertex for label, vertex in number.items()}
            found = np.array([number.get(str(label), -1) for label in wanted], np.int32)
        return found

    def _is_numbered(self) -> bool:
        return self._labels.objects is None and self._labels.names.empty()

    def _unknown(self, label: Any) -> str:
        hint = self._labels.objects is None and not self._is_numbered() and type(label) is not str
        label = label.item() if isinstance(label, np.generic) else label
        return f"{label!r} is not a vertex" + (" (a file's names are str)" if hint else "")

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self._core, self.notes, self._labels.objects)

    def __repr__(self) -> str:
        return (
            f"Graph(vertices={self.vertices}, edges={self.edges}, directed={self.directed}, "
            f"weighted={self.weighted})"
        )


def converted(
    made: tuple[_core.Graph, _core.Dropped, list[str]], objects: Objects = None, lone_rows: int = 0
) -> Graph:
    """`lone_rows` of the self-loops stand for vertices without edges."""
    core, dropped, notes = made
    counts = {
        "self-loops dropped": dropped.self_loops - lone_rows,
        "repeated edges merged": dropped.repeated_edges,
    }
    notes += [f"{what}: {count}" for what, count in counts.items() if count > 0]
    return Graph(core, notes, objects)


def from_matrices(
    layers: list[Any], directed: bool | None, weighted: bool | None, objects: Objects = None
) -> Graph:
    rows = [(layer.shape[1], *_arrays.compressed_rows(layer)) for layer in layers]
    made = _core.from_matrices(rows, directed, weighted)
    if objects is not None:
        made[0].set_names(as_bytes(objects))
    return converted(made, objects)


def as_bytes(labels: Sequence[Any] | Array) -> list[bytes]:
    return [str(label).encode(errors="backslashreplace") for label in labels]


def numbered_layers(kinds: Any, what: str) -> tuple[Array, list[str]]:
    """Each edge's layer, and the layers' names."""
    names, layers = np.unique(np.asarray(kinds, str), return_inverse=True)
    if len(names) > _core.max_layers:
        raise InputError(f"{what!r} has more values than {_core.max_layers} layers")
    return layers, names.tolist()


def read_options(**options: Any) -> _core.ReadOptions:
    reading = _core.ReadOptions()
    for name, value in options.items():
        if not hasattr(reading, name):
            known = ", ".join(word for word in dir(reading) if not word.startswith("_"))
            raise TypeError(f"{name} is not an option for reading; those are {known}")
        if value is not None:
            setattr(reading, name, [str(end) for end in value] if name == "columns" else value)
    return reading
