"""The sparse engine: random graphs of low degree, and thin real networks."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

from harness import SHARED, Run, generate, match, random_pair, real_pair, row, seeds

INSTANCES = 10
#: A run with more right than this has found the match. Failures stay below a tenth of it.
SOLVED = 0.3


def summarise(title: str, runs: Sequence[Run]) -> None:
    row(
        title,
        f"{mean(run.right for run in runs):.3f} right",
        f"{sum(run.right > SOLVED for run in runs)} of {len(runs)} solved",
        f"median {median(run.seconds for run in runs):.2f} s",
        f"longest {max(run.seconds for run in runs):.2f} s",
    )


def on_two_ranks(degree: int, rho: float, *options: object, model: str = "er") -> None:
    pairs = [random_pair(500, degree, rho, seed, "--model", model) for seed in seeds(INSTANCES)]
    runs = [match(pair, *options, ranks=2) for pair in pairs]
    summarise(f"{model}, degree {degree}, rho {rho}", runs)


def easy() -> None:
    on_two_ranks(4, 0.85)
    on_two_ranks(4, 0.70)
    on_two_ranks(10, 0.81, "--time-limit", 60, model="regular")


def hard() -> None:
    on_two_ranks(4, 0.65, "--time-limit", 60)
    on_two_ranks(4, 0.62, "--time-limit", 60)


def hopeless() -> None:
    run = match(random_pair(500, 4, 0, seeds(1)[0]), ranks=2)
    row(run.report["verdict"], f"{run.report['candidates_tried']} tried", f"{run.seconds:.1f} s")


def alone(title: str, pair: Path) -> None:
    """Runs this engine alone, on one thread."""
    run = match(pair, "--engine", "sparse", "--threads", 1)
    row(
        title,
        f"{run.right:.3f} right",
        f"{run.common_edges} of the truth's {run.truth_common_edges} common edges",
        f"{run.seconds:.2f} s",
        f"{run.peak_bytes / 1e6:.0f} MB",
    )


def sizes() -> None:
    for n in (30, 1000, 10_000):
        for degree, rho in ((2, 0.9), (4, 0.8), (15, 0.8)):
            pair = random_pair(n, degree, rho, seeds(1)[0])
            alone(f"n {n}, degree {degree}, rho {rho}", pair)


def networks() -> None:
    if not SHARED.exists():
        return
    alone("facebook-twitter", real_pair("facebook-twitter"))
    for name in ("power", "euroroad", "netscience", "ca-GrQc"):
        graph = SHARED / "data" / "graphs" / f"{name}.edges"
        pair = generate("--from", graph, "--keep-b", 0.9, "--seed", seeds(1)[0])
        alone(name, pair)


BENCHMARKS = [easy, hard, hopeless, sizes, networks]
