"""Each kind of graph and of prior knowledge, against planted answers."""

import pickle

import corrmatch
import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from conftest import planted
from corrmatch import InputError

A, B, TRUTH = planted()


def split_entries(matrix):
    """Compressed rows whose entries are repeated, out of order, and among stored zeros."""
    n = len(matrix)
    columns = np.tile(np.arange(n)[::-1], 2 * n)
    values = np.hstack([matrix[:, ::-1] / 2] * 2).ravel()
    return scipy.sparse.csr_matrix((values, columns, np.arange(n + 1) * 2 * n))


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda matrix: matrix.astype(bool),
        lambda matrix: matrix.astype(">i2"),
        lambda matrix: np.ma.array(np.ones_like(matrix), mask=matrix == 0),
        lambda matrix: scipy.sparse.csr_matrix(matrix).todense(),
        scipy.sparse.csr_array,
        scipy.sparse.csc_matrix,
        scipy.sparse.coo_array,
        split_entries,
        nx.from_numpy_array,
        lambda matrix: nx.MultiGraph(matrix).subgraph(range(len(matrix))),
        lambda matrix: igraph.Graph(len(matrix), np.argwhere(np.triu(matrix)).tolist()),
        lambda matrix: corrmatch.from_edges(np.argwhere(matrix)),
        lambda matrix: [matrix],
    ],
)
def test_every_form_gives_the_planted_match(form):
    result = corrmatch.match(form(A), form(B), threads=1)
    assert result.verdict == "matched"
    assert result.mapping == dict(enumerate(TRUTH))
    assert result.common_edges == (A * B[TRUTH][:, TRUTH]).sum() / 2
    assert result.confidence.min() > 0.9


def test_the_users_matrix_is_left_alone():
    matrix = split_entries(A)
    before = matrix.indices.copy()
    assert not corrmatch.graph(matrix).weighted
    assert np.array_equal(matrix.indices, before)


def test_labels_come_back_as_the_users_objects():
    labels = [1, "1", (0, 1), "é\udc80", frozenset(), *range(5, len(A))]
    a = nx.relabel_nodes(nx.from_numpy_array(A), dict(enumerate(labels)))
    b = igraph.Graph.Adjacency(B.tolist(), "undirected")
    b.vs["name"] = [f"v{v}" for v in range(len(B))]
    result = corrmatch.match(a, b, seeds={(0, 1): f"v{TRUTH[2]}"}, alternatives=1, threads=1)
    expected = {label: f"v{v}" for label, v in zip(labels, TRUTH, strict=True)}
    assert result.mapping == expected
    assert {x: y for x, y, _ in result.alternatives} == expected
    assert pickle.loads(pickle.dumps(result)).mapping == expected


def test_repeated_igraph_names_give_way_to_numbers():
    ring = igraph.Graph.Ring(3)
    ring.vs["name"] = ["x", "x", "y"]
    graph = corrmatch.graph(ring)
    assert graph.labels == [0, 1, 2] and "repeated" in graph.notes[0]


def test_direction_weights_and_layers_are_kept_or_discarded():
    arcs = nx.MultiDiGraph()
    arcs.add_edges_from([(0, 1, {"weight": 2, "kind": "x"}), (1, 0, {"kind": "y"}), (2, 2), (0, 1)])

    def traits(source, **options):
        graph = corrmatch.graph(source, **options)
        return graph.edges, graph.directed, graph.weighted

    assert traits(arcs) == traits(nx.to_numpy_array(arcs)) == (2, True, True)
    assert traits(igraph.Graph.from_networkx(arcs)) == (2, True, True)
    assert traits(arcs, directed=False, weighted=False) == (1, False, False)
    assert traits(arcs, layer_column="kind") == (3, True, True)
    assert traits(nx.from_numpy_array(A)) == (A.sum() / 2, False, False)
    assert traits(nx.MultiGraph([(0, 1, {"weight": 1})] * 2)) == (1, False, True)
    assert traits(nx.Graph()) == traits(nx.empty_graph(2, nx.MultiGraph)) == (0, False, False)
    assert traits(np.stack([A, B])) == ((A.sum() + B.sum()) / 2, False, False)
    assert corrmatch.graph(arcs).notes == ["self-loops dropped: 1", "repeated edges merged: 1"]


def test_a_file_takes_the_options_for_reading(tmp_path):
    path = tmp_path / "table.txt"
    path.write_text("id;p;q;w\n1;007;7;2\n2;7;é;3\n")
    graph = corrmatch.graph(path, header=True, columns=("p", 3), weight_column="w", directed=True)
    assert (graph.labels, graph.directed, graph.weighted) == (["007", "7", "é"], True, True)
    with pytest.raises(TypeError, match="headers is not an option"):
        corrmatch.graph(path, headers=True)
    with pytest.raises(InputError, match="a file's names are str"):
        corrmatch.match(graph, graph, seeds=[(7, 7)])


def test_unequal_sizes_in_either_order():
    forward = corrmatch.match(A[:100, :100], B, threads=1)
    backward = corrmatch.match(B, A[:100, :100], threads=1)
    assert len(forward) == 100
    assert forward.mapping == {y: x for x, y in backward.mapping.items()}


def test_seeds_and_similarity_in_each_form(tmp_path):
    empty = np.zeros((3, 3))
    scores = np.array([[9, 0, 0], [5, 0, 1], [0, 1, 0]])
    (tmp_path / "seeds.tsv").write_text("0\t1\n")
    (tmp_path / "scores.tsv").write_text("1\t0\t5\n1\t2\t1\n")
    for seeds, similarity in [
        ({0: 1}, scores),
        ([(0, 1)], scipy.sparse.coo_matrix(scores)),
        (np.array([[0, 1]]), {(1, 0): 5, (1, 2): 1}),
        (tmp_path / "seeds.tsv", tmp_path / "scores.tsv"),
    ]:
        result = corrmatch.match(empty, empty, seeds=seeds, similarity=similarity)
        assert result.b == [1, 0, 2]


def test_an_earlier_result_is_a_start():
    first = corrmatch.match(A, B, threads=1)
    assert corrmatch.match(A, B, start=first, threads=1).mapping == first.mapping


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"a": np.ones((2, 3))}, InputError, "2 by 3"),
        ({"a": np.zeros((0, 0))}, InputError, "no vertices"),
        ({"a": np.array([[0, np.nan], [1, 0]])}, InputError, r"\(0, 1\) is not finite"),
        ({"a": A * 1j}, InputError, "real numbers"),
        ({"a": [A, B[:5, :5]]}, InputError, "differ in size"),
        ({"a": [(0, 1), (1, 2)]}, TypeError, "from_edges"),
        ({"a": "missing.edges"}, InputError, "missing.edges"),
        ({"a": nx.Graph([(0, 1, {"weight": "heavy"})])}, InputError, "not a number"),
        ({"seeds": [(0, 120)]}, InputError, "in B: 120 is not a vertex"),
        ({"seeds": [(0.5, 1)]}, InputError, "0.5 is not a vertex"),
        ({"seeds": [(0, 1), (0, 2)]}, InputError, "two seeds"),
        ({"seeds": ["01"]}, InputError, "not a pair"),
        ({"similarity": np.ones((3, 3))}, InputError, "shape"),
        ({"start": {(0, 0): 2}}, InputError, "from 0 to 1"),
        ({"time_limt": 1}, TypeError, "did you mean time_limit"),
        ({"rho": "high"}, InputError, "rho: 'high' is not a number"),
        ({"rho": [0.5, 0.6]}, InputError, "one value"),
        ({"engine": "none"}, InputError, "unknown"),
        ({"resume": True}, InputError, "needs store"),
    ],
)
def test_bad_input_names_its_cause(arguments, error, words):
    with pytest.raises(error, match=words):
        corrmatch.match(**{"a": A, "b": B, **arguments})
