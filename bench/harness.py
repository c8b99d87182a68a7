"""What every suite needs: instances, timed runs of the program and of peers, and result rows."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
PROGRAM = Path(os.environ.get("CORRMATCH_PROGRAM", ROOT / "build" / "corrmatch"))
#: Holds data/pairs, data/graphs and sketches. Rows that need it are skipped without it.
SHARED = Path(os.environ.get("CORRMATCH_SHARED", ROOT.parent / "shared"))
#: Constants are tuned on lower seeds, so nothing has been tuned on these.
FIRST_SEED = int(os.environ.get("CORRMATCH_FIRST_SEED", "1000"))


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


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="corrmatch-bench-")


def scratch() -> Path:
    """A new folder that is removed when the benchmark ends."""
    return Path(tempfile.mkdtemp(dir=_scratch_folder().name))


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def execute(command: Sequence[object], threads: int | None = None) -> tuple[str, float, int]:
    """Runs a command, and returns its output, its seconds and its peak memory in bytes."""
    environment = dict(os.environ)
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
            raise RuntimeError(f"{' '.join(words)} failed:\n{err.read()}")
        return out.read(), seconds, usage.ru_maxrss * 1024


def generate(*options: object) -> Path:
    """The folder that `corrmatch generate` makes with these options."""
    folder = scratch()
    execute([PROGRAM, "generate", *options, "--out", folder])
    return folder


def random_pair(n: int, degree: float, rho: float, seed: int, *options: object) -> Path:
    return generate("--n", n, "--degree", degree, "--rho", rho, "--seed", seed, *options)


def real_pair(name: str) -> Path:
    return SHARED / "data" / "pairs" / name


def _scored(
    pair: Path, found: Path, reading: Sequence[object], seconds: float, report: str, peak: int
) -> Run:
    command = [PROGRAM, "score", pair / "a.edges", pair / "b.edges", found, "--json", *reading]
    score = json.loads(execute([*command, "--truth", pair / "truth.tsv"])[0])
    figures = (score[key] for key in ("accuracy", "common_edges", "truth_common_edges"))
    right, common_edges, truth_common_edges = figures
    return Run(seconds, right, common_edges, truth_common_edges, json.loads(report), peak, found)


def match(pair: Path, *options: object, ranks: int = 0, reading: Sequence[object] = ()) -> Run:
    """Matches a folder's a.edges and b.edges, under mpirun if `ranks` is given.

    The truth goes to `score` alone. `reading` holds options for both, such as --directed.
    """
    folder = scratch()
    launcher = ["mpirun", "--oversubscribe", "-n", ranks] if ranks else []
    files = [pair / "a.edges", pair / "b.edges", "-o", folder / "match.tsv"]
    _, seconds, peak = execute(
        [*launcher, PROGRAM, "match", *files, "--report", folder / "r.json", *reading, *options]
    )
    report = (folder / "r.json").read_text()
    return _scored(pair, folder / "match.tsv", reading, seconds, report, peak)


def peer(name: str, pair: Path, *options: object, threads: int = 1) -> Run:
    """Runs a matcher of peers.py. Its `seconds` leave out Python's start and the reading."""
    found = scratch() / "match.tsv"
    out, _, peak = execute(
        [sys.executable, BENCH / "peers.py", name, pair, found, *options], threads
    )
    return _scored(pair, found, (), json.loads(out)["seconds"], out, peak)


def row(*cells: object) -> None:
    """Prints one row of a Markdown table."""
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)
