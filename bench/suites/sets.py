"""The paper's algorithm: what it solves from true seeds, what each device costs, and its speed."""

import json
from pathlib import Path
from statistics import mean, median
from typing import Any

import h5py
from harness import PROGRAM, Run, execute, match, random_pair, row, scratch, seeds

SETS = ("--engine", "sets", "--threads", 1)
EXHAUSTIVE = (*SETS, "--exhaustive", "--seed-length", 2)

#: Each is one change from scoring by the degrees alone, as the paper does.
DEVICES = [
    "",
    "--sets-orient",
    "--sets-smoothing 1",
    "--sets-orient --sets-smoothing 1",
    "--sets-threshold 0.5",
    "--sets-threshold 1.5",
    "--sets-threshold 2",
    "--sets-threshold 3",
    "--sets-rounds 0",
    "--sets-rounds 2",
    "--sets-rounds 3",
    "--no-sets-all-rounds",
    "--no-sets-all-rounds --sets-rounds 2",
    "--no-sets-all-rounds --sets-rounds 3",
    "--no-sets-measured",
    "--sets-first-fit",
    "--sets-membership",
]


def true_seeds(pair: Path, count: int) -> tuple[str, Path]:
    """The option that gives the first pairs of the truth as seeds."""
    lines = (pair / "truth.tsv").read_text().splitlines(keepends=True)
    (pair / "seeds.tsv").write_text("".join(lines[:count]))
    return "--seeds", pair / "seeds.tsv"


def rounds(pair: Path, *options: object) -> list[dict[str, Any]]:
    graphs = (pair / "a.edges", pair / "b.edges", "--truth", pair / "truth.tsv")
    text = execute([PROGRAM, "trace", *graphs, "--json", *options], threads=1)[0]
    return list(json.loads(text)["rounds"])


def from_true_seeds() -> None:
    row("n", "degree", "rho", "seeds", "round 0", "round 1", "round helps", "least", "exact")
    for n, degree, rho, count, instances in [(1000, 200, 0.8, 8, 10), (5000, 30, 0.9, 12, 5)]:
        early, final = [], []
        for seed in seeds(instances):
            pair = random_pair(n, degree, rho, seed)
            known = true_seeds(pair, count)
            early.append([each["share_right"] for each in rounds(pair, *known)])
            final.append(match(pair, *SETS, *known).right)
        means = (f"{mean(shares):.3f}" for shares in zip(*early, strict=True))
        helps = f"{sum(after > before for before, after in early)} of {instances}"
        exact = f"{final.count(1)} of {instances}"
        row(n, degree, rho, count, *means, helps, f"{min(final):.4f}", exact)


def devices() -> None:
    pairs = [random_pair(1000, 200, 0.8, seed) for seed in seeds(5)]
    row("options", "last round's signal, predicted", "measured", "right")
    for device in DEVICES:
        options = device.split()
        if "--sets-membership" not in options:
            options.append("--no-sets-membership")
        last = [rounds(pair, *true_seeds(pair, 8), "--rho", 0.8, *options)[-1] for pair in pairs]
        signals = (
            f"{mean(each[kind]['degrees'] for each in last):.3f}"
            for kind in ("predicted_signal", "measured_signal")
        )
        row(device or "none", *signals, f"{mean(each['share_right'] for each in last):.3f}")


def every_sequence(seed: int, ranks: int = 0) -> Run:
    run = match(random_pair(100, 30, 0.95, seed), *EXHAUSTIVE, ranks=ranks)
    row(seed, max(ranks, 1), run.report["candidates_tried"], run.right, f"{run.seconds:.1f}")
    return run


def exhaustive() -> None:
    row("instance", "ranks", "candidates", "right", "seconds")
    alone = [every_sequence(seed) for seed in seeds(10)]
    together = every_sequence(seeds(1)[0], ranks=3)
    row("the same on 1 and 3 ranks", together.match.read_bytes() == alone[0].match.read_bytes())


def one_candidate() -> None:
    ours = []
    for seed in seeds(5):
        pair, store = random_pair(1000, 200, 0.8, seed), scratch() / "run.h5"
        match(pair, *SETS, *true_seeds(pair, 8), "--store", store)
        with h5py.File(store) as stored:
            ours.append(float(stored["candidates/seconds"][0]))
    row("corrmatch", f"{1000 * median(ours):.1f} ms")


BENCHMARKS = [from_true_seeds, devices, exhaustive, one_candidate]
