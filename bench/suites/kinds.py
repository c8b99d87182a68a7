"""Every kind of graph with default settings on two cores, beside BAPG and FAQ."""

import importlib
import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from harness import (
    PROGRAM,
    SHARED,
    Run,
    execute,
    family_pair,
    fields,
    generate,
    match,
    peer,
    random_pair,
    row,
    scratch,
    seeds,
)

INSTANCES = int(os.environ.get("CORRMATCH_INSTANCES", "5"))
#: The peers' time grows with the cube of the vertices.
PEERS_SIZE = 200
GRAPHS = SHARED / "data" / "graphs"


def kinds() -> list[str]:
    families = importlib.import_module("families")
    return [*families.KINDS, *families.WEIGHTS]


def share(run: Run) -> float:
    return run.common_edges / max(run.truth_common_edges, 1)


def worst(name: str, make: Callable[[int], Path], *options: object, directed: bool = False) -> None:
    reading = ["--directed"] * directed
    runs = [match(make(seed), *options, reading=reading) for seed in seeds(INSTANCES)]
    right = sorted(run.right for run in runs)
    figures = (f"{right[0]:.3f} to {right[-1]:.3f}", f"{min(map(share, runs)):.2%}")
    row(name, *figures, f"{max(run.seconds for run in runs):.1f}", runs[0].report["engine"])


def header() -> None:
    row("input", "right", "least of the truth's common edges", "most seconds", "engine")


def identical() -> None:
    """At 10⁵ vertices, but for the kinds whose edges grow with the square."""
    row("kind", "vertices", "every edge is common", "seconds")
    dense = {"dense-geometric", "blocks", "bipartite", "gaussian", "kernel"}
    for kind in kinds():
        n = 1000 if kind in dense else 30_000 if kind in ("random", "nearest") else 100_000
        run = match(family_pair(kind, n, 1, seeds(1)[0]))
        row(kind, n, run.common_edges == run.truth_common_edges, f"{run.seconds:.1f}")


def noisy() -> None:
    header()
    for kind, n, view in (
        ("mesh", 1000, 0.9),
        ("small-world", 1000, 0.9),
        ("mesh", 30_000, 0.9),
        ("geometric", 20_000, 0.9),
        ("gaussian", 500, 0.62),
        ("gaussian", 2000, 0.9),
        ("hub", 20_000, 0.95),
        ("blocks", 200, 0.9),
        ("random", 1000, "part:0.5"),
    ):
        worst(f"{kind} {n} {view}", partial(family_pair, kind, n, view))


def faint() -> None:
    header()
    worst("gaussian 500 0.55", partial(family_pair, "gaussian", 500, 0.55), "--time-limit", 60)
    arcs = lambda seed: random_pair(500, 80, 0.48, seed, "--directed")  # noqa: E731
    worst("directed 500 0.48", arcs, directed=True)


def written(part: Any, whole: Any, seed: int) -> Path:
    """Two NetworkX graphs, with the same vertex under unrelated names."""
    folder, chance, names = scratch(), random.Random(seed), []
    for side, graph in zip("ab", (part, whole), strict=True):
        name = {u: f"{side}{k}" for k, u in enumerate(chance.sample(list(graph), len(graph)))}
        lines = sorted(f"{name[u]} {name[x]}\n" for u, x in graph.edges)
        (folder / f"{side}.edges").write_text("".join(lines))
        names.append(name)
    (folder / "truth.tsv").write_text("".join(f"{names[0][u]}\t{names[1][u]}\n" for u in part))
    return folder


def patch(seed: int) -> Path:
    nx, families = (importlib.import_module(name) for name in ("networkx", "families"))
    points = families.points(600, seed)
    inside = [k for k in range(600) if abs(points[k] - 0.5).max() < 0.183]
    triangles = families.Delaunay(points[inside]).simplices
    part = nx.Graph((inside[t[k]], inside[t[k - 1]]) for t in triangles for k in range(3))
    return written(part, families.mesh(600, seed), seed)


def ball(size: int, seed: int) -> Path:
    nx = importlib.import_module("networkx")
    whole = nx.read_edgelist(GRAPHS / "ca-AstroPh.edges")
    centre = random.Random(seed).choice(list(whole))
    nearest = [centre, *(v for _, v in nx.bfs_edges(whole, centre))][:size]
    return written(whole.subgraph(nearest), whole, seed)


def parts() -> None:
    header()
    worst("a patch of a mesh", patch)
    for size in (100, 1000):
        worst(f"a ball of {size} in ca-AstroPh", partial(ball, size))


def thinned(name: str, seed: int) -> Path:
    return generate("--from", GRAPHS / f"{name}.edges", "--keep-b", 0.9, "--seed", seed)


def copies() -> None:
    header()
    for name in ("power", "ca-GrQc", "ego-Facebook"):
        worst(name, partial(thinned, name))


def species() -> None:
    """S³ is counted here, from the files."""
    pair, found = SHARED / "data" / "species" / "yeast-human", scratch() / "match.tsv"
    options = ("--objective", "s3", "--time-limit", 30, "-o", found)
    process = execute([PROGRAM, "match", pair / "a.edges", pair / "b.edges", *options])
    partner = {u: v for u, v, _ in fields(found)[1:]}
    taken = set(partner.values())
    moved = {frozenset(partner[u] for u in edge) for edge in fields(pair / "a.edges")}
    among = {frozenset(edge) for edge in fields(pair / "b.edges") if taken.issuperset(edge)}
    row("S³", "seconds")
    row(f"{len(moved & among) / len(moved | among):.3f}", f"{process.seconds:.1f}")


def beside_peers() -> None:
    """Each cell has the share right, the share of the truth's common edges, and seconds."""
    row("kind", "corrmatch", "BAPG", "FAQ")
    for kind in kinds():
        pair = family_pair(kind, PEERS_SIZE, 0.9, seeds(1)[0])
        runs = [match(pair), *(peer(name, pair, threads=2) for name in ("bapg", "faq"))]
        row(kind, *(f"{run.right:.2f}, {share(run):.0%}, {run.seconds:.2f}" for run in runs))


BENCHMARKS = (
    [identical, noisy, faint, parts, copies, species, beside_peers] if SHARED.exists() else []
)
