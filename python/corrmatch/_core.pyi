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

class Repeats(Enum):
    add = 0
    counts = 1
    scores = 2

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
    def copy(self) -> Graph: ...
    def offsets(self) -> NDArray[np.uint32]: ...
    def neighbours(self, vertex: int, /) -> NDArray[np.int32]: ...
    def attribute_names(self) -> list[str]: ...
    def set_names(self, names: Sequence[bytes], /) -> bool: ...
    def set_numbers(
        self, name: bytes, numbers: ArrayLike, width: int, evidence: bool, /
    ) -> None: ...
    def set_cells(self, name: bytes, cells: Sequence[bytes], evidence: bool, /) -> None: ...
    def read_vertices(self, path: bytes, /) -> list[str]: ...

class Edges:
    def __init__(self, vertices: int, ends: ArrayLike, /) -> None: ...
    def finish(
        self,
        directed: bool,
        weights: ArrayLike,
        layers: ArrayLike,
        layer_names: Sequence[str],
        repeats: Repeats,
        /,
    ) -> tuple[Graph, Dropped, list[str]]: ...

class EdgeColumns:
    first: int
    second: int
    weight: int | None
    layer: int | None
    direction: int | None
    directed: bool
    dashes: bool
    repeats: Repeats
    def __init__(self, top: bytes, options: ReadOptions, /) -> None: ...
    def note(self) -> str: ...
    def needs_parsing(self) -> bool: ...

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

class Answer:
    def graphs(self) -> tuple[Graph, Graph]: ...
    def page(self) -> str: ...
    def write_aligned(self, path: bytes, /) -> None: ...

class Naming:
    def write_aligned(self, path: bytes, /) -> None: ...
    def page(self) -> str: ...

class _Aligned(TypedDict):
    cells: NDArray[np.int32]
    confidence: NDArray[np.float64]
    names: list[Names]
    summary: str
    report: str
    naming: Naming | None

class _Found(TypedDict):
    absent: tuple[NDArray[np.float32], NDArray[np.float32]]
    answer: Answer | None
    rows: _ScoredPairs
    alternatives: _ScoredPairs
    names: tuple[Names, Names]
    summary: str
    report: str

class Job:
    settings: Settings
    notes: list[bytes]
    graphs: list[Graph]
    labels: list[bytes]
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
    def align(self) -> _Aligned: ...

def from_matrices(
    layers: Sequence[_Csr], directed: bool | None, weighted: bool | None, /
) -> tuple[Graph, Dropped, list[str]]: ...
def edges_of_integers(
    first: ArrayLike, second: ArrayLike, /
) -> tuple[Edges, NDArray[np.int64]]: ...
def edges_of_texts(first: ArrayLike, second: ArrayLike, /) -> Edges | None: ...
def parse_table(text: bytes, options: ReadOptions, /) -> tuple[Graph, list[str]]: ...
def named_ends(titles: Sequence[bytes], /) -> tuple[int, int] | None: ...
def write_text(path: bytes, text: str, /) -> None: ...
def read_graph(path: str | bytes, options: ReadOptions, /) -> tuple[Graph, list[str]]: ...
def read_pairs(
    path: str | bytes, a: Graph, b: Graph, kind: PairKind, skip_unknown: bool, /
) -> tuple[_ScoredPairs, list[str]]: ...
def check_seal(path: str | bytes, /) -> None: ...
def settings() -> list[tuple[str, str, str | None]]: ...
