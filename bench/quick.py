"""Every engine's inputs, every real pair and every kind of graph, in a few minutes.

    python bench/quick.py [--only REGEX] [--save FILE.json] [BUILD [OTHER_BUILD]]

A build is a program, or the figures that --save wrote. With two, the last column names what the
second loses or gains beyond the noise. Each match has one thread, and is timed by the processor.
"""

import argparse
import csv
import json
import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

from harness import (
    FIRST_SEED,
    PROGRAM,
    SHARED,
    family_pair,
    fields,
    generate,
    match,
    random_pair,
    real_pair,
    row,
    scratch,
)

#: How far another value of --seed moves the share right, the common edges, and the time.
RIGHT_NOISE, EDGES_NOISE, TIME_NOISE = 0.03, 0.005, 1.3
#: Shorter runs are mostly the start of the process.
LEAST_SECONDS = 0.2

#: The size of each kind, and the view of it.
KINDS: dict[str, tuple[int, object]] = {
    "path": (300, 1),
    "cycle": (200, 1),
    "grid": (400, 1),
    "torus": (225, 1),
    "binary-tree": (255, 1),
    "mesh": (400, 0.9),
    "small-world": (400, 0.9),
    "geometric": (600, 0.9),
    "dense-geometric": (300, 0.9),
    "nearest": (400, 0.9),
    "blocks": (200, 0.95),
    "bipartite": (600, 0.9),
    "random": (1000, 0.8),
    "thin-random": (2000, 0.95),
    "clustered": (2000, 0.8),
    "power-law": (8000, 0.9),
    "hub": (1000, 0.9),
    "mirrored": (400, 0.85),
    "gaussian": (150, 0.95),
    "kernel": (150, 0.95),
}


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[], Path]
    options: tuple[object, ...] = ()
    reading: tuple[str, ...] = ()
    #: The option, such as --seeds, that gets a hint from the truth, and how many pairs.
    hint: tuple[str, int] | None = None


@dataclass(frozen=True)
class Figures:
    right: float
    common_edges: int
    verdict: str
    engine: str
    seconds: float


def model_cases() -> Iterator[Case]:
    def case(
        engine: str, n: int, degree: float, rho: float, *options: object, model: str = "er"
    ) -> Case:
        name = " ".join(map(str, (f"{engine}: {model}", n, degree, rho, *options)))
        make = partial(random_pair, n, degree, rho, FIRST_SEED, "--model", model)
        return Case(name, make, options)

    for rho in (0.76, 0.64, 0.6, 0.58):
        yield case("dense", 500, 80, rho)
    yield case("dense", 60, 20, 0.9)
    yield case("dense", 1500, 150, 0.66)
    yield case("dense", 500, 16, 0.68)
    yield case("dense", 400, 40, 0.85, model="regular")
    yield case("dense", 400, 60, 0.8, model="blocks")
    yield case("dense", 300, 60, 0, "--candidates", 100)
    for n, rho in ((30, 0.9), (500, 0.85), (500, 0.7), (500, 0.65), (2500, 0.75)):
        yield case("sparse", n, 4, rho)
    yield case("sparse", 1000, 10, 0.68)
    yield case("sparse", 500, 10, 0.81, model="regular")
    yield case("sparse", 500, 4, 0, "--candidates", 30)
    for n, degree, rho in ((4000, 15, 0.8), (10**5, 4, 0.9), (10**5, 10, 0.76), (20000, 100, 0.85)):
        yield case("grow", n, degree, rho)
    yield case("grow", 20000, 10, 0, "--engine", "grow")
    yield case("sets", 300, 60, 0.95, "--engine", "sets")
    for option, count in (("--seeds", 8), ("--similarity", 40), ("--start", 60)):
        for n, degree, rho in ((500, 80, 0.48), (500, 4, 0.58), (20000, 10, 0.68)):
            make = partial(random_pair, n, degree, rho, FIRST_SEED)
            hint = (option, count * (1 if n == 500 else 20))
            yield Case(f"hints: {n} {degree} {rho} {option}", make, ("--candidates", 3), hint=hint)


def shared_cases() -> Iterator[Case]:
    index = real_pair("INDEX.tsv").read_text().splitlines()
    for entry in csv.DictReader(index, delimiter="\t"):
        name = entry["name"]
        reading = tuple(f"--{kind}" for kind in ("directed", "weighted") if entry[kind] == "1")
        # No engine solves it, and the default budget takes minutes.
        brief = ("--engine", "grow", "--candidates", 1) if name == "foursquare-twitter" else ()
        yield Case(f"real: {name}", partial(real_pair, name), brief, reading)
    for name in ("netscience", "bio-celegans", "euroroad"):
        source = SHARED / "data" / "graphs" / f"{name}.edges"
        make = partial(generate, "--from", source, "--keep", 0.9, "--seed", FIRST_SEED)
        yield Case(f"real: copies of {name}", make)
    for option in ("--seeds", "--similarity", "--start"):
        make = partial(real_pair, "celegans-male-lr")
        yield Case(f"hints: celegans-male-lr {option}", make, hint=(option, 30))
    views = [*KINDS.items(), ("clustered", (800, "ball:200")), ("clustered", (600, "part:0.7"))]
    for kind, (n, view) in [*views, ("nearest", (200, "unrelated")), ("hub", (200, "unrelated"))]:
        yield Case(f"kind: {kind} {n} {view}", partial(family_pair, kind, n, view, FIRST_SEED))


def hint_options(case: Case, pair: Path, folder: Path) -> tuple[object, ...]:
    """Seeds are true. Of the other hints, every third is false."""
    if case.hint is None:
        return ()
    option, count = case.hint
    truth = fields(pair / "truth.tsv")
    seeds = option == "--seeds"
    lines = [
        f"{a}\t{b}" if seeds else f"{a}\t{b if k % 3 else truth[-1 - k][1]}\t0.7"
        for k, (a, b) in enumerate(truth[:count])
    ]
    (folder / "hint.tsv").write_text("\n".join(lines) + "\n")
    return option, folder / "hint.tsv"


def measure(case: Case, builds: list[Path]) -> list[Figures]:
    pair = case.make()
    options = (*case.options, *hint_options(case, pair, scratch()), "--threads", 1)

    def of(build: Path) -> Figures:
        if build.suffix == ".json":
            return Figures(**json.loads(build.read_text())[case.name])
        run = match(pair, *options, reading=case.reading, program=build)
        verdict, engine = run.report["verdict"], run.report["engine"]
        return Figures(run.right, run.common_edges, verdict, engine, run.processor_seconds)

    return [of(build) for build in builds]


def slowdown(old: Figures, new: Figures) -> float:
    return max(new.seconds, LEAST_SECONDS) / max(old.seconds, LEAST_SECONDS)


def changes(old: Figures, new: Figures) -> list[str]:
    """A loss is in capitals."""
    edges = new.common_edges / max(old.common_edges, 1) - 1
    tests = {
        "LESS RIGHT": new.right < old.right - RIGHT_NOISE,
        "more right": new.right > old.right + RIGHT_NOISE,
        "FEWER EDGES": edges < -EDGES_NOISE,
        "more edges": edges > EDGES_NOISE,
        "SLOWER": slowdown(old, new) > TIME_NOISE,
        "faster": slowdown(old, new) < 1 / TIME_NOISE,
        "OTHER VERDICT": new.verdict != old.verdict,
    }
    return [name for name, holds in tests.items() if holds]


def cells(figures: Figures) -> tuple[object, ...]:
    right, seconds = f"{figures.right:.3f}", f"{figures.seconds:.2f}"
    return right, figures.common_edges, figures.verdict, figures.engine, seconds


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("builds", nargs="*", type=Path, default=[PROGRAM])
    parser.add_argument("--only", default="", help="run the cases whose names match")
    parser.add_argument("--save", type=Path, help="keep the last build's figures")
    arguments = parser.parse_args()
    cases = [*model_cases(), *(shared_cases() if SHARED.exists() else ())]
    cases = [case for case in cases if re.search(arguments.only, case.name)]
    if not SHARED.exists():
        print(f"Skipped: the real pairs and the kinds of graph, which need {SHARED}")

    row("input", *("right", "common edges", "verdict", "engine", "s") * len(arguments.builds))
    table = {}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(partial(measure, builds=arguments.builds), cases)
        for case, figures in zip(cases, results, strict=True):
            table[case.name] = figures
            change = ", ".join(changes(figures[0], figures[-1]))
            row(case.name, *(cell for each in figures for cell in cells(each)), change)
    for column in zip(*table.values(), strict=True):
        right, seconds = fmean(each.right for each in column), sum(each.seconds for each in column)
        print(f"mean right {right:.4f}, {seconds:.1f} s in all")
    if len(arguments.builds) > 1:
        ratio = geometric_mean(slowdown(each[0], each[-1]) for each in table.values())
        print(f"the last build takes {ratio:.3f} times as long as the first, by geometric mean")
    if arguments.save:
        saved = {name: asdict(figures[-1]) for name, figures in table.items()}
        arguments.save.write_text(json.dumps(saved))


if __name__ == "__main__":
    main()
