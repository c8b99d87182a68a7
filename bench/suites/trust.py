"""Whether verdicts, confidences and estimates can be believed, and what they cost."""

import csv
import random
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import combinations, cycle
from pathlib import Path
from statistics import fmean

import corpus
from harness import (
    SHARED,
    Run,
    family_pair,
    fields,
    match,
    random_pair,
    real_pair,
    row,
    scratch,
    seeds,
    side_by_side,
)
from plots import drawing

BINS = 10
SURE = 0.9
#: No engine solves this pair, and the default budget takes minutes.
BRIEF = {"foursquare-twitter": ("--candidates", 2)}
#: The random kinds of sketches/families.py, with a size for each.
KINDS = {kind: n for kind, n in corpus.FAMILIES.items() if kind != "grid"}
KINDS |= {"random": 150, "thin-random": 500}


@dataclass(frozen=True)
class Row:
    confidence: float
    right: bool
    #: The truth gives the vertex of A a partner. Other rows count as wrong.
    known: bool
    #: The vertex or its true partner has a twin, the commonest symmetry.
    twin: bool


def twins(path: Path) -> set[str]:
    """The vertices that have the same neighbours as another, apart from each other."""
    around: dict[str, set[str]] = {}
    for u, x, *_ in (line for line in fields(path) if len(line) > 1):
        around.setdefault(u, set()).add(x)
        around.setdefault(x, set()).add(u)
    keys = {u: (frozenset(near), frozenset(near | {u})) for u, near in around.items()}
    counts = Counter(key for both in keys.values() for key in both)
    return {u for u, both in keys.items() if any(counts[key] > 1 for key in both)}


def rows_of(pair: Path, run: Run) -> list[Row]:
    truth = {a: b for a, b, *_ in fields(pair / "truth.tsv")}
    in_a, in_b = twins(pair / "a.edges"), twins(pair / "b.edges")
    return [
        Row(float(confidence), truth.get(a) == b, a in truth, a in in_a or b in in_b)
        for a, b, confidence in fields(run.match)[1:]
    ]


def mean_confidence(run: Run) -> float:
    return fmean(float(line[2]) for line in fields(run.match)[1:])


def binned(rows: list[Row]) -> list[tuple[float, float, int]]:
    """The mean confidence, share right and size of each bin that has rows."""
    bins: list[list[Row]] = [[] for _ in range(BINS)]
    for each in rows:
        bins[min(int(each.confidence * BINS), BINS - 1)].append(each)
    return [
        (fmean(r.confidence for r in inside), fmean(r.right for r in inside), len(inside))
        for inside in bins
        if inside
    ]


def calibration_error(rows: list[Row]) -> float:
    return sum(abs(said - right) * size for said, right, size in binned(rows)) / len(rows)


def percent(flags: list[bool]) -> str:
    return f"{fmean(flags):.1%}" if flags else "none"


def calibration(groups: dict[str, list[Row]]) -> None:
    row("rows", "count", "calibration error", "right at 0.9 and above")
    for name, rows in groups.items():
        row(name, len(rows), f"{calibration_error(rows):.3f}", percent(sure_rows(rows)))


def cost(run: Run) -> str:
    judging = run.report["seconds_judging"]
    return f"{judging / (run.report['seconds'] - judging):.0%}"


def draw_reliability(rows: list[Row]) -> None:
    with drawing("reliability", 4.6, 4.2) as figure:
        axes = figure.add_subplot(xlabel="confidence", ylabel="share right")
        axes.plot((0, 1), (0, 1), "--", color="gray")
        for said, right, size in binned(rows):
            axes.plot(said, right, "o", color="C0")
            axes.annotate(size, (said, right), (-5, 5), textcoords="offset points", ha="right")


def real_pairs() -> None:
    """Calibration on the real pairs. It draws docs/reliability.svg."""
    index = real_pair("INDEX.tsv")

    pooled: list[Row] = []
    row("pair", "verdict", "right", "mean confidence", "right rows at 0.9, twins aside", "cost")
    for entry in csv.DictReader(index.read_text().splitlines(), delimiter="\t"):
        pair = real_pair(entry["name"])
        reading = [f"--{kind}" for kind in ("directed", "weighted") if entry[kind] == "1"]
        run = match(pair, "--threads", 1, *BRIEF.get(entry["name"], ()), reading=reading)
        rows = rows_of(pair, run)
        pooled += rows
        right = percent([r.right for r in rows])
        sure = percent([r.confidence >= SURE for r in rows if r.right and not r.twin])
        said = f"{mean_confidence(run):.1%}"
        row(entry["name"], run.report["verdict"], right, said, sure, cost(run))
    calibration({"all": pooled, "in the truth": [r for r in pooled if r.known]})
    draw_reliability(pooled)


def judged(entry: corpus.Entry, *options: object) -> tuple[Run, list[Row]]:
    pair = entry.make()
    files = (pair / "seeds.tsv", pair / "similarity.tsv")
    given = [f"--{file.stem}={file}" for file in files if file.exists()]

    run = match(pair, "--threads", 1, *given, *entry.options, *options, reading=entry.reading)
    return run, rows_of(pair, run)


def of_family(kind: str, view: object, seed: int) -> corpus.Entry:
    return corpus.Entry(kind, f"{kind} {view}", partial(family_pair, kind, KINDS[kind], view, seed))


def sure_rows(rows: list[Row]) -> list[bool]:
    return [r.right for r in rows if r.confidence >= SURE]


def held_out() -> None:
    """New pairs of the generated kinds of the fit, from easy to hopeless."""
    new = [entry for entry in corpus.entries(seeds(1)[0]) if entry.generated]
    groups: dict[str, list[Row]] = {}
    row("pair", "verdict", "right", "mean confidence", "rival")
    for entry, (run, rows) in zip(new, side_by_side(judged, new), strict=True):
        figures = percent([r.right for r in rows]), f"{mean_confidence(run):.1%}"
        row(entry.name, run.report["verdict"], *figures, bool(run.report["rival"]))
        for group in ("all", run.report["verdict"]):
            groups.setdefault(group, []).extend(rows)
    calibration(dict(sorted(groups.items())))


def unrelated() -> None:
    """Ten pairs of independent graphs of each kind."""
    row("kind", "verdicts other than no-match", "rows at 0.9", "highest confidence")
    for kind in KINDS:
        runs = list(side_by_side(judged, (of_family(kind, "unrelated", s) for s in seeds(10))))
        rows = [each for _, some in runs for each in some]
        claims = sum(run.report["verdict"] != "no-match" for run, _ in runs)
        row(kind, claims, len(sure_rows(rows)), f"{max(r.confidence for r in rows):.2f}")


def related() -> None:
    """Two views of each kind. Those that come out 90% right should be matched."""
    row("kind", "90% right", "matched or with a rival, of those")
    for kind in KINDS:
        entries = [of_family(kind, keep, seed) for keep in (0.98, 0.9) for seed in seeds(3)]
        good = [run.report for run, _ in side_by_side(judged, entries) if run.right >= SURE]
        row(kind, len(good), sum(r["verdict"] == "matched" or bool(r["rival"]) for r in good))


def mirrors() -> None:
    """Nervous systems and generated graphs whose left and right are alike."""

    def worms(first: int, second: int, seed: int, cell: str = "") -> corpus.Entry:
        make = partial(corpus.worms, first, second, cell)
        return corpus.Entry("worms", "", make, corpus.WORM_READING, ("--seed", seed))

    pairs = list(combinations(range(1, 9), 2))
    groups = {f"worms, seed {s}": [worms(a, b, s) for a, b in pairs] for s in seeds(5)}
    groups["worms 6 and 8, given AVAL"] = [worms(6, 8, 0, "AVAL")]
    groups["mirrored"] = [of_family("mirrored", 0.85, seed) for seed in seeds(10)]
    row("pairs", "count", "with a rival", "rows at 0.9", "right of those", "calibration error")
    for name, entries in groups.items():
        runs = list(side_by_side(judged, entries))
        rows = [each for _, some in runs for each in some]
        rivals = sum(bool(run.report["rival"]) for run, _ in runs)
        sure = sure_rows(rows)
        row(name, len(runs), rivals, len(sure), percent(sure), f"{calibration_error(rows):.3f}")


def wrong_seeds() -> None:
    """Forty seeds, of which eight are wrong."""
    pairs = {kind: of_family(kind, 0.9, seeds(1)[0]).make() for kind in ("random", "clustered")}
    pairs |= {name: real_pair(name) for name in ("yeast-15", "voles-80", "larva-subset-lr")}
    row("pair", "wrong seeds doubted", "true seeds doubted")
    for name, pair in pairs.items():
        truth = random.Random(seeds(1)[0]).sample(fields(pair / "truth.tsv"), 48)
        wrong = [[a, b] for (a, _), (_, b) in zip(truth[:8], truth[40:], strict=True)]
        given = corpus.copy_of(pair, wrong + truth[8:40]) / "seeds.tsv"
        doubted = match(pair, "--seeds", given).report["doubtful_seeds"]
        row(name, sum(s in wrong for s in doubted), sum(s not in wrong for s in doubted))


def independent() -> None:
    """100 pairs of independent random graphs."""
    row("n", "pairs", "verdicts other than no-match", "mean confidence")
    stream = iter(seeds(100))
    for n, count in ((30, 40), (60, 24), (100, 20), (300, 10), (1000, 2), (10**4, 3), (10**5, 1)):
        degrees = cycle((10, 4, 2, min(n // 3, 40)))
        pairs = [random_pair(n, next(degrees), 0, next(stream)) for _ in range(count)]
        runs = [match(pair, "--threads", 1, "--candidates", 16) for pair in pairs]
        claims = sum(run.report["verdict"] != "no-match" for run in runs)
        row(n, count, claims, f"{fmean(map(mean_confidence, runs)):.4f}")


def folder_of(a: str, b: str) -> Path:
    """A pair of these edge lists. `score` needs a truth, and gets an arbitrary one."""
    pair = scratch()
    (pair / "a.edges").write_text(a)
    (pair / "b.edges").write_text(b)
    (pair / "truth.tsv").write_text(f"{a.split()[0]}\t{b.split()[0]}\n")
    return pair


def heavy_tailed(n: int, exponent: float, seed: int) -> Path:
    """Two independent draws of the configuration model, from one sequence of degrees."""
    chance = random.Random(seed)
    degrees = [min(int(2 * chance.paretovariate(exponent - 1)), n // 3) for _ in range(n)]
    ends = [u for u, degree in enumerate(degrees) for _ in range(degree)]

    def draw() -> str:
        names = chance.sample(range(n), n)
        order = [names[u] for u in chance.sample(ends, len(ends))]
        return "".join(f"{u} {x}\n" for u, x in zip(order[::2], order[1::2], strict=False))

    return folder_of(draw(), draw())


def look_alikes() -> None:
    """Graphs with hubs or clusters in common, and no vertices."""
    shapes = zip((100, 300, 300, 1000), (2.5, 2.1, 3, 2.3), seeds(4), strict=True)
    pairs = {f"n = {n}, exponent {e}": heavy_tailed(n, e, seed) for n, e, seed in shapes}
    data = SHARED / "data"
    for a, b in (
        ("graphs/netscience", "graphs/euroroad"),
        ("graphs/bio-celegans", "pairs/voles-90/b"),
        ("pairs/enron-weeks/a", "graphs/netscience"),
        ("pairs/highschool-friends-facebook/a", "pairs/enron-weeks/b"),
        ("pairs/highschool-friends-facebook/b", "pairs/highschool-90/b"),
    ):
        if data.exists():
            texts = [(data / f"{name}.edges").read_text() for name in (a, b)]
            pairs[f"{a}, {b}"] = folder_of(*texts)
    row("graphs", "verdict", "mean confidence")
    for name, pair in pairs.items():
        run = match(pair, "--threads", 1, "--candidates", 4)
        row(name, run.report["verdict"], f"{mean_confidence(run):.3f}")


def solved() -> None:
    """Instances of the model that are more than half right."""
    row("n", "degree", "ρ", "matched, of solved", "worst error of ρ", "calibration error", "cost")
    for n, degree, rho, count in (
        (30, 8, 0.9, 10),
        (500, 80, 0.7, 5),
        (500, 4, 0.85, 5),
        (500, 4, 0.7, 5),
        (500, 4, 0.65, 5),
        (10**5, 10, 0.9, 1),
    ):
        pairs = [random_pair(n, degree, rho, seed) for seed in seeds(count)]
        tried = [(pair, match(pair, "--threads", 1, "--candidates", 16)) for pair in pairs]
        runs = [run for _, run in tried if run.right > 0.5]
        rows = [each for pair, run in tried for each in rows_of(pair, run)]
        matched = sum(run.report["verdict"] == "matched" for run in runs)
        error = max((abs(run.report["rho"] - rho) for run in runs), default=float("nan"))
        figures = (f"{error:.3f}", f"{calibration_error(rows):.3f}", cost(tried[0][1]))
        row(n, degree, rho, f"{matched} of {len(runs)}", *figures)


BENCHMARKS = [independent, look_alikes, solved]
if SHARED.exists():
    BENCHMARKS += [unrelated, related, mirrors, wrong_seeds, real_pairs, held_out]
