"""Runs one other matcher: python peers.py NAME PAIR_FOLDER MATCH_FILE [NUMBER ...].

Prints the seconds that the matching alone took, as JSON. Each peer imports its own package, so
that one can run without the others.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment, quadratic_assignment

Matrix = NDArray[np.float64]
Partners = NDArray[np.int64]
Matcher = Callable[[Matrix, Matrix], Partners]


def bapg(epsilon: float = 0.1, iterations: float = 500) -> Matcher:
    from ot.gromov import BAPG_gromov_wasserstein

    def run(a: Matrix, b: Matrix) -> Partners:
        plan = BAPG_gromov_wasserstein(a, b, epsilon=epsilon, max_iter=int(iterations), tol=1e-6)
        return np.asarray(linear_sum_assignment(np.nan_to_num(plan), maximize=True)[1])

    return run


def graspologic() -> Matcher:
    from graspologic.match import graph_match

    return lambda a, b: np.asarray(graph_match(a, b, rng=0).indices_B)


def faq() -> Matcher:
    return lambda a, b: np.asarray(quadratic_assignment(a, b, options={"maximize": True}).col_ind)


PEERS: dict[str, Callable[..., Matcher]] = {
    "bapg": bapg,
    "graspologic": graspologic,
    "faq": faq,
}


def read(path: Path) -> tuple[list[str], list[tuple[int, int, float]]]:
    numbers: dict[str, int] = {}
    edges = []
    lines = path.read_text().splitlines()
    weighted = lines[0] == "source target weight"
    for words in map(str.split, lines[weighted:]):
        ends = [numbers.setdefault(name, len(numbers)) for name in words[:2]]
        if len(ends) == 2:
            edges.append((ends[0], ends[1], float(words[2]) if weighted else 1))
    return list(numbers), edges


def main(name: str, pair: str, output: str, *numbers: str) -> None:
    (names_a, edges_a), (names_b, edges_b) = (read(Path(pair, f"{side}.edges")) for side in "ab")
    size = max(len(names_a), len(names_b))
    a, b = np.zeros((2, size, size))
    for matrix, edges in ((a, edges_a), (b, edges_b)):
        for u, x, weight in edges:
            matrix[u, x] = matrix[x, u] = weight
    matcher = PEERS[name](*map(float, numbers))
    start = time.perf_counter()
    partners = matcher(a, b)
    print(json.dumps({"seconds": time.perf_counter() - start}))
    pairs = zip(names_a, partners, strict=False)
    Path(output).write_text("".join(f"{u}\t{names_b[v]}\n" for u, v in pairs if v < len(names_b)))


if __name__ == "__main__":
    main(*sys.argv[1:])
