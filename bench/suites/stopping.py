"""How soon a run ends after its time limit or a signal, and whether it continues."""

import importlib
import json
import random
import signal
import subprocess
import time
from pathlib import Path

from harness import (
    PROGRAM,
    SHARED,
    execute,
    family_pair,
    fields,
    match,
    random_pair,
    row,
    scratch,
    seeds,
)

SEED = seeds(1)[0]


def inputs() -> dict[str, Path]:
    return {
        "power law, 10⁶": family_pair("power-law", 10**6, 0.9, SEED),
        "power law, 10⁵": family_pair("power-law", 10**5, 0.9, SEED),
        "dense weights, 2,000": family_pair("gaussian", 2000, 0.9, SEED),
        "random, 10⁶": random_pair(10**6, 10, 0.9, SEED),
        "random, 20,000, too noisy": random_pair(20_000, 30, 0.5, SEED),
    }


def command(pair: Path, folder: Path, *options: object) -> list[str]:
    files = (pair / "a.edges", pair / "b.edges", "-o", folder / "match.tsv")
    return [
        str(word) for word in (PROGRAM, "match", *files, "--store", folder / "run.h5", *options)
    ]


def seconds_after(pair: Path, number: signal.Signals, moment: float) -> float:
    with subprocess.Popen(command(pair, scratch()), stderr=subprocess.DEVNULL) as process:
        time.sleep(moment)
        start = time.perf_counter()
        process.send_signal(number)
        process.wait()
    return time.perf_counter() - start


def on_time() -> None:
    chance = random.Random(SEED)
    row("input", "s with --time-limit 3", "s after TERM", "s after USR1")
    for name, pair in inputs().items():
        limited = execute(command(pair, scratch(), "--time-limit", 3)).seconds
        numbers = (signal.SIGTERM, signal.SIGUSR1)
        waits = [seconds_after(pair, number, chance.uniform(1, 6)) for number in numbers]
        row(name, *(f"{seconds:.1f}" for seconds in (limited, *waits)))


def relaunched() -> None:
    """A long candidate in launches of 5 s, beside an unbroken run."""
    pair = family_pair("power-law", 2 * 10**5, 0.9, SEED)
    whole, parts = scratch(), scratch()
    seconds = execute(command(pair, whole, "--candidates", 1)).seconds
    expected = fields(whole / "match.tsv")
    row("launch", "the same pairs", "the same confidences", f"unbroken: {seconds:.1f} s")
    for launch in range(1, 8):
        execute(command(pair, parts, "--candidates", 1, "--time-limit", 5, "--resume"))
        found = fields(parts / "match.tsv")
        row(launch, [x[:2] for x in found] == [x[:2] for x in expected], found == expected)


def growth() -> None:
    """Default runs of every kind at one size, and with ten times the edges."""
    families = importlib.import_module("families")
    dense = {"dense-geometric", "blocks", "bipartite", *families.WEIGHTS}
    row("kind", "vertices", "planned s", "s to the best", "judging", "in all", "verdict")
    for kind in [*families.KINDS, *families.WEIGHTS]:
        for n in (400, 1265) if kind in dense else (10_000, 100_000):
            pair = family_pair(kind, n, 0.9, SEED)
            plan = execute([PROGRAM, "plan", pair / "a.edges", pair / "b.edges", "--json"]).output
            run = match(pair)
            parts = (run.report["seconds_to_best"], run.report["seconds_judging"], run.seconds)
            figures = (f"{seconds:.1f}" for seconds in (json.loads(plan)["seconds"], *parts))
            row(kind, n, *figures, run.report["verdict"])


BENCHMARKS = [on_time, relaunched, growth] if SHARED.exists() else []
