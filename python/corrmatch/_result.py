"""A finished match. Labels become Python objects only when they are asked for."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ._arrays import Array

Namer = Callable[[Array], list[Any]]


class Result:
    """One row for each vertex of the smaller graph, in the order of A."""

    def __init__(
        self,
        rows: Array,
        alternatives: Array,
        namers: tuple[Namer, Namer],
        summary: str,
        report: str,
    ) -> None:
        self._alternatives = alternatives
        self._namers = namers
        #: The rows' vertex numbers: positions in a matrix, or in `Graph.labels`.
        self.index_a: Array = rows["a"].astype(np.intp)
        self.index_b: Array = rows["b"].astype(np.intp)
        #: The probability that each row is right.
        self.confidence: Array = rows["score"].copy()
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

    def __getstate__(self) -> dict[str, Any]:
        """Pickles hold the labels, not the means to make them."""
        labelled = {"a": self.a, "b": self.b, "alternatives": self.alternatives}
        return {**vars(self), **labelled, "_namers": None}

    def __len__(self) -> int:
        return len(self.confidence)

    def __str__(self) -> str:
        return self.summary.rstrip("\n")

    def __repr__(self) -> str:
        return (
            f"Result(verdict={self.verdict!r}, rows={len(self)}, common_edges={self.common_edges})"
        )
