"""The same match by every route, and threads, signals, ranks and stores."""

import json
import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.pool import ThreadPool

import corrmatch
import numpy as np
import pytest
from conftest import BUILD, MPIEXEC, command, planted, python_on_ranks, rows_of, run

#: Unrelated graphs, on which only a limit ends the search.
UNRELATED = planted(seed=1)[0], planted(seed=2)[0]


def check_same(result, table):
    a, b, confidence = zip(*rows_of(table), strict=True)
    assert [list(map(str, result.a)), list(map(str, result.b))] == [list(a), list(b)]
    assert result.confidence == pytest.approx(np.array(confidence, float), abs=1e-3)


@pytest.mark.parametrize("threads", [1, 2])
def test_files_match_as_with_the_command(pair, tmp_path, threads):
    files = pair / "a.edges", pair / "b.edges"
    result = corrmatch.match(*files, threads=threads, seed=3)
    report = tmp_path / "report.json"
    check_same(
        result, command("match", *files, "--threads", threads, "--seed=3", "--report", report)
    )
    assert result.report["settings"] == json.loads(report.read_text())["settings"]
    assert result.confidence.min() < 0.9


def test_the_cpp_examples_run_and_agree(pair):
    files = pair / "a.edges", pair / "b.edges"
    check_same(corrmatch.match(*files, threads=1), run(BUILD / "examples/match_files", *files))
    assert run(BUILD / "examples/match_matrices") == "200 of 200 right\n"
    run(MPIEXEC, "-n", 2, BUILD / "examples/match_on_ranks", *files)


def test_arrays_match_as_their_files_do(tmp_path):
    for name, matrix in zip("ab", UNRELATED, strict=True):
        np.save(tmp_path / name, matrix)
    table = command(
        "match", tmp_path / "a.npy", tmp_path / "b.npy", "--threads=1", "--candidates=2"
    )
    check_same(corrmatch.match(*UNRELATED, threads=1, candidates=2), table)


def test_settings_are_the_commands():
    given = {"exhaustive": np.False_, "candidates": 1e0, "sets_counts": [8, 16], "rho": None}
    seen = corrmatch.match(np.eye(1), np.eye(1), **given).report["settings"]
    assert (seen["candidates"], seen["sets-counts"], seen["rho"]) == (1, [8, 16], None)
    assert [name.replace("-", "_") for name in seen] == list(corrmatch.settings())
    assert corrmatch.settings()["engine"].default == "auto"


def test_other_threads_run_meanwhile_and_can_cancel():
    searching, stop = threading.Event(), threading.Event()
    ticks = []

    def count():
        searching.wait()
        for _ in range(100):
            time.sleep(0.001)
            ticks.append(len(reports))
        stop.set()

    def progress(now):
        reports.append(now.seconds)
        searching.set()

    reports = []
    threading.Thread(target=count, daemon=True).start()
    result = corrmatch.match(
        *UNRELATED, threads=1, time_limit=100, progress=progress, cancelled=stop.is_set
    )
    assert result.report["ending"] == "cancelled"
    # With the GIL held, the thread could tick only during a callback.
    assert len(set(ticks)) < len(ticks) / 2


def finds_all(seed):
    a, b, truth = planted(300, seed=seed)
    return np.array_equal(corrmatch.match(a, b, threads=2).index_b, truth)


def test_pools_of_threads_and_of_forked_processes():
    assert finds_all(0)
    for make in (multiprocessing.get_context("fork").Pool, ThreadPool):
        with make(2) as pool:
            assert all(pool.map_async(finds_all, range(4)).get(timeout=120))


def interrupted(**options):
    """Sends Ctrl-C's signal from another thread, once a candidate has finished."""
    timer = threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT))

    def progress(now):
        if now.candidates > 0 and timer.ident is None:
            timer.start()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            corrmatch.match(*UNRELATED, threads=1, time_limit=1e4, progress=progress, **options)
    finally:
        signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_the_search():
    interrupted()


def test_ctrl_c_keeps_the_work_of_a_store(tmp_path):
    path = tmp_path / "run.h5"
    interrupted(store=path)
    done = len(corrmatch.open_store(path).candidates["overlap"])
    assert done > 0
    with pytest.raises(corrmatch.InputError, match="resume"):
        corrmatch.match(*UNRELATED, store=path)
    options = {"threads": 1, "candidates": done + 1}
    resumed = corrmatch.match(*UNRELATED, store=path, resume=True, **options)
    assert resumed.mapping == corrmatch.match(*UNRELATED, **options).mapping


def test_an_error_in_a_callback_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        corrmatch.match(*UNRELATED, threads=1, time_limit=1e4, progress=lambda now: 1 / 0)


def test_the_commands_stores_open(pair, tmp_path):
    table = command("match", pair / "a.edges", pair / "b.edges", "--store", tmp_path / "run.h5")
    store = corrmatch.open_store(tmp_path / "run.h5")
    check_same(store.result, table)
    assert (store.kind, store.settings["engine"]) == ("run", "auto")
    assert store.result.report["engine"] in store.candidates["engine"]

    (tmp_path / "study.toml").write_text("n = 60\ndegree = 15\nrho = 1.0\nrepetitions = 2\n")
    command("study", tmp_path / "study.toml", "--store", tmp_path / "study.h5")
    assert corrmatch.open_store(tmp_path / "study.h5").trials["accuracy"].tolist() == [1, 1]

    command("convert", pair / "a.edges", tmp_path / "graph.h5")
    for other in (pair / "a.edges", tmp_path / "graph.h5", tmp_path / "missing.h5"):
        with pytest.raises(corrmatch.InputError, match=other.name):
            corrmatch.open_store(other)


ON_RANKS = """
import corrmatch, networkx, pytest
from mpi4py import MPI

comm = MPI.COMM_WORLD
labelled = networkx.read_edgelist("a.edges", nodetype=lambda name: ("a", name))
for graphs in [("a.edges", "b.edges"), (labelled, "b.edges")]:
    alone = corrmatch.match(*graphs, threads=1)
    together = corrmatch.match(*(graphs if comm.rank == 0 else (None, None)), threads=1, comm=comm)
    assert together.report["ranks"] == 3
    assert together.mapping == alone.mapping
    assert (together.confidence == alone.confidence).all()
with pytest.raises(corrmatch.InputError, match="missing"):
    corrmatch.match("missing", "b.edges", comm=comm)
half = comm.Split(comm.rank % 2)
assert corrmatch.match("a.edges", "b.edges", threads=1, comm=half).report["ranks"] == half.size
"""


def test_every_rank_gets_the_result_or_the_error(pair):
    python_on_ranks(3, ON_RANKS, pair)
