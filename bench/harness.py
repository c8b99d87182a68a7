"""What every suite needs: instances, timed runs of the program and of peers, and result rows."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
PROGRAM = Path(os.environ.get("CORRMATCH_PROGRAM", ROOT / "build" / "corrmatch"))
#: Holds data/pairs, data/graphs and sketches. Rows that need it are skipped without it.
SHARED = Path(os.environ.get("CORRMATCH_SHARED", ROOT.parent / "shared"))
#: Constants are tuned on lower seeds, so nothing has been tuned on these.
FIRST_SEED = int(os.environ.get("CORRMATCH_FIRST_SEED", "1000"))

#: Assumed in projections, and worse than any cluster's: a message's delay, and a rank's bandwidth.
LATENCY = 50e-6
BYTES_A_SECOND = 5e8

sys.path.append(str(SHARED / "sketches"))
sys.dont_write_bytecode = True


In = TypeVar("In")
Out = TypeVar("Out")


@dataclass(frozen=True)
class Run:
    """One whole process. `right` and `common_edges` come from `corrmatch score`."""

    seconds: float
    right: float
    common_edges: int
    truth_common_edges: int
    #: corrmatch's JSON report, or a peer's own timing.
    report: dict[str, Any]
    #: The peak resident memory of the largest process.
    peak_bytes: int
    match: Path
    #: Summed over the threads. Other work on the machine disturbs it less than `seconds`.
    processor_seconds: float


class Process(NamedTuple):
    output: str
    seconds: float
    peak_bytes: int
    processor_seconds: float


_SCRATCH = tempfile.TemporaryDirectory(prefix="corrmatch-bench-")


def scratch() -> Path:
    """A new folder that is removed when the benchmark ends."""
    return Path(tempfile.mkdtemp(dir=_SCRATCH.name))


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def execute(command: Sequence[object], threads: int | None = None) -> Process:
    environment = dict(os.environ)
    # Some hosts set these for old versions of OpenBLAS. They halve the speed of its products.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        environment.pop(name, None)
    if threads is not None:
        for library in ("OMP", "OPENBLAS", "NUMBA"):
            environment[f"{library}_NUM_THREADS"] = str(threads)
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=out, stderr=err, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} ended with {process.returncode}:\n{err.read()}")
        return Process(out.read(), seconds, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)


def side_by_side(work: Callable[[In], Out], items: Iterable[In]) -> Iterator[Out]:
    """The results in order, with an item on each core. It is not for work that is timed."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(work, items)


def generate(*options: object) -> Path:
    """The folder that `corrmatch generate` makes with these options."""
    folder = scratch()
    execute([PROGRAM, "generate", *options, "--out", folder])
    return folder


def random_pair(n: int, degree: float, rho: float, seed: int, *options: object) -> Path:
    return generate("--n", n, "--degree", degree, "--rho", rho, "--seed", seed, *options)


def real_pair(name: str) -> Path:
    return SHARED / "data" / "pairs" / name


def family_pair(kind: str, n: int, view: object, seed: int) -> Path:
    """A pair of one of the kinds of sketches/families.py, which also explains `view`."""
    folder = scratch()
    importlib.import_module("families").write(kind, n, str(view), folder, seed)
    return folder


def fields(path: Path) -> list[list[str]]:
    return [line.split("\t" if "\t" in line else None) for line in path.read_text().splitlines()]


def _scored(
    pair: Path, found: Path, reading: Sequence[object], process: Process, report: str
) -> Run:
    command = [PROGRAM, "score", pair / "a.edges", pair / "b.edges", found, "--json", *reading]
    truth = pair / "truth.tsv"  # It is empty when the graphs are unrelated.
    score = json.loads(execute([*command, *(["--truth", truth] * bool(truth.stat().st_size))])[0])
    return Run(
        process.seconds,
        score.get("accuracy", 0),
        score["common_edges"],
        score.get("truth_common_edges", 0),
        json.loads(report),
        process.peak_bytes,
        found,
        process.processor_seconds,
    )


def match(
    pair: Path,
    *options: object,
    ranks: int = 0,
    reading: Sequence[object] = (),
    program: Path = PROGRAM,
) -> Run:
    """Matches a folder's a.edges and b.edges, under mpirun if `ranks` is given.

    The truth goes to `score` alone. `reading` holds options for both, such as --directed.
    """
    folder = scratch()
    launcher = ["mpirun", "--oversubscribe", "-n", ranks] if ranks else []
    files = [pair / "a.edges", pair / "b.edges", "-o", folder / "match.tsv"]
    process = execute(
        [*launcher, program, "match", *files, "--report", folder / "r.json", *reading, *options]
    )
    return _scored(pair, folder / "match.tsv", reading, process, (folder / "r.json").read_text())


def peer(name: str, pair: Path, *options: object, threads: int = 1) -> Run:
    """Runs a matcher of peers.py. Its `seconds` leave out Python's start and the reading."""
    found = scratch() / "match.tsv"
    process = execute([sys.executable, BENCH / "peers.py", name, pair, found, *options], threads)
    matching = process._replace(seconds=json.loads(process.output)["seconds"])
    return _scored(pair, found, (), matching, process.output)


def row(*cells: object) -> None:
    """Prints one row of a Markdown table."""
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)
