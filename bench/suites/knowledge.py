"""What the user knows: attributes, shared names, absences and many graphs. Default settings."""

import csv
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from harness import (
    PROGRAM,
    SHARED,
    Run,
    execute,
    fields,
    generate,
    match,
    random_pair,
    real_pair,
    row,
    scratch,
    seeds,
)
from numpy.typing import NDArray

SEED = seeds(1)[0]
WORMS = SHARED / "data" / "worms"
Table = list[list[str]]


def read_table(path: Path) -> Table:
    with path.open(newline="") as file:
        return list(csv.reader(file))


def as_options(tables: list[Table]) -> list[object]:
    """--vertices for each table."""
    options: list[object] = []
    for table in tables:
        options += ["--vertices", path := scratch() / "vertices.csv"]
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(table)
    return options


def vertices(edges: Path) -> list[str]:
    return sorted({name for line in fields(edges) for name in line[:2]})


def trust(run: Run, pair: Path) -> tuple[object, ...]:
    """The rows at 0.9 whose vertex has a known partner, and the share of them that is right."""
    truth = {line[0]: line[1] for line in fields(pair / "truth.tsv")}
    rows = fields(run.match)[1:]
    sure = [truth[a] == b for a, b, confidence in rows if a in truth and float(confidence) >= 0.9]
    return run.report["verdict"], len(sure), f"{np.mean(sure):.3f}" if sure else ""


def replaced(table: Table, share: float, random: np.random.Generator) -> Table:
    """Each value, with this chance, is that of a random vertex."""
    cells = np.array(table[1:])
    for column in cells.T[1:]:
        chosen = random.random(len(column)) < share
        column[chosen] = random.choice(column, chosen.sum())
    return [table[0], *cells.tolist()]


def attributed() -> None:
    """The two pairs with their own attributes, of which some are replaced in one graph or both."""
    row("pair", "replaced", "right", "s", "verdict", "rows at 0.9", "right of those")
    for name in ("douban", "acm-dblp"):
        pair = real_pair(name)
        for label, shares in (("none", (0, 0)), ("B's fifth", (0, 0.2)), ("a fifth", (0.2, 0.2))):
            random = np.random.default_rng(SEED)
            tables = [
                replaced(read_table(pair / f"{side}.vertices.csv"), share, random)
                for side, share in zip("ab", shares, strict=True)
            ]
            run = match(pair, *as_options(tables))
            row(name, label, f"{run.right:.3f}", f"{run.seconds:.1f}", *trust(run, pair))


def random_tables(pair: Path) -> list[object]:
    """Categories of 3 and 300 values, an identifier and two numbers, all drawn at random."""
    random = np.random.default_rng(SEED)
    tables = []
    for side in "ab":
        names = vertices(pair / f"{side}.edges")
        columns = [
            names,
            *([f"c{x}" for x in random.integers(size, size=len(names))] for size in (3, 300)),
            random.permutation(len(names)),
            *random.normal(size=(2, len(names))).round(4),
        ]
        header = ["name", "few", "many", "id", "x", "y"]
        tables.append([header, *(list(map(str, cells)) for cells in zip(*columns, strict=True))])
    return as_options(tables)


def useless() -> None:
    row("pair", "right", "s", "with random attributes", "s", "columns used")
    for name in ("celegans-herm-lr", "enron-weeks", "highschool-80", "voles-80", "yeast-25"):
        pair = real_pair(name)
        runs = match(pair), match(pair, *random_tables(pair))
        used = sum(column["nats"] > 0 for column in runs[1].report["attributes"])
        row(name, *(x for run in runs for x in (f"{run.right:.3f}", f"{run.seconds:.1f}")), used)


def unrelated() -> None:
    row("graphs", "verdict with random attributes", "rows expected right")
    pairs = {f"random, n = {n}": random_pair(n, 8, 0, SEED) for n in (40, 300)}
    for first, second in (("netscience", "bio-celegans"), ("arenas-email", "euroroad")):
        pairs[f"{first}, {second}"] = pair = scratch()
        for side, name in (("a", first), ("b", second)):
            (pair / f"{side}.edges").symlink_to(SHARED / "data" / "graphs" / f"{name}.edges")
        (pair / "truth.tsv").touch()
    for name, pair in pairs.items():
        report = match(pair, *random_tables(pair)).report
        row(name, report["verdict"], f"{report['expected_right']:.1f}")


def noisy_numbers(pair: Path, width: int, correlation: float) -> tuple[list[object], float]:
    """--vertices for Gaussian numbers, and the share whose nearest vertex is their partner."""
    names = np.array(fields(pair / "truth.tsv"))
    random = np.random.default_rng(SEED)
    a, noise = random.standard_normal((2, len(names), width), dtype=np.float32)
    b = correlation * a + np.float32(np.sqrt(1 - correlation**2)) * noise
    lengths = (b * b).sum(axis=1)
    placed = np.mean([np.argmax(2 * b @ a[u] - lengths) == u for u in range(min(len(a), 1000))])
    options: list[object] = []
    for own, values in zip(names.T, (a, b), strict=True):
        options += ["--vertices", path := scratch() / "vertices.csv"]
        with path.open("w") as file:
            print("name", *(f"x{k}" for k in range(width)), sep=",", file=file)
            line = "%s" + ",%.3f" * width + "\n"
            file.writelines(line % (own[u], *values[u].tolist()) for u in np.argsort(own))
    return options, float(placed)


def large(n: int = 1_000_000, correlation: float = 0.8) -> None:
    row("n", "placed by the numbers alone", "right", "s", "GB", "verdict", "at 0.9", "right")
    pair = random_pair(n, 4, 0.6, SEED)
    options, placed = noisy_numbers(pair, 16, correlation)
    run = match(pair, *options)
    figures = f"{run.right:.3f}", f"{run.seconds:.0f}", f"{run.peak_bytes / 1e9:.2f}"
    row(n, f"{placed:.3f}", *figures, *trust(run, pair))


def shared_names() -> None:
    """Some true pairs have one name, and of those a few are exchanged."""
    row("pair", "shared", "wrong", "right", "verdict", "doubtful names", "of those, wrong")
    for name, share in (("yeast-25", 0.7), ("celegans-chem-gap", 0.7), ("facebook-twitter", 0.1)):
        source, pair = real_pair(name), scratch()
        truth = fields(source / "truth.tsv")
        shared = [truth[k] for k in np.random.default_rng(SEED).permutation(len(truth))]
        shared = shared[: int(share * len(truth))]
        wrong = len(shared) // 50
        bearers = [b for _, b in shared]
        bearers[:wrong] = bearers[1:wrong] + bearers[: min(wrong, 1)]
        names = {b: f"gene{a}" for (a, _), b in zip(shared, bearers, strict=True)}
        rename = {
            "a": {u: f"gene{u}" for u in vertices(source / "a.edges")},
            "b": {v: names.get(v, f"orf{v}") for v in vertices(source / "b.edges")},
        }
        for side, new in rename.items():
            lines = (f"{new[u]} {new[v]}\n" for u, v, *_ in fields(source / f"{side}.edges"))
            (pair / f"{side}.edges").write_text("".join(lines))
        (pair / "truth.tsv").write_text("".join(f"gene{a} {rename['b'][b]}\n" for a, b in truth))
        run = match(pair, "--shared-names")
        doubtful = {a for a, _ in run.report["doubtful_names"]}
        caught = len(doubtful & {f"gene{a}" for a, _ in shared[:wrong]})
        figures = f"{run.right:.3f}", run.report["verdict"], len(doubtful), caught
        row(name, len(shared), wrong, *figures)


def calibration_error(chances: NDArray[np.float64], outcomes: NDArray[np.bool_]) -> float:
    """The mean gap between chance and outcome, in ten bins."""
    bins = np.minimum((10 * chances).astype(int), 9)
    return float(np.abs(np.bincount(bins, chances - outcomes)).sum() / len(chances))


def absences() -> None:
    """Each graph lacks a fifth of the vertices."""
    row("n", "degree", "ρ", "right", "absent", "expected", "at 0.9", "right", "calibration error")
    for n, degree, rho in (1000, 30, 0.95), (1000, 10, 1), (2000, 10, 0.95), (2000, 6, 1):
        pair = random_pair(n, degree, rho, SEED, "--drop-a", 0.2, "--drop-b", 0.2)
        run = match(pair, "--unmatched", path := scratch() / "unmatched.tsv")
        present = {x for names in fields(pair / "truth.tsv") for x in zip("ab", names, strict=True)}
        rows = fields(path)[1:]
        chances = np.array([float(chance) for _, _, chance in rows])
        absent = np.array([(side, name) not in present for side, name, _ in rows])
        sure = absent[chances >= 0.9]
        counts = absent.sum(), f"{chances.sum():.0f}", len(sure), f"{sure.mean():.3f}"
        row(
            n, degree, rho, f"{run.right:.3f}", *counts, f"{calibration_error(chances, absent):.3f}"
        )


def align(graphs: list[Path], *options: object) -> tuple[Table, dict[str, Any]]:
    folder = scratch()
    outputs = "-o", folder / "table.tsv", "--report", folder / "r.json"
    execute(["mpirun", "--oversubscribe", "-n", 2, PROGRAM, "align", *graphs, *options, *outputs])
    return fields(folder / "table.tsv")[1:], json.loads((folder / "r.json").read_text())


def mirror(cell: str, cells: set[str]) -> str:
    """The cell on the other side: ADAL and ADAR, or BWM-DL01 and BWM-DR01."""
    for k in reversed(range(len(cell))):
        other = cell[:k] + {"L": "R", "R": "L"}.get(cell[k], "?") + cell[k + 1 :]
        if other in cells:
            return other
    return cell


def worms() -> None:
    """Without attributes, an animal that is mostly mirrored is turned round before scoring."""
    row("attributes", "right in all eight", "of", "mirrored", "rivals", "at 0.9", "right", "s")
    truth = read_table(WORMS / "truth.csv")[1:]
    cells = {line[0] for line in truth}
    cell_of = {name: line[0] for line in truth for name in line[1:]}
    tables = [x for k in range(1, 9) for x in ("--vertices", WORMS / f"worm{k}.vertices.csv")]
    for label, options in (("side and kind", tables), ("none", [])):
        table, report = align([WORMS / f"worm{k}.csv" for k in range(1, 9)], *options)
        named = [[name and cell_of[name] for name in line[:8]] for line in table]
        sure = [
            len(set(filter(None, line))) == 1
            for line, (*_, confidence) in zip(named, table, strict=True)
            if float(confidence) >= 0.9
        ]
        mirrored = []
        for k in range(1, 8):
            votes = Counter(
                (line[k] == line[0], line[k] == mirror(line[0], cells)) for line in named
            )
            if not options and votes[False, True] > votes[True, False]:
                mirrored.append(k + 1)
                for line in named:
                    line[k] = mirror(line[k], cells)
        right = sum(all(line) and len(set(line)) == 1 for line in named)
        rivals = [k + 1 for k, graph in enumerate(report["graphs"]) if graph["rival"]]
        figures = len(sure), f"{np.mean(sure):.3f}" if sure else "", f"{report['seconds']:.0f}"
        row(label, right, sum(all(line) for line in truth), mirrored, rivals, *figures)


def many(count: int = 100) -> None:
    """Views of one random graph of 300 vertices and degree 20, each with 85% of its edges."""
    row("graphs", "pairs matched", "rows right in all", "s")
    parent = random_pair(300, 20, 1, SEED) / "a.edges"
    views = [
        generate("--from", parent, "--keep-a", 1, "--keep-b", 0.85, "--seed", SEED + k)
        for k in range(count)
    ]
    table, report = align([view / "b.edges" for view in views])
    origins = [{b: a for a, b in fields(view / "truth.tsv")} for view in views]
    right = sum(
        len({o.get(name) for o, name in zip(origins, line, strict=False)}) == 1 for line in table
    )
    row(count, len(report["pairs"]), right, f"{report['seconds']:.0f}")


REAL = [attributed, useless, unrelated, shared_names, worms] if SHARED.exists() else []
BENCHMARKS = [*REAL, absences, many, large]
