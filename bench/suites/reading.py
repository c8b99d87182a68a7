"""Reading large edge lists: against igraph's reader of named edges, and at ten times the size."""

import json
import sys
from pathlib import Path

from harness import FIRST_SEED, PROGRAM, execute, random_pair, row

IGRAPH = """
import igraph, sys, time
start = time.perf_counter()
igraph.Graph.Read_Ncol(sys.argv[1], names=True, weights=False, directed=False)
print(time.perf_counter() - start)
"""


def _edge_list(edges: int) -> Path:
    """Mean degree 10."""
    return random_pair(edges // 5, 10, 0.9, FIRST_SEED) / "b.edges"


def _read(reader: str, path: Path) -> None:
    out, seconds, peak, _ = execute([PROGRAM, "info", path, "--json"], threads=1)
    row(reader, json.loads(out)["edges"], f"{seconds:.2f} s", f"{peak / 1e6:.0f} MB")


def against_igraph() -> None:
    declared = _edge_list(10**7)
    # igraph refuses a line with one name, so both readers get the file without them.
    path = declared.with_name("plain.edges")
    with declared.open("rb") as lines, path.open("wb") as plain:
        plain.writelines(line for line in lines if b" " in line)
    _read("corrmatch", path)
    execute([PROGRAM, "convert", path, path.with_suffix(".h5")])
    _read("corrmatch, from HDF5", path.with_suffix(".h5"))
    out, _, peak, _ = execute([sys.executable, "-c", IGRAPH, path])
    row("igraph Read_Ncol", "the same", f"{float(out):.2f} s", f"{peak / 1e6:.0f} MB")


def ten_times_the_size() -> None:
    _read("corrmatch", _edge_list(10**8))


BENCHMARKS = [against_igraph, ten_times_the_size]
