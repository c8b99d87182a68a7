"""What Python adds to a match. It needs the package, as with PYTHONPATH=build/python.

The base is the library's own time for the search within the same call. Converting the graphs, which
a C++ caller also pays for, therefore counts as added. Only the reading of files does not.
"""

import time
import timeit
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import scipy.sparse
from harness import FIRST_SEED, PROGRAM, execute, random_pair, row, scratch


def _matrix(path: Any) -> Any:
    """Of a generated edge list, whose names are the numbers from 0."""
    text = path.read_text()
    lines = [line for line in text.splitlines() if " " in line]
    ends = np.array(" ".join(lines).split(), np.int32).reshape(-1, 2)
    n = int(ends.max()) + 1
    half = scipy.sparse.csr_array((np.ones(len(ends)), ends.T), (n, n))
    return half + half.T


def _added(n: int, form: str, a: Any, b: Any, repeats: int) -> Any:
    import corrmatch  # Here, so that the other suites run without the package.

    bases, added = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        result = corrmatch.match(a, b, threads=1)
        whole = time.perf_counter() - start
        base = result.report["seconds"] - (form != "paths") * result.report["seconds_reading"]
        bases.append(base)
        added.append(whole - base)
    base, extra = median(bases), median(added)
    row(
        n,
        form,
        result.verdict,
        f"{base * 1e3:.1f} ms",
        f"{extra * 1e3:.1f} ms",
        f"{extra / base:.1%}",
    )
    return result


def _compare(n: int, degree: int, repeats: int) -> list[Any]:
    pair = random_pair(n, degree, 0.9, FIRST_SEED)
    files = [pair / "a.edges", pair / "b.edges"]
    table = scratch() / "match.tsv"
    seconds = execute([PROGRAM, "match", *files, "-o", table, "--threads", 1]).seconds
    mapping = _added(n, "paths", files[0], files[1], repeats).mapping
    same = mapping == dict(line.split()[:2] for line in table.read_text().splitlines()[1:])
    row(n, "the command", "the same match" if same else "ANOTHER MATCH", f"{seconds * 1e3:.1f} ms")
    matrices = [_matrix(file) for file in files]
    _added(n, "SciPy", matrices[0], matrices[1], repeats)
    return matrices


def small() -> None:
    import igraph
    import networkx

    n, repeats = 500, 21
    a, b = _compare(n, 50, repeats)
    forms = {
        "NumPy": lambda matrix: matrix.toarray(),
        "igraph": lambda matrix: igraph.Graph(n, np.argwhere(np.triu(matrix.toarray())).tolist()),
        "NetworkX": networkx.from_scipy_sparse_array,
    }
    for name, form in forms.items():
        _added(n, name, form(a), form(b), repeats)


def large() -> None:
    _compare(10**6, 10, 1)


def frames() -> None:
    """`corrmatch.graph` on 10^7 edges among 10^6 vertices. Each time is the least of three."""
    import corrmatch
    import pandas

    n = 10**6
    generator = np.random.default_rng(FIRST_SEED)
    ends = generator.integers(n, size=(2, 10**7))
    arcs = scipy.sparse.csr_array((np.ones(ends.shape[1], bool), ends), (n, n))
    symmetric = (arcs + arcs.T).astype(float)

    def frame(names: Any) -> Any:
        return pandas.DataFrame({"source": names[ends[0]], "target": names[ends[1]]})

    forms = {
        "SciPy, symmetric CSR": lambda: symmetric,
        "SciPy, symmetric COO": symmetric.tocoo,
        "SciPy, CSR with each edge once": lambda: arcs.astype(float),
        "DataFrame of small numbers": lambda: frame(np.arange(n)),
        "DataFrame of 18-digit numbers": lambda: frame(generator.integers(10**17, 10**18, n)),
        "DataFrame of text": lambda: frame(np.array([f"gene{u}" for u in range(n)], object)),
    }
    for name, make in forms.items():
        convert = partial(corrmatch.graph, make(), directed=False)
        row(name, f"{min(timeit.repeat(convert, number=1, repeat=3)):.2f} s")


BENCHMARKS = [small, large, frames]
