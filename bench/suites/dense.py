"""Correlated random graphs of high degree: reach, speed beside the peers, and scaling."""

from collections.abc import Callable
from statistics import median

from harness import PROGRAM, SHARED, Run, execute, match, peer, random_pair, row, seeds

N, DEGREE = 500, 80


def _reach(rho: float, count: int, *options: object, n: int = N, degree: int = DEGREE) -> None:
    runs = []
    for seed in seeds(count):
        run = match(random_pair(n, degree, rho, seed), *options, ranks=2 if options else 0)
        row(f"seed {seed}", run.right, run.report["candidates_tried"], f"{run.seconds:.2f} s")
        runs.append(run)
    exact = sum(run.right == 1 for run in runs)
    row(f"n = {n}, ρ = {rho}", f"exact on {exact} of {count}", f"median {_seconds(runs):.2f} s")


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
    ours = [match(pair, "--threads", 1, "--time-limit", 300) for pair in pairs]
    results = {"corrmatch": ours}
    for name, *options in rivals:
        label = " ".join(map(str, (name, *options)))
        results[label] = [peer(str(name), pair, *options) for pair in pairs]
    for label, runs in results.items():
        exact = f"exact on {sum(run.right == 1 for run in runs)} of {count}"
        times = f"median {_seconds(runs):.3f} s", f"{_seconds(runs) / _seconds(ours):.1f} times"
        row(f"ρ = {rho}", label, exact, *times)


def beside_peers() -> None:
    _beside(0.76, 5, ("bapg", 0.1), ("bapg", 0.03), ("bapg", 0.3), ("graspologic",), ("faq",))


def peers_at_70() -> None:
    _beside(0.70, 5, ("bapg", 0.1), ("graspologic",))


def beside_sketch_58() -> None:
    if SHARED.exists():
        _beside(0.58, 7, ("dense-sketch", 0.58))


def beside_sketch_55() -> None:
    if SHARED.exists():
        _beside(0.55, 5, ("dense-sketch", 0.55))


def scaling() -> None:
    """An instance too hard to solve, so that every candidate runs."""
    pair = random_pair(N, DEGREE, 0.3, seeds(1)[0])
    few = {r: match(pair, "--candidates", 64, "--threads", 1, ranks=r) for r in (1, 2, 3, 5)}
    row(
        "the same match on 1, 2, 3 and 5 ranks",
        len({r.match.read_text() for r in few.values()}) == 1,
    )
    many = {r: match(pair, "--candidates", 400, "--threads", 1, ranks=r) for r in (1, 2)}
    threads = {t: match(pair, "--candidates", 64, "--threads", t) for t in (1, 2)}
    for title, runs in (("64, ranks", few), ("400, ranks", many), ("64, threads", threads)):
        one, two = runs[1], runs[2]
        whole = f"{one.seconds:.2f} s / {two.seconds:.2f} s = {one.seconds / two.seconds:.2f}"
        row(title, f"process {whole}", f"match {one.report['seconds'] / two.report['seconds']:.2f}")


def memory() -> None:
    for n in (500, 1000, 2000):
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
    peers_at_70,
    scaling,
    memory,
    kernels,
    beside_sketch_58,
    beside_sketch_55,
    rho_52,
    rho_50,
]
