"""Low correlations at large n: reach, the speed of a step, teams, and a projection."""

import os
import sys
from math import ceil, log2
from shutil import rmtree

from harness import (
    BYTES_A_SECOND,
    LATENCY,
    PROGRAM,
    SHARED,
    execute,
    match,
    random_pair,
    row,
    seeds,
)
from memory import match_with_memory

SEED = seeds(1)[0]
#: A hard instance takes minutes.
INSTANCES = int(os.environ.get("CORRMATCH_INSTANCES", "3"))
SOLVED = 0.99


def reach(*cases: tuple[int, int, float, int]) -> None:
    """On 2 ranks. A limit of 0 is a default run."""
    row("n", "degree", "rho", "limit", "solved", "seconds", "MB", "engine")
    for n, degree, rho, limit in cases:
        runs = []
        for seed in seeds(INSTANCES):
            pair = random_pair(n, degree, rho, seed)
            runs.append(match_with_memory(pair, *(["--time-limit", limit] if limit else [])))
            rmtree(pair)
        solved = f"{sum(run.right >= SOLVED for run, _ in runs)} of {len(runs)}"
        seconds = ", ".join(f"{run.seconds:.1f}" for run, _ in runs)
        megabytes = round(max(peak for _, peak in runs) / 1e6)
        row(n, degree, rho, limit, solved, seconds, megabytes, runs[0][0].report["engine"])


def low_degrees() -> None:
    reach((20_000, 30, 0.7, 0), (100_000, 10, 0.7, 300))


def degree_170() -> None:
    reach((30_000, 170, 0.65, 300))


def degree_100() -> None:
    reach((100_000, 100, 0.68, 600))


def small_graphs() -> None:
    reach((5000, 70, 0.6, 300), (2000, 200, 0.57, 300), (500, 80, 0.48, 600))


def steps(n: int, count: int, threads: int) -> tuple[float, list[list[float]]]:
    """The seconds of the features, and the figures of each step, at degree 100."""
    lines = execute([PROGRAM.parent / "stream_steps", n, 100, 0.68, SEED, count], threads).output
    features, *rest = ([float(word) for word in line.split()] for line in lines.splitlines())
    return features[0], rest


def beside_sketch() -> None:
    """The third step, which has votes and an echo. The sketch's first two compile its kernels."""
    if not SHARED.exists():
        return
    n, script = (
        20_000,
        (
            "import sys, time; sys.path.append(sys.argv[1]); from stream import *\n"
            "n = int(sys.argv[2]); *graphs, _ = sparse_pair(n, 100, 0.68, 0)\n"
            "matrix = lambda o, t: scipy.sparse.csr_matrix((np.ones(len(t), f32), t, o), (n, n))\n"
            "run = steps(*(matrix(*g) for g in graphs), 0.68, 256); next(run); next(run)\n"
            "start = time.time(); next(run); print(time.time() - start)"
        ),
    )
    row("n", "threads", "ours, s", "the sketch, s", "ratio")
    theirs = float(execute([sys.executable, "-B", "-c", script, SHARED / "sketches", n], 2).output)
    ours = steps(n, 3, 2)[1][2][0]
    row(n, 2, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}")


def on_two_ranks(n: int, degree: int, rho: float, *options: object) -> None:
    pair = random_pair(n, degree, rho, SEED)
    one, two = (match(pair, "--threads", 1, *options, ranks=ranks) for ranks in (1, 2))
    search = [run.report["seconds_to_best"] for run in (one, two)]
    row("n", "right", "1 rank, s", "2 ranks, s", "speed-up", "of the search", "same file")
    times = (one.seconds, two.seconds, one.seconds / two.seconds, search[0] / search[1])
    same = one.match.read_bytes() == two.match.read_bytes()
    row(n, f"{two.right:.4f}", *(f"{figure:.2f}" for figure in times), same)
    rmtree(pair)


def team() -> None:
    on_two_ranks(20_000, 100, 0.7, "--engine", "stream", "--candidates", 1)


def ten_million() -> None:
    on_two_ranks(10**7, 10, 0.9)


def projection() -> None:
    """Twelve steps at n = 10⁶, from one core at n = 40,000, with the messages' real sizes."""
    sample, n, count, panel, length = 40_000, 10**6, 12, 64, 256
    features, figures = steps(sample, 2, 1)
    pair_seconds = figures[1][0] / sample**2
    row("ranks", "compute, s", "repeated, s", "messages, s", "efficiency")
    alone = count * pair_seconds * n * n + features * n / sample
    for ranks in (64, 256, 1024):
        # A rank has whole panels: its share of all rows, and of the sample that measures the echo.
        panels = ceil(n / panel / ranks) + ceil((n / 256 / panel + 4) / ranks)
        compute = count * panels * panel * n * pair_seconds + features * n / sample / ranks
        # Every rank weighs the features twice, and reads the lists and the graphs in each step.
        repeated = (2 * 200 + count * (length + 2 * 100)) * n * 1e-9
        # Three tables of 200 bytes for each vertex of each graph; then lists, and three sums that
        # go out and back.
        size = 2 * 3 * 200 * n + count * (4 * length + 3 * 2 * 8) * n
        messages = size / BYTES_A_SECOND + (64 + 8 * count) * 3 * LATENCY * log2(ranks)
        parts = (f"{seconds:.0f}" for seconds in (compute, repeated, messages))
        row(ranks, *parts, f"{alone / ranks / (compute + repeated + messages):.0%}")
    print(f"\nMeasured: {pair_seconds * 1e9:.1f} ns for each pair in a step.")


BENCHMARKS = [
    low_degrees,
    degree_170,
    degree_100,
    small_graphs,
    beside_sketch,
    team,
    ten_million,
    projection,
]
