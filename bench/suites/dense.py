"""Correlated random graphs of high degree: reach, speed beside the peers, and scaling."""

from collections.abc import Callable
from statistics import median

from harness import PROGRAM, Run, execute, match, peer, random_pair, row, seeds
from plots import drawing

N, DEGREE = 500, 80
#: The square root of Otter's constant.
OTTER = 0.581
#: Cores that are shared with other machines vary in speed, so a speed-up compares the fastest runs.
REPEATS = 7


def _reach(rho: float, count: int, *options: object, n: int = N, degree: int = DEGREE) -> None:
    runs = []
    for seed in seeds(count):
        run = match(random_pair(n, degree, rho, seed), *options, ranks=2 if options else 0)
        row(f"seed {seed}", run.right, run.report["candidates_tried"], f"{run.seconds:.2f} s")
        runs.append(run)
    row(f"n = {n}, ρ = {rho}", _tally(runs), f"median {_seconds(runs):.2f} s")


def _exact(runs: list[Run]) -> int:
    return sum(run.right == 1 for run in runs)


def _tally(runs: list[Run]) -> str:
    return f"exact on {_exact(runs)} of {len(runs)}"


def _seconds(runs: list[Run]) -> float:
    return median(run.seconds for run in runs)


def rho_64() -> None:
    _reach(0.64, 20)


def rho_58() -> None:
    _reach(0.58, 20, "--time-limit", 30)


def rho_55() -> None:
    _reach(0.55, 10, "--time-limit", 60)


def rho_52() -> None:
    _reach(0.52, 10, "--time-limit", 300)


def rho_50() -> None:
    _reach(0.50, 5, "--time-limit", 600)


def n_2000() -> None:
    _reach(0.62, 5, n=2000, degree=200)


def _beside(rho: float, count: int, *rivals: tuple[object, ...]) -> None:
    """One thread each. Ours is the whole process, and a peer's is its matching alone."""
    pairs = [random_pair(N, DEGREE, rho, seed) for seed in seeds(count)]
    ours = [match(pair, "--threads", 1) for pair in pairs]
    results = {"corrmatch": ours}
    for name, *options in rivals:
        label = " ".join(map(str, (name, *options)))
        results[label] = [peer(str(name), pair, *options) for pair in pairs]
    for label, runs in results.items():
        times = f"median {_seconds(runs):.3f} s", f"{_seconds(runs) / _seconds(ours):.1f} times"
        row(f"ρ = {rho}", label, _tally(runs), *times)


def beside_peers() -> None:
    bapg = [("bapg", epsilon) for epsilon in (0.03, 0.05, 0.1)]
    _beside(0.76, 9, *bapg, ("graspologic",), ("faq",))


def _success(rho: float, name: str) -> float:
    """The share of the instances that are matched exactly, with the matcher's defaults."""
    pairs = [random_pair(N, DEGREE, rho, seed) for seed in seeds(10 if name == "corrmatch" else 5)]
    runs = [match(pair, ranks=2) if name == "corrmatch" else peer(name, pair) for pair in pairs]
    row(name, f"ρ = {rho}", _tally(runs), f"median {_seconds(runs):.2f} s")
    return _exact(runs) / len(runs)


def success() -> None:
    """Redraws the plot in docs/. Each matcher is followed down in ρ until it solves nothing."""
    with drawing("success", 6.4, 3.4) as figure:
        axes = figure.add_subplot(xlabel="edge correlation ρ", ylabel="share matched exactly")
        for name in ("corrmatch", "bapg", "graspologic"):
            shares = {}
            for rho in (0.95, 0.88, 0.82, 0.76, 0.70, 0.64, 0.58, 0.55, 0.52, 0.50, 0.47):
                shares[rho] = _success(rho, name)
                if shares[rho] == 0:
                    break
            axes.plot(list(shares), list(shares.values()), "o-", label=name)
        axes.axvline(OTTER, color="gray", linestyle="--", label="Otter threshold")
        figure.legend(loc="outside upper center", ncols=4)


def scaling() -> None:
    """An instance too hard to solve, so that every candidate runs."""
    pair = random_pair(N, DEGREE, 0.3, seeds(1)[0])

    def run(candidates: int, ranks: int, threads: int) -> Run:
        return match(pair, "--candidates", candidates, "--threads", threads, ranks=ranks)

    matches = {run(64, ranks, 1).match.read_text() for ranks in (1, 2, 3, 5)}
    row("the same match on 1, 2, 3 and 5 ranks", len(matches) == 1)
    for title, alone, shared in (
        ("64 candidates, 2 ranks", (64, 1, 1), (64, 2, 1)),
        ("400 candidates, 2 ranks", (400, 1, 1), (400, 2, 1)),
        ("64 candidates, 2 threads", (64, 0, 1), (64, 0, 2)),
    ):
        turns = [(run(*alone), run(*shared)) for _ in range(REPEATS)]
        one, two = (min(runs, key=lambda each: each.seconds) for runs in zip(*turns, strict=True))
        whole = f"{one.seconds:.2f} s / {two.seconds:.2f} s = {one.seconds / two.seconds:.2f}"
        row(title, f"process {whole}", f"match {one.report['seconds'] / two.report['seconds']:.2f}")


def memory() -> None:
    for n in (1000, 2000, 4000):
        pair = random_pair(n, 0.1 * n, 0.3, seeds(1)[0])
        peak = match(pair, "--candidates", 4, "--threads", 1, "--engine", "dense").peak_bytes
        row(f"n = {n}", f"{peak / 1e6:.0f} MB", f"{peak / n**2:.0f} n² bytes")


def kernels() -> None:
    print(execute([PROGRAM.parent / "bench_kernels"], threads=1)[0])


BENCHMARKS: list[Callable[[], None]] = [
    rho_64,
    rho_58,
    rho_55,
    n_2000,
    beside_peers,
    success,
    scaling,
    memory,
    kernels,
    rho_52,
    rho_50,
]
