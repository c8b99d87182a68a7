"""Large graphs: accuracy at each density, real networks, and time and memory against size."""

from shutil import rmtree

from harness import SHARED, generate, match, random_pair, row, seeds
from memory import match_with_memory
from plots import drawing

RANKS = 2
SIZES = [10**power for power in range(3, 8)]


def accuracy(*cases: tuple[int, float, float, int], options: tuple[object, ...] = ()) -> None:
    row("n", "degree", "rho", "instances", "least right", "most right", "most candidates")
    for n, degree, rho, instances in cases:
        runs = []
        for seed in seeds(instances):
            pair = random_pair(n, degree, rho, seed)
            runs.append(match(pair, "--threads", 1, *options))
            rmtree(pair)
        right = [f"{share:.4f}" for share in sorted(run.right for run in runs)]
        candidates = max(run.report["candidates_tried"] for run in runs)
        row(n, degree, rho, instances, right[0], right[-1], candidates)


def sparse_pairs() -> None:
    accuracy((100_000, 10, 0.8, 10), (100_000, 4, 0.9, 5), (100_000, 30, 0.8, 3))


def hard_pairs() -> None:
    accuracy((100_000, 10, 0.75, 10), options=("--time-limit", 300))


def degree_100() -> None:
    accuracy((100_000, 100, 0.9, 5))


def degree_224() -> None:
    accuracy((50_000, 224, 0.85, 5))


def real_networks() -> None:
    if not SHARED.exists():
        return
    row("graph", "common edges", "of the truth's", "right", "seconds", "engine")
    for name in ("ca-AstroPh", "brightkite"):
        graph = SHARED / "data" / "graphs" / f"{name}.edges"
        run = match(generate("--from", graph, "--keep", 0.9, "--seed", seeds(1)[0]), ranks=RANKS)
        share = f"{run.common_edges / run.truth_common_edges:.1%}"
        figures = (f"{run.right:.3f}", f"{run.seconds:.1f}", run.report["engine"])
        row(name, run.common_edges, share, *figures)


def draw(seconds: list[float], megabytes: list[float]) -> None:
    with drawing("large-graphs", 8, 3.2) as figure:
        panels = [("seconds, whole process", seconds), ("MB, all ranks", megabytes)]
        for place, (label, values) in enumerate(panels, 1):
            axes = figure.add_subplot(1, 2, place, xlabel="vertices", ylabel=label)
            axes.loglog(SIZES, values, "o-")


def scaling() -> None:
    """Degree 10 and rho 0.9. Redraws the plot in docs/."""
    row("n", "right", "seconds", "reading", "to the match", "judging", "writing", "MB")
    seconds, megabytes = [], []
    for n in SIZES:
        pair = random_pair(n, 10, 0.9, seeds(1)[0])
        run, peak = match_with_memory(pair, "--engine", "grow")
        rmtree(pair)
        seconds.append(run.seconds)
        megabytes.append(peak / 1e6)
        steps = ("reading", "to_best", "judging", "writing")
        parts = (f"{run.report[f'seconds_{step}']:.2f}" for step in steps)
        row(n, f"{run.right:.4f}", f"{run.seconds:.2f}", *parts, round(peak / 1e6))
    draw(seconds, megabytes)


BENCHMARKS = [
    sparse_pairs,
    hard_pairs,
    degree_100,
    degree_224,
    real_networks,
    scaling,
]
