"""A projection of the search to many ranks, from costs measured on one. It needs h5py.

Nothing here runs on more than one rank. The model follows the search: each round is dealt to the
ranks in turn and ends with its slowest rank, and then every rank takes in all its records.
"""

from dataclasses import dataclass
from math import log2

import h5py
import numpy as np
from harness import BYTES_A_SECOND, FIRST_SEED, LATENCY, Run, match, random_pair, row, scratch
from numpy.typing import NDArray

CANDIDATES = 100_000
#: Two ballots, three gathers and a share of the leaders' broadcasts end each round.
COLLECTIVES_A_ROUND = 8
#: A rank answers a ballot only when its engine polls, which it does once in this many of its steps.
POLLS_A_CANDIDATE = 12
RECORD_BYTES = 100

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Record:
    """What a store says of a search on one rank."""

    run: Run
    rounds: NDArray[np.int64]
    seconds: Floats
    search_seconds: float
    gathered_bytes: int


def measure(n: int, degree: float, candidates: int) -> Record:
    """Searches independent graphs, so that nothing ends it early."""
    path = scratch() / "run.h5"
    options = ("--engine", "dense", "--threads", 1, "--checkpoint-seconds", 1e6, "--store", path)
    run = match(random_pair(n, degree, 0, FIRST_SEED), "--candidates", candidates, *options)
    with h5py.File(path) as store:
        table = store["candidates"]
        rounds = np.unique(table["round"][:], return_inverse=True)[1]
        if len(rounds) != candidates:
            raise RuntimeError(f"the search ended after {len(rounds)} candidates")
        size = table["notes/value"].nbytes + RECORD_BYTES * candidates
        return Record(run, rounds, table["seconds"][:], store.attrs["seconds"], size)


def whole_seconds(costs: Record, order: Record, ranks: int) -> float:
    """The rounds and bookkeeping of `order`, with candidates that cost what `costs` measured."""
    opening = costs.seconds[costs.rounds == 0]
    later = costs.seconds[costs.rounds > 0]
    # The opening's second candidate begins with steps that every rank takes before the next round.
    # They take what it cost beyond an ordinary candidate, at most.
    warm_up = np.full(ranks, max(opening[1] - later.mean(), 0))
    warm_up[1 % ranks] = 0
    random = np.random.default_rng(FIRST_SEED)
    total = costs.run.seconds - costs.search_seconds  # Starting, reading, judging and writing.
    total += order.search_seconds - order.seconds.sum()  # What every rank does between rounds.
    first = 0
    for size in np.bincount(order.rounds):
        seconds = opening if first == 0 else random.choice(later, size)
        load = np.bincount(np.arange(first, first + size) % ranks, seconds, ranks)
        total += (load + warm_up * (first == len(opening))).max()
        if ranks > 1:
            total += COLLECTIVES_A_ROUND * LATENCY * log2(ranks) + later.mean() / POLLS_A_CANDIDATE
        first += size
    return float(total + (order.gathered_bytes / BYTES_A_SECOND if ranks > 1 else 0))


def projection() -> None:
    # The sizes of the rounds, and the work between them, do not depend on the graphs' size.
    order = measure(24, 8, CANDIDATES)
    print(f"Rounds: {np.bincount(order.rounds).tolist()}")
    print(f"Between rounds: {order.search_seconds - order.seconds.sum():.2f} s in all\n")
    counts = (64, 256, 1024)
    row("pair", "measured candidate", *(f"projected, {ranks} ranks" for ranks in counts))
    row(*["---"] * (2 + len(counts)))
    for n, degree, sample in ((500, 80, 200), (2000, 200, 20)):
        costs = measure(n, degree, sample)
        later = costs.seconds[costs.rounds > 0]
        alone = whole_seconds(costs, order, 1)
        times = [(ranks, whole_seconds(costs, order, ranks)) for ranks in counts]
        row(
            f"n = {n}, degree {degree}",
            f"{later.mean():.3f} ± {later.std():.3f} s",
            *(f"{seconds:.1f} s, {alone / ranks / seconds:.0%}" for ranks, seconds in times),
        )


BENCHMARKS = [projection]
