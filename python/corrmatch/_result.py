"""A finished match. Labels become Python objects only when they are asked for."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from . import _core, _display, _plot
from ._arrays import Array
from ._display import Path

Namer = Callable[[Array], list[Any]]


class Result:
    """One row for each vertex of the smaller graph, in the order of A."""

    _answer: _core.Answer | None = None  # Pickles have none.

    def __init__(
        self,
        rows: Array,
        alternatives: Array,
        namers: tuple[Namer, Namer],
        summary: str,
        report: str,
        absent: tuple[Array, Array] | None = None,
        answer: _core.Answer | None = None,
    ) -> None:
        self._answer = answer
        self._alternatives = alternatives
        self._namers = namers
        #: The rows' vertex numbers: positions in a matrix, or in `Graph.labels`.
        self.index_a: Array = rows["a"].astype(np.intp)
        self.index_b: Array = rows["b"].astype(np.intp)
        #: The probability that each row is right.
        self.confidence: Array = rows["score"].copy()
        #: For each vertex of A, and of B, the probability that the other graph lacks it.
        self.absent_a: Array = absent[0] if absent else np.empty(0)
        self.absent_b: Array = absent[1] if absent else np.empty(0)
        #: What the command prints, and what its --report writes.
        self.summary = summary
        self.report: dict[str, Any] = json.loads(report)
        #: "matched", "partial" or "no-match".
        self.verdict: str = self.report["verdict"]
        self.common_edges: int = self.report["common_edges"]
        self.rho: float = self.report["rho"]

    @cached_property
    def a(self) -> list[Any]:
        """The rows' labels in A."""
        return self._namers[0](self.index_a)

    @cached_property
    def b(self) -> list[Any]:
        """The rows' labels in B."""
        return self._namers[1](self.index_b)

    @cached_property
    def mapping(self) -> dict[Any, Any]:
        """From a label in A to its partner's in B."""
        return dict(zip(self.a, self.b, strict=True))

    @cached_property
    def alternatives(self) -> list[tuple[Any, Any, float]]:
        """A label in A, one in B and their probability, as many as the setting asked for."""
        pairs = self._alternatives
        a, b = self._namers[0](pairs["a"]), self._namers[1](pairs["b"])
        return list(zip(a, b, pairs["score"].tolist(), strict=True))

    @cached_property
    def unmatched(self) -> list[tuple[str, Any, float]]:
        """Each vertex as "a" or "b", its label, and the probability that it has no counterpart."""
        sides = zip("ab", self._namers, (self.absent_a, self.absent_b), strict=True)
        return [
            (side, label, probability)
            for side, take, absent in sides
            for label, probability in zip(
                take(np.arange(len(absent))), absent.tolist(), strict=True
            )
        ]

    def to_frame(self, table: str = "match") -> Any:
        """A pandas DataFrame of the "match", the "alternatives" or the "unmatched".

        The columns are those of the command's files.
        """
        import pandas

        if table == "match":
            columns: list[Any] = [self.a, self.b, self.confidence]
        elif table in ("alternatives", "unmatched"):
            columns = [[row[i] for row in getattr(self, table)] for i in range(3)]
        else:
            raise _core.InputError("table is 'match', 'alternatives' or 'unmatched'")
        titles = ("graph", "name", "absent") if table == "unmatched" else ("a", "b", "confidence")
        columns = [*map(_display.label_column, columns[:2]), np.asarray(columns[2], float)]
        return pandas.DataFrame(dict(zip(titles, columns, strict=True)))

    def plot(self, vertex: Any = None) -> Any:
        """A Matplotlib figure of the confidences, and of one row's neighbours in both graphs.

        `vertex` is a label in A. By default it is a sure row with many neighbours.
        """
        return _plot.plot(self, vertex)

    def aligned(self, path: Path | None = None) -> Any:
        """Both graphs as one, with each pair as one node, as the command's --aligned makes it.

        It is written to `path` as GraphML, or else returned as a NetworkX graph.
        """
        return _display.aligned(self._whole(), path)

    def to_html(self, path: Path | None = None) -> str | None:
        """The report as one page, written to `path` or else returned."""
        return _display.written(self._whole().page(), path)

    def _whole(self) -> _core.Answer:
        if self._answer is None:
            raise _display.missing_graphs()
        return self._answer

    def _repr_html_(self) -> str:
        top = slice(_display.ROWS_DISPLAYED)
        a, b = (
            (self.a[top], self.b[top])
            if "a" in vars(self) and "b" in vars(self)
            else (self._namers[0](self.index_a[top]), self._namers[1](self.index_b[top]))
        )
        rows = zip(a, b, self.confidence[top], strict=True)
        return _display.notebook_html(self.summary, ("a", "b", "confidence"), rows, len(self))

    def __getstate__(self) -> dict[str, Any]:
        """Pickles hold the labels, not the means to make them, nor the graphs."""
        labelled = {name: getattr(self, name) for name in ("a", "b", "alternatives", "unmatched")}
        return {**vars(self), **labelled, "_namers": None, "_answer": None}

    def __len__(self) -> int:
        return len(self.confidence)

    def __str__(self) -> str:
        return self.summary.rstrip("\n")

    def __repr__(self) -> str:
        return (
            f"Result(verdict={self.verdict!r}, rows={len(self)}, common_edges={self.common_edges})"
        )
