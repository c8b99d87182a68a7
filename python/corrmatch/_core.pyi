# The compiled module, from python/src. A test compares the two.
from collections.abc import Callable, Sequence
from enum import Enum
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: Records with the fields a, b and score.
_ScoredPairs = NDArray[np.void]
#: The number of columns, and the offsets, indices and values of compressed rows.
_Csr = tuple[int, ArrayLike, ArrayLike, ArrayLike]

version: str
max_layers: int
store_format_version: int

class InputError(ValueError): ...

class Names:
    def empty(self) -> bool: ...
    def take(self, vertices: ArrayLike, /) -> list[str]: ...

class Dropped:
    self_loops: int
    repeated_edges: int

class Graph:
    directed: bool
    weighted: bool
    names: Names
    def size(self) -> int: ...
    def edges(self) -> int: ...

class ReadOptions:
    format: str
    directed: bool | None
    weighted: bool | None
    layers: bool
    header: bool | None
    separator: str
    columns: list[str]
    weight_column: str
    layer_column: str
    names: str
    graph: int | None

class PairKind(Enum):
    seeds = 0
    similarity = 1
    start = 2

class Progress:
    candidates: int
    budget: int | None
    best_overlap: int
    phase: str
    pairs: int
    seconds: float

class Settings:
    def assign(self, name: str, texts: Sequence[str], /) -> None: ...
    def validate(self) -> None: ...

class _Found(TypedDict):
    rows: _ScoredPairs
    alternatives: _ScoredPairs
    names: tuple[Names, Names]
    summary: str
    report: str

class Job:
    settings: Settings
    notes: list[str]
    seconds_reading: float
    communicator: int | None
    store: str | bytes
    resume: bool
    checkpoint_seconds: float
    progress: Callable[[Progress], object] | None
    cancelled: Callable[[], object] | None
    def set_input(
        self,
        a: Graph,
        b: Graph,
        seeds: _ScoredPairs,
        similarity: _ScoredPairs,
        start: _ScoredPairs,
        /,
    ) -> None: ...
    def run(self) -> _Found: ...

def from_matrices(
    layers: Sequence[_Csr], directed: bool | None, weighted: bool | None, /
) -> tuple[Graph, Dropped]: ...
def from_edges(
    vertices: int,
    ends: ArrayLike,
    directed: bool,
    weights: ArrayLike,
    layers: ArrayLike,
    layer_names: Sequence[str],
    names: Sequence[bytes],
    /,
) -> tuple[Graph, Dropped]: ...
def read_graph(path: str | bytes, options: ReadOptions, /) -> tuple[Graph, list[str]]: ...
def read_pairs(path: str | bytes, a: Graph, b: Graph, kind: PairKind, /) -> _ScoredPairs: ...
def check_seal(path: str | bytes, /) -> None: ...
def settings() -> list[tuple[str, str, str | None]]: ...
