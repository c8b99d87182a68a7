"""`graph_match`, with the arguments and the fields of graspologic's function of that name."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _arrays
from ._arrays import Array
from ._core import InputError
from ._graphs import graph
from ._match import match
from ._result import Result


class MatchResult(NamedTuple):
    #: Sorted.
    indices_A: Array
    #: The partner of each.
    indices_B: Array
    #: For the match p, the sum over layers of A[i, j] B[pi, pj], AB[i, pj] BA[pi, j] and S[i, pi].
    score: float
    #: For each search: score, n_iter, convex_solution, converged, verdict and confidence.
    misc: list[dict[str, Any]]


def graph_match(
    A: Any,
    B: Any,
    AB: Any = None,
    BA: Any = None,
    S: Any = None,
    partial_match: Any = None,
    init: Any = None,
    init_perturbation: float = 0.0,
    n_init: int = 1,
    shuffle_input: bool = True,
    maximize: bool = True,
    padding: str = "naive",
    n_jobs: int | None = None,
    max_iter: int = 30,
    tol: float = 0.01,
    verbose: int = 0,
    rng: int | np.random.Generator | None = None,
    transport: bool = False,
    transport_regularizer: float = 100,
    transport_tol: float = 5e-2,
    transport_max_iter: int = 1000,
    fast: bool = True,
    **settings: Any,
) -> MatchResult:
    """Matches adjacency matrices, or lists of them, by corrmatch's own search.

    `n_init` is the most searches: the first whose verdict is "matched" is the last. `n_jobs` is the
    number of threads, and `rng` gives the random seeds. `padding` and the arguments that tune FAQ
    and GOAT have no effect. Further keywords go to `match`.
    """
    if padding not in ("naive", "adopted"):
        raise InputError("padding is 'naive' or 'adopted'")
    if n_init < 1:
        raise InputError("n_init must be at least 1")
    problem = _problem(A, B, AB, BA, S, partial_match, init)
    if problem.ab and not maximize:
        raise InputError("maximize=False cannot be combined with AB and BA")
    searched = _doubled(problem) if problem.ab else problem if maximize else _reversed(problem)
    a, b = graph(searched.a), graph(searched.b)
    if a.weighted != b.weighted:  # The score counts weights that only one graph has.
        a, b = graph(searched.a, weighted=True), graph(searched.b, weighted=True)
    power = 0.5 if maximize else 1.0  # A least score depends on the weights as they are.
    given = {
        "weight_power": None if maximize else power,
        "seeds": searched.seeds,
        "start": searched.start,
        "similarity": searched.s / _unit(searched, a.directed and b.directed, power),
        "threads": max(n_jobs or 0, 0),
    }
    generator = np.random.default_rng(rng)
    runs = []
    for run in range(n_init):
        seed = run + 1 if rng is None else int(generator.integers(1 << 62))
        result = match(a, b, **{**given, "seed": seed, **settings})
        if verbose > 0:
            print(result)
        runs.append(_fields(problem, result))
        if maximize and result.verdict == "matched":
            break
    best = (max if maximize else min)(runs, key=lambda run: run.score)
    return best._replace(misc=[run.misc[0] for run in runs])


@dataclass(frozen=True)
class _Problem:
    """All matrices are sparse."""

    a: list[Any]
    b: list[Any]
    ab: list[Any]
    ba: list[Any]
    s: Any
    seeds: Array
    start: Any

    @property
    def shape(self) -> tuple[int, int]:
        return self.s.shape[0], self.s.shape[1]


def _sparse() -> Any:
    import scipy.sparse  # Not at the top, where it would double the time to import corrmatch.

    return scipy.sparse


def _layers(source: Any, name: str, shape: tuple[int, int] | None = None) -> list[Any]:
    if source is None and shape is not None:
        return []
    layers = []
    for layer in _arrays.layers_of(source):
        offsets, columns, values = _arrays.compressed_rows(layer)
        shape = shape or (layer.shape[0], layer.shape[0])
        if layer.shape != shape:
            raise InputError(f"{name} must have the shape {shape}, not {layer.shape}")
        layers.append(_sparse().csr_matrix((values.astype(float), columns, offsets), shape))
    if not layers:
        raise TypeError(f"{name} is a NumPy or SciPy matrix, or a list of them")
    return layers


def _problem(A: Any, B: Any, AB: Any, BA: Any, S: Any, partial_match: Any, init: Any) -> _Problem:
    a, b = _layers(A, "A"), _layers(B, "B")
    n, m = a[0].shape[0], b[0].shape[0]
    ab, ba = _layers(AB, "AB", (n, m)), _layers(BA, "BA", (m, n))
    if not (ab and ba):  # The missing one is zero, and so is their product.
        ab, ba = [], []
    if len(a) != len(b) or len(ab) != len(ba):
        raise InputError("A needs as many layers as B, and AB as many as BA")
    empty = _sparse().csr_matrix((n, m))
    if isinstance(partial_match, tuple):
        partial_match = np.column_stack(partial_match)
    pairs = np.atleast_2d([] if partial_match is None else partial_match)
    pairs = _arrays.two_columns(pairs, "partial_match")
    in_a = _arrays.vertex_numbers(pairs[:, 0], n, "partial_match")
    in_b = _arrays.vertex_numbers(pairs[:, 1], m, "partial_match")

    start = empty
    if init is not None:
        # Its rows and columns are the unseeded vertices, and then the padding.
        unseeded = max(n, m) - len(pairs)
        rows, columns = np.setdiff1d(np.arange(n), in_a), np.setdiff1d(np.arange(m), in_b)
        real = _layers(init, "init", (unseeded, unseeded))[0][: len(rows), : len(columns)].tocoo()
        start = _sparse().csr_matrix((real.data, (rows[real.row], columns[real.col])), (n, m))
    s = sum(_layers(S, "S", (n, m)), empty)
    return _Problem(a, b, ab, ba, s, np.column_stack((in_a, in_b)), start)


def _unit(problem: _Problem, directed: bool, power: float) -> float:
    """What one common edge of average weight adds to `score`. To the library it is worth 1."""
    unit = 1.0 if directed else 2.0
    for layers in (problem.a, problem.b):
        total = sum((np.abs(layer.data) ** (2 * power)).sum() for layer in layers)
        count = sum(layer.count_nonzero() for layer in layers)
        unit *= (total / count) ** (0.5 / power) if total > 0 else 1
    return unit


def _doubled(problem: _Problem) -> _Problem:
    """Bisected matching as that of the whole graph with its mirror image.

    Each block is a layer of its own, so only a match that swaps the sides keeps edges.
    """
    n, m = problem.shape

    def blocks(rows: tuple[int, int], columns: tuple[int, int], placed: dict[Any, Any]) -> Any:
        zero = _sparse().csr_matrix
        grid = [[placed.get((i, j), zero((rows[i], columns[j]))) for j in (0, 1)] for i in (0, 1)]
        return _sparse().bmat(grid, "csr")

    def whole(sides: tuple[int, int], *quarters: list[Any]) -> list[Any]:
        places = zip(((0, 0), (0, 1), (1, 0), (1, 1)), quarters, strict=True)
        return [blocks(sides, sides, {at: layer}) for at, layers in places for layer in layers]

    def both_ways(scores: Any) -> Any:
        return blocks((n, m), (m, n), {(0, 0): scores, (1, 1): scores.T})

    a = whole((n, m), problem.a, problem.ab, problem.ba, problem.b)
    b = whole((m, n), problem.b, problem.ba, problem.ab, problem.a)
    seeds = np.vstack((problem.seeds, problem.seeds[:, ::-1] + (n, m)))
    return _Problem(a, b, [], [], both_ways(problem.s), seeds, both_ways(problem.start))


def _reversed(problem: _Problem) -> _Problem:
    """A problem whose greatest score is this one's least.

    The larger graph becomes its complement, which shifts all scores alike. Diagonals, which the
    library drops, become similarity.
    """
    n, m = problem.shape
    s = problem.s.toarray()
    sides: tuple[list[Any], list[Any]] = ([], [])
    for layers in zip(problem.a, problem.b, strict=True):
        dense = [layer.toarray() for layer in layers]
        s += np.outer(dense[0].diagonal(), dense[1].diagonal())
        dense[n <= m] = dense[n <= m].max() - dense[n <= m]
        for side, matrix in zip(sides, dense, strict=True):
            np.fill_diagonal(matrix, 0)
            side.append(_sparse().csr_matrix(matrix))
    return _Problem(*sides, [], [], _sparse().csr_matrix(-s), problem.seeds, problem.start)


def _fields(problem: _Problem, result: Result) -> MatchResult:
    n, m = problem.shape
    rows, columns, confidence = result.index_a, result.index_b, result.confidence
    if problem.ab:  # Keep the first side's rows, and pair those that strayed with what is left.
        kept = (rows < n) & (columns < m)
        rows, columns, confidence = rows[kept], columns[kept], confidence[kept]
        strays = min(n, m) - len(rows)
        rows = np.r_[rows, np.setdiff1d(np.arange(n), rows)[:strays]]
        columns = np.r_[columns, np.setdiff1d(np.arange(m), columns)[:strays]]
        order = np.argsort(rows)
        rows, columns = rows[order], columns[order]
        confidence = np.r_[confidence, np.zeros(strays)][order]
    p = _sparse().csr_matrix((np.ones(len(rows)), (rows, columns)), (n, m))
    score = float(
        sum(a.multiply(p @ b @ p.T).sum() for a, b in zip(problem.a, problem.b, strict=True))
        + sum(ab.multiply(p @ ba @ p).sum() for ab, ba in zip(problem.ab, problem.ba, strict=True))
        + len(problem.a) * problem.s.multiply(p).sum()
    )
    misc = {
        "score": score,
        "n_iter": result.report["candidates_tried"],
        "convex_solution": _sparse().csr_array((confidence, (rows, columns)), (n, m)),
        "converged": result.report["ending"] in ("solved", "exhausted"),
        "verdict": result.verdict,
        "confidence": confidence,
    }
    return MatchResult(rows, columns, score, [misc])
