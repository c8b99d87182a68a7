"""Real networks with default settings: the pairs, noisy copies of graphs, and the peers' times."""

from harness import SHARED, Run, generate, match, peer, real_pair, row, seeds

CONNECTOMES = ("celegans-herm-lr", "celegans-male-lr", "larva-subset-lr", "larva-brain-lr")
#: The graphs of up to 5,000 vertices.
GRAPHS = (
    "netscience",
    "bio-celegans",
    "arenas-email",
    "euroroad",
    "ego-Facebook",
    "ca-GrQc",
    "power",
)
#: The peers take minutes at this many vertices, and their time grows with its cube.
PEERS_LIMIT = 1500
CORES = 2


def figures(run: Run) -> tuple[object, ...]:
    return f"{run.right:.3f}", run.common_edges, f"{run.seconds:.1f}"


def connectomes() -> None:
    row("pair", "true common arcs", "right", "common arcs", "s")
    for name in CONNECTOMES:
        run = match(real_pair(name), ranks=CORES, reading=("--directed", "--weighted"))
        row(name, run.truth_common_edges, *figures(run))


def copies() -> None:
    """Each graph against a copy with a tenth of its edges removed."""
    row("graph", "true common edges", "right", "common edges", "s", "share of the true")
    for name in GRAPHS:
        graph = SHARED / "data" / "graphs" / f"{name}.edges"
        run = match(generate("--from", graph, "--keep-b", 0.9, "--seed", seeds(1)[0]), ranks=CORES)
        share = run.common_edges / run.truth_common_edges
        row(name, run.truth_common_edges, *figures(run), f"{share:.1%}")


def one_pair(name: str) -> None:
    """Beside the more accurate peer, on as many cores, with direction and weights ignored."""
    ours = match(real_pair(name), ranks=CORES)
    cells = [name, ours.truth_common_edges, *figures(ours)]
    if max(ours.report[side]["vertices"] for side in "ab") <= PEERS_LIMIT:
        runs = {who: peer(who, real_pair(name), threads=CORES) for who in ("bapg", "graspologic")}
        who, best = max(runs.items(), key=lambda item: item[1].right)
        cells += [who, *figures(best)[:2]]
    row(*cells)


def pairs() -> None:
    columns = ("right", "common edges", "s")
    row("pair", "true common edges", *columns, "peer", *columns[:2])
    for truth in sorted(SHARED.glob("data/pairs/*/truth.tsv")):
        one_pair(truth.parent.name)


def beside_peers() -> None:
    """A default run beside both peers, on as many cores."""
    row("pair", "matcher", "right", "common edges", "s", "times corrmatch's")
    for name in ("celegans-herm-lr", "highschool-90", "voles-90", "larva-subset-lr"):
        runs = {"corrmatch": match(real_pair(name), "--threads", CORES)}
        runs |= {who: peer(who, real_pair(name), threads=CORES) for who in ("bapg", "graspologic")}
        for who, run in runs.items():
            times = run.seconds / runs["corrmatch"].seconds
            row(name, who, *figures(run)[:2], f"{run.seconds:.2f}", f"{times:.1f}")


BENCHMARKS = [connectomes, copies, pairs, beside_peers] if SHARED.exists() else []
