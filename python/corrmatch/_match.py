"""`match`: rank 0 converts the input, the library searches, and every rank gets the result."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from . import _arrays, _frames, _jobs
from ._core import Progress
from ._graph import Graph, Labels, as_bytes
from ._graphs import graph
from ._pairs import pairs_of
from ._result import Result

#: Starting a thread costs more than reading a smaller file.
BYTES_WORTH_A_THREAD = 1 << 20


def match(
    a: Any,
    b: Any,
    *,
    seeds: Any = None,
    similarity: Any = None,
    start: Any = None,
    vertices: Any = None,
    skip_unknown: bool = False,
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
    seeds: known pairs of labels, as a dict, a list, a DataFrame, an array of two columns or a path.
    similarity: prior scores, as a matrix, a DataFrame, a dict from pairs of labels, or a path.
    start: an earlier `Result`, or probabilities in any form of `similarity`.
    vertices: two tables of vertex attributes, A's and B's, in any form that `graph` takes.
    skip_unknown: leave out the given pairs that have a label which its graph lacks.
    comm: an mpi4py communicator. All its ranks call, and the input of rank 0 counts.
    store, resume, checkpoint_seconds: keep the run in an HDF5 file, and continue it.
    progress: called on rank 0, a few times a second.
    cancelled: asked as often. Once it is true, the match ends with the best so far.
    settings: `same`, `shared_names`, `time_limit` and the others that `settings()` lists.
    """
    job = _jobs.new_job(comm, store, resume, checkpoint_seconds, progress, cancelled, settings)

    def prepare() -> tuple[Any, Any, list[str]]:
        tables = _jobs.one_each(vertices, 2)
        threads = settings.get("threads") != 1
        graphs = _both_graphs(a, b, tables, threads, directed=directed, weighted=weighted)
        notes = [
            f"{side}: {note}" for side, g in zip("AB", graphs, strict=True) for note in g.notes
        ]
        given = {"seeds": seeds, "similarity": similarity, "start": start}
        pairs = [pairs_of(x, *graphs, what, skip_unknown, notes) for what, x in given.items()]
        job.set_input(graphs[0]._core, graphs[1]._core, *pairs)
        return graphs[0]._labels.objects, graphs[1]._labels.objects, notes

    objects_a, objects_b, notes = _jobs.on_rank_zero(comm, prepare)
    job.notes = as_bytes(notes)
    found = job.run()
    names_a, names_b = found["names"]
    namers = Labels(objects_a, names_a).take, Labels(objects_b, names_b).take
    return Result(
        found["rows"],
        found["alternatives"],
        namers,
        found["summary"],
        found["report"],
        found["absent"],
        found["answer"],
    )


def _size(source: Any) -> int:
    if _arrays.is_path(source):
        return os.path.getsize(source) if os.path.isfile(source) else 0
    return int(
        source.nnz if _arrays.is_sparse(source) else source.size if _frames.is_frame(source) else 0
    )


def _both_graphs(
    a: Any, b: Any, tables: list[Any], threads: bool, **options: Any
) -> tuple[Graph, Graph]:
    if not threads or b is a or _size(b) < BYTES_WORTH_A_THREAD:
        return graph(a, vertices=tables[0], **options), graph(b, vertices=tables[1], **options)
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(graph, b, vertices=tables[1], **options)
        return graph(a, vertices=tables[0], **options), second.result()
