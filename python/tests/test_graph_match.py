"""graspologic's interface, against its objective written out and against brute force."""

from itertools import permutations

import numpy as np
import pytest
import scipy.sparse
from conftest import planted
from corrmatch import InputError, graph_match

A, B, TRUTH = planted()


def test_the_fields():
    indices_a, indices_b, score, misc = graph_match(A, B, rng=1, n_init=3, transport=True, n_jobs=1)
    assert np.array_equal(indices_a, np.arange(len(A))) and np.array_equal(indices_b, TRUTH)
    assert score == (A * B[TRUTH][:, TRUTH]).sum()
    assert len(misc) == 1 and misc[0]["score"] == score and misc[0]["converged"]
    assert np.array_equal(misc[0]["convex_solution"].toarray().argmax(1), TRUTH)


def test_directed_weighted_layers_with_loops():
    a, b, truth = planted(60, directed=True)
    layers = [3 * a + np.eye(60), scipy.sparse.csr_array(a.T)], [b + np.eye(60), b.T]
    result = graph_match(*layers, n_jobs=1)
    assert np.array_equal(result.indices_B, truth)
    assert result.score == 4 * (a * b[truth][:, truth]).sum() + 60


@pytest.mark.parametrize("seeds", [np.array([[7, 3], [2, 5]]), ([7, 2], [3, 5])])
def test_seeds_are_kept_in_graphs_of_unequal_size(seeds):
    result = graph_match(A[:30, :30], B[:20, :20], partial_match=seeds, padding="adopted", n_jobs=1)
    found = dict(zip(result.indices_A, result.indices_B, strict=True))
    assert len(found) == 20 and found[7] == 3 and found[2] == 5


def test_init_is_indexed_by_the_unseeded_vertices():
    # On a ring, two seeds leave nothing to choose, and one leaves the sense of rotation.
    n = 12
    ring = np.roll(np.eye(n), 1, 0) + np.roll(np.eye(n), -1, 0)
    for partners in (np.arange(n), -np.arange(n) % n):
        init = np.eye(n)[partners][1:, 1:]
        result = graph_match(ring, ring, partial_match=np.array([[0, 0]]), init=init, n_jobs=1)
        assert np.array_equal(result.indices_B, partners)


@pytest.mark.parametrize(("bonus", "expected"), [(0.9, [0, 1]), (1.1, [2, 3])])
def test_similarity_weighs_against_edges_as_in_the_score(bonus, expected):
    edge = np.zeros((4, 4))
    edge[0, 1] = edge[1, 0] = 1
    s = np.zeros((4, 4))
    s[0, 2] = s[1, 3] = 6 * bonus
    result = graph_match(2 * edge, 3 * edge, S=s, n_jobs=1)
    assert sorted(result.indices_B[:2]) == expected
    assert result.score == pytest.approx(12 * max(bonus, 1))


def test_bisected_matching_needs_only_the_edges_between_the_sides():
    there, back, truth = planted(50, directed=True)
    ab, ba = there[:, np.argsort(truth)], back[:, truth]
    result = graph_match(np.zeros((50, 50)), np.zeros((50, 50)), AB=ab, BA=ba, n_jobs=1)
    assert np.array_equal(result.indices_B, truth)
    assert result.score == (ab[:, truth] * ba[truth]).sum()


def test_minimising_comes_near_brute_force():
    rng = np.random.default_rng(0)
    a, b, s = rng.integers(10, size=(3, 6, 6))
    scores = [(a * b[p, :][:, p]).sum() + s[range(6), p].sum() for p in permutations(range(6))]
    result = graph_match(a, b, S=s, maximize=False, n_init=2, n_jobs=1)
    assert len(result.misc) == 2
    assert result.score in sorted(scores)[:3]


def test_similarity_counts_in_each_layer_and_ab_alone_counts_nothing():
    s = np.eye(len(A))[TRUTH]
    result = graph_match([A, A], [B, B], AB=[A, A], S=s, n_jobs=1)
    assert result.score == 2 * ((A * B[TRUTH][:, TRUTH]).sum() + len(A))


def test_bad_arguments():
    for arguments in (
        {"AB": A[:5]},
        {"S": A[:5]},
        {"padding": "other"},
        {"partial_match": [[0, 500]]},
    ):
        with pytest.raises(InputError):
            graph_match(A, B, **arguments)
