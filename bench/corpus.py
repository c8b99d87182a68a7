"""Pairs of networks of many kinds, from exact to hopeless, for fitting and testing confidences."""

import csv
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from harness import SHARED, family_pair, fields, generate, real_pair, scratch

DATA = SHARED / "data"
#: The size of each kind of sketches/families.py that the engines take for a network.
FAMILIES = {
    "mesh": 300,
    "small-world": 250,
    "geometric": 350,
    "dense-geometric": 200,
    "nearest": 250,
    "blocks": 120,
    "bipartite": 400,
    "clustered": 400,
    "power-law": 500,
    "hub": 250,
    "mirrored": 300,
    "grid": 225,
    "kernel": 70,
    "gaussian": 70,
}
NETWORKS = (
    "formats/celegansneural.gml",
    "formats/foodweb-baydry.konect",
    "formats/got-network.graphml",
    "formats/political-books-network.graphml",
    "formats/out.adjnoun_adjacency_adjacency",
    "formats/galFiltered.sif",
    "formats/soc-wiki-Vote.mtx",
    "graphs/bio-celegans.edges",
    "graphs/euroroad.edges",
    "graphs/netscience.edges",
)


@dataclass(frozen=True)
class Entry:
    #: Pairs of one kind are all in a fit, or all left out of it.
    kind: str
    name: str
    make: Callable[[], Path]
    reading: tuple[str, ...] = ()
    options: tuple[object, ...] = ()
    #: Another seed gives another pair.
    generated: bool = False


def write_pairs(path: Path, pairs: list[list[str]]) -> None:
    path.write_text("".join("\t".join(pair) + "\n" for pair in pairs))


def copy_of(source: Path, known: list[list[str]], kind: str = "seeds") -> Path:
    """The pair with a file of seeds, or of similarity."""
    pair = scratch()
    for name in ("a.edges", "b.edges", "truth.tsv"):
        (pair / name).symlink_to(source / name)
    write_pairs(pair / f"{kind}.tsv", known)
    return pair


def seeded(make: Callable[[], Path], share: float, seed: int) -> Path:
    source = make()
    truth = fields(source / "truth.tsv")
    return copy_of(source, random.Random(seed).sample(truth, int(share * len(truth))))


def with_similarity(make: Callable[[], Path], seed: int) -> Path:
    """Each vertex resembles ten others, among which is usually its partner."""
    source, chance = make(), random.Random(seed)
    truth = fields(source / "truth.tsv")
    scores = []
    for a, partner in truth:
        alike = {b for _, b in chance.sample(truth, 9)}
        alike |= {partner} if chance.random() < 0.8 else set()
        scores += [[a, b, f"{chance.uniform(0.2, 1):.2f}"] for b in sorted(alike)]
    return copy_of(source, scores, "similarity")


def with_its_seeds(name: str) -> Path:
    return copy_of(real_pair(name), fields(real_pair(name) / "seeds20.tsv"))


def copies(network: str, keep: float, present: float, seed: int) -> Path:
    """Two views, each of which keeps a share of the edges and has a share of the vertices."""
    source = ("--from", DATA / network, "--undirected", "--unweighted")
    pair = generate(*source, "--keep", keep, "--seed", seed)
    if present == 1:
        return pair
    chance = random.Random(seed)
    truth = fields(pair / "truth.tsv")
    # Numbers replace the names, which may hold spaces.
    number = [{row[side]: str(k) for k, row in enumerate(truth)} for side in (0, 1)]
    seen = []
    for side, path in enumerate((pair / "a.edges", pair / "b.edges")):
        names = chance.sample(range(len(truth)), len(truth))
        kept = {
            old: str(names[int(k)]) for old, k in number[side].items() if chance.random() < present
        }
        edges = [
            [kept[u] for u in row]
            for row in fields(path)
            if len(row) == 2 and {*row} <= kept.keys()
        ]
        write_pairs(path, edges)
        ends = {u for edge in edges for u in edge}
        seen.append({old: new for old, new in kept.items() if new in ends})
    both = [[seen[0][a], seen[1][b]] for a, b in truth if a in seen[0] and b in seen[1]]
    write_pairs(pair / "truth.tsv", both)
    return pair


def worms(first: int, second: int, seed_cell: str = "") -> Path:
    pair = scratch()
    names = []
    for side, number in zip("ab", (first, second), strict=True):
        rows = list(csv.reader((DATA / "worms" / f"worm{number}.csv").read_text().splitlines()))
        write_pairs(pair / f"{side}.edges", [[u, x, weight] for u, x, _, weight in rows[1:]])
        names.append({u for row in rows for u in row[:2]})
    cells = csv.DictReader((DATA / "worms" / "truth.csv").read_text().splitlines())
    truth = {row["cell"]: [row[f"worm{first}"], row[f"worm{second}"]] for row in cells}
    write_pairs(
        pair / "truth.tsv", [[a, b] for a, b in truth.values() if a in names[0] and b in names[1]]
    )
    return copy_of(pair, [truth[seed_cell]]) if seed_cell else pair


WORM_READING = ("--directed", "--weighted")


def real_entries() -> Iterator[Entry]:
    for row in csv.DictReader(real_pair("INDEX.tsv").read_text().splitlines(), delimiter="\t"):
        name = row["name"]
        reading = tuple(f"--{kind}" for kind in ("directed", "weighted") if row[kind] == "1")
        # No engine solves it, and the default budget takes minutes.
        brief = ("--engine", "grow", "--candidates", 2) if name == "foursquare-twitter" else ()
        kind = name.split("-")[0]
        yield Entry(kind, name, partial(real_pair, name), reading, brief)
        if (real_pair(name) / "seeds20.tsv").exists():
            yield Entry(kind, f"{name} with seeds", partial(with_its_seeds, name), reading, brief)


def entries(seed: int) -> Iterator[Entry]:
    for kind, n in FAMILIES.items():
        views = (
            "0.95",
            "0.85",
            "0.75",
            *["unrelated"] * (kind != "grid"),
            *["part:0.7"] * (n > 100),
        )
        for view in views:
            make = partial(family_pair, kind, n, view, seed)
            yield Entry(kind, f"{kind} {view}", make, generated=True)
    for network in NETWORKS:
        kind = Path(network).stem.replace("out", "adjectives")
        for keep, present in ((0.95, 1), (0.85, 1), (0.75, 1), (0.65, 1), (0.95, 0.85)):
            make = partial(copies, network, keep, present, seed)
            yield Entry(kind, f"{kind} {keep} {present}", make, generated=True)
        make = partial(seeded, partial(copies, network, 0.8, 0.7, seed), 0.2, seed)
        yield Entry(kind, f"{kind} with seeds", make, generated=True)
        make = partial(with_similarity, partial(copies, network, 0.7, 0.9, seed), seed)
        yield Entry(kind, f"{kind} with similarity", make, generated=True)

    for source in sorted((DATA / "casts").iterdir()):
        for share in (0, 0.3):
            make = (
                partial(seeded, partial(Path, source), share, seed)
                if share
                else partial(Path, source)
            )
            yield Entry("casts", f"{source.name} {share}", make, ("--weighted",))
    for first, second in combinations(range(1, 9), 2):
        yield Entry("worms", f"worms {first} {second}", partial(worms, first, second), WORM_READING)
    yield from real_entries()
