"""The tests run from ctest, which says where the build is."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CORRMATCH_BUILD", SOURCE / "build"))
MPIEXEC = os.environ.get("CORRMATCH_MPIEXEC", "mpirun")


def run(*words, **options):
    done = subprocess.run(map(str, words), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def command(*words):
    return run(BUILD / "corrmatch", *words)


def python_on_ranks(ranks, code, folder):
    """With `-m mpi4py`, a failed assertion on one rank ends them all."""
    return run(MPIEXEC, "-n", ranks, sys.executable, "-m", "mpi4py", "-c", code, cwd=folder)


def rows_of(table):
    return [tuple(line.split("\t")) for line in table.splitlines()[1:]]


def planted(n=120, density=0.2, noise=0.05, seed=0, directed=False):
    """Two noisy views of a random graph, and the partner in B of each vertex of A."""
    rng = np.random.default_rng(seed)

    def mask(probability):
        chosen = (rng.random((n, n)) < probability) & ~np.eye(n, dtype=bool)
        return chosen if directed else np.triu(chosen) | np.triu(chosen).T

    parent = mask(density)
    truth = rng.permutation(n)
    back = np.argsort(truth)
    a, b = (parent & ~mask(noise) for _ in "ab")
    return a.astype(float), b[back][:, back].astype(float), truth


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """A folder with a.edges, b.edges and truth.tsv, of which some rows are in doubt."""
    folder = tmp_path_factory.mktemp("pair")
    command("generate", "--n", 200, "--degree", 4, "--rho", 0.95, "--out", folder)
    return folder
