"""`match`: rank 0 converts the input, the library searches, and every rank gets the result."""

import difflib
import os
import pickle
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import _arrays, _core
from ._core import InputError, Progress
from ._graphs import Graph, Labels, graph
from ._pairs import pairs_of
from ._result import Result

#: Starting a thread costs more than reading a smaller file.
BYTES_WORTH_A_THREAD = 1 << 20


class Setting(NamedTuple):
    help: str
    #: As the command line spells it. None when it is not set.
    default: str | None


@cache
def _settings() -> dict[str, Setting]:
    return {name.replace("-", "_"): Setting(text, value) for name, text, value in _core.settings()}


def settings() -> dict[str, Setting]:
    """The settings that `match` takes by keyword: the command's options, with _ for -."""
    return dict(_settings())


def match(
    a: Any,
    b: Any,
    *,
    seeds: Any = None,
    similarity: Any = None,
    start: Any = None,
    directed: bool | None = None,
    weighted: bool | None = None,
    comm: Any = None,
    store: str | os.PathLike[str] | None = None,
    resume: bool = False,
    checkpoint_seconds: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancelled: Callable[[], object] | None = None,
    **settings: Any,
) -> Result:
    """Finds who is who in two graphs.

    a, b: anything that `graph` takes, which also explains `directed` and `weighted`.
    seeds: known pairs of labels, as a dict, a list, an array of two columns or a path.
    similarity: prior scores, as a matrix, a dict from pairs of labels, or a path.
    start: an earlier `Result`, or probabilities in any form of `similarity`.
    comm: an mpi4py communicator. All its ranks call, and the input of rank 0 counts.
    store, resume, checkpoint_seconds: keep the run in an HDF5 file, and continue it.
    progress: called on rank 0, a few times a second.
    cancelled: asked as often. Once it is true, the match ends with the best so far.
    settings: `engine`, `threads`, `time_limit` and the others that `settings()` lists.
    """
    began = time.perf_counter()
    job = _core.Job()
    job.progress, job.cancelled = progress, cancelled

    def prepare() -> tuple[Any, Any, list[str]]:
        graphs = _both_graphs(
            a, b, settings.get("threads") != 1, directed=directed, weighted=weighted
        )
        given = {"seeds": seeds, "similarity": similarity, "start": start}
        pairs = [pairs_of(source, *graphs, what) for what, source in given.items()]
        job.set_input(graphs[0]._core, graphs[1]._core, *pairs)
        notes = [
            f"{side}: {note}" for side, g in zip("AB", graphs, strict=True) for note in g.notes
        ]
        return graphs[0]._labels.objects, graphs[1]._labels.objects, notes

    _assign(job.settings, settings)
    _keep(job, store, resume, checkpoint_seconds)
    job.communicator = None if comm is None else comm.py2f()
    objects_a, objects_b, job.notes = _on_rank_zero(comm, prepare)
    job.seconds_reading = time.perf_counter() - began
    found = job.run()
    names_a, names_b = found["names"]
    namers = Labels(objects_a, names_a).take, Labels(objects_b, names_b).take
    return Result(found["rows"], found["alternatives"], namers, found["summary"], found["report"])


def _assign(target: _core.Settings, values: dict[str, Any]) -> None:
    """Values go as text, so they obey the rules of the command line."""
    for name, value in values.items():
        if name not in _settings():
            close = difflib.get_close_matches(name, _settings(), 1)
            hint = f"did you mean {close[0]}?" if close else "see corrmatch.settings()"
            raise TypeError(f"{name} is not a setting; {hint}")
        if value is None:
            continue
        items = value if isinstance(value, list | tuple | np.ndarray) else [value]
        texts = [str(x).lower() if isinstance(x, bool | np.bool_) else str(x) for x in items]
        try:
            target.assign(name.replace("_", "-"), texts)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    target.validate()


def _keep(job: _core.Job, store: Any, resume: bool, checkpoint_seconds: float | None) -> None:
    if store is not None:
        job.store, job.resume = os.fsencode(store), resume
    elif resume:
        raise InputError("resume needs store")
    if checkpoint_seconds is not None:
        if not checkpoint_seconds > 0:
            raise InputError("checkpoint_seconds must be above 0")
        job.checkpoint_seconds = checkpoint_seconds


def _both_graphs(a: Any, b: Any, threads: bool, **options: Any) -> tuple[Graph, Graph]:
    large_file = (
        _arrays.is_path(b) and os.path.isfile(b) and os.path.getsize(b) >= BYTES_WORTH_A_THREAD
    )
    large_matrix = _arrays.is_sparse(b) and b.nnz >= BYTES_WORTH_A_THREAD and b is not a
    if not (threads and (large_file or large_matrix)):
        return graph(a, **options), graph(b, **options)
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(graph, b, **options)
        return graph(a, **options), second.result()


def _on_rank_zero(comm: Any, step: Callable[[], Any]) -> Any:
    """Every rank gets what `step` returns on rank 0, or what it raises."""
    if comm is None or comm.size == 1:
        return step()
    message = None
    if comm.rank == 0:
        try:
            value = step()
            message = pickle.dumps(value)
        except BaseException as error:
            kind = InputError if isinstance(error, InputError) else RuntimeError
            comm.bcast(kind(f"on rank 0: {error!r}"))
            raise
    message = comm.bcast(message)
    if isinstance(message, Exception):
        raise message
    return value if comm.rank == 0 else pickle.loads(message)
