"""`align`: one naming for many graphs."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from . import _arrays, _core, _display, _jobs
from ._arrays import Array
from ._core import InputError, Progress
from ._display import Path
from ._graph import Labels, as_bytes
from ._graphs import graph
from ._result import Namer


class Alignment:
    """One row for each vertex of the underlying network. Every vertex is in exactly one."""

    def __init__(
        self,
        cells: Array,
        confidence: Array,
        names: list[Any],
        namers: list[Namer],
        summary: str,
        report: str,
        naming: _core.Naming | None = None,
    ) -> None:
        self._namers = namers
        self._naming = naming
        #: What the graphs are called.
        self.names = names
        #: For each row and graph, the vertex's number, or -1 where the graph lacks it.
        self.index: Array = cells.reshape(-1, len(names)).astype(np.intp)
        #: The probability that all vertices of a row are the same.
        self.confidence: Array = confidence
        self.summary = summary
        self.report: dict[str, Any] = json.loads(report)
        self.verdict: str = self.report["verdict"]

    @cached_property
    def rows(self) -> list[tuple[Any, ...]]:
        """For each row, its label in each graph, or None."""
        return self._rows(self.index)

    def _rows(self, index: Array) -> list[tuple[Any, ...]]:
        columns = []
        for take, vertices in zip(self._namers, index.T, strict=True):
            taken = iter(take(vertices[vertices >= 0]))
            columns.append([next(taken) if has else None for has in (vertices >= 0).tolist()])
        return list(zip(*columns, strict=True))

    def mapping(self, first: Any, second: Any) -> dict[Any, Any]:
        """From a label in one graph to its partner's in another. Give their names or positions."""
        i, j = (self.names.index(x) if x in self.names else x for x in (first, second))
        both = self.index[(self.index[:, [i, j]] >= 0).all(axis=1)]
        labels = self._namers[i](both[:, i]), self._namers[j](both[:, j])
        return dict(zip(*labels, strict=True))

    def to_frame(self) -> Any:
        """A pandas DataFrame with a column for each graph, and `confidence`."""
        import pandas

        columns = [_display.label_column(list(column)) for column in zip(*self.rows, strict=True)]
        columns.append(pandas.Series(self.confidence))
        return pandas.concat(columns, axis=1).set_axis([*self.names, "confidence"], axis=1)

    def to_html(self, path: Path | None = None) -> str | None:
        """The report as one page, written to `path` or else returned."""
        return _display.written(self._whole().page(), path)

    def aligned(self, path: Path | None = None) -> Any:
        """All graphs as one: written to `path` as GraphML, or else returned as a NetworkX graph."""
        return _display.aligned(self._whole(), path)

    def _whole(self) -> _core.Naming:
        if self._naming is None:
            raise _display.missing_graphs()
        return self._naming

    def _repr_html_(self) -> str:
        top = self._rows(self.index[: _display.ROWS_DISPLAYED])
        rows = [(*row, p) for row, p in zip(top, self.confidence, strict=False)]
        return _display.notebook_html(self.summary, [*self.names, "confidence"], rows, len(self))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_naming": None}

    def __len__(self) -> int:
        return len(self.confidence)

    def __str__(self) -> str:
        return self.summary.rstrip("\n")

    def __repr__(self) -> str:
        return f"Alignment(verdict={self.verdict!r}, graphs={len(self.names)}, rows={len(self)})"


def align(
    graphs: Any,
    *,
    vertices: Any = None,
    directed: bool | None = None,
    weighted: bool | None = None,
    comm: Any = None,
    store: Path | None = None,
    resume: bool = False,
    checkpoint_seconds: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancelled: Callable[[], object] | None = None,
    **settings: Any,
) -> Alignment:
    """Names the vertices of two or more graphs consistently.

    graphs: a list of anything that `graph` takes, or a dict of them by name.
    vertices: a table of attributes for each graph, in a list or a dict likewise.
    The other arguments are those of `match`. `time_limit` holds for the whole.
    """
    job = _jobs.new_job(comm, store, resume, checkpoint_seconds, progress, cancelled, settings)

    def prepare() -> tuple[list[Any], list[bytes], list[Any], list[str]]:
        if _arrays.is_path(graphs) or not isinstance(graphs, Mapping | list | tuple):
            raise TypeError("graphs is a list of graphs, or a dict of them by name")
        if isinstance(graphs, Mapping):
            names, sources = list(graphs), list(graphs.values())
        else:
            sources = list(graphs)
            names = [os.fsdecode(x) if _arrays.is_path(x) else i for i, x in enumerate(sources)]
        tables = vertices
        if isinstance(tables, Mapping):
            if unknown := [name for name in tables if name not in names]:
                raise InputError(f"vertices: no graph is named {unknown[0]!r}")
            tables = [tables.get(name) for name in names]
        made = [
            graph(source, vertices=table, directed=directed, weighted=weighted)
            for source, table in zip(sources, _jobs.one_each(tables, len(sources)), strict=True)
        ]
        job.graphs = [each._core for each in made]
        notes = [f"{name}: {note}" for name, g in zip(names, made, strict=True) for note in g.notes]
        return names, as_bytes(names), [each._labels.objects for each in made], notes

    names, job.labels, objects, notes = _jobs.on_rank_zero(comm, prepare)
    job.notes = as_bytes(notes)
    found = job.align()
    namers: list[Namer] = [Labels(*pair).take for pair in zip(objects, found["names"], strict=True)]
    return Alignment(
        found["cells"],
        found["confidence"],
        names,
        namers,
        found["summary"],
        found["report"],
        found["naming"],
    )
