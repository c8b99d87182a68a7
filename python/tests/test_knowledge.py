"""Attributes, constraints, shared names, absences and many graphs, against planted answers."""

import pickle

import corrmatch
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import command, planted, python_on_ranks, rows_of
from corrmatch import InputError

# Every turn and reflection of a ring fits its edges, so only what else is known can decide.
N = 40
RING = nx.to_numpy_array(nx.cycle_graph(N))
TRUTH = (7 - np.arange(N)) % N
BACK = np.argsort(TRUTH)
KINDS = np.random.default_rng(0).choice(list("pqrstu"), N)
VECTORS = np.random.default_rng(0).normal(size=(N, 8))


def carried(graph):
    """Each vertex's attributes, as the aligned graph has them."""
    nodes = corrmatch.match(graph, graph, threads=1).aligned().nodes.values()
    return {
        x["name_a"]: {k[:-2]: v for k, v in x.items() if k.endswith("_a") and k != "name_a"}
        for x in nodes
    }


@pytest.mark.parametrize(
    "table",
    [
        lambda order: {"kind": KINDS[order]},
        lambda order: {"kind": dict(enumerate(KINDS[order]))},
        lambda order: pd.Series(KINDS[order]).astype("category"),
        lambda order: pd.DataFrame({"kind": KINDS[order], "id": range(N)})[::-1],
        lambda order: pd.DataFrame({"kind": KINDS[order].view(np.int32) % 6}),
        lambda order: pd.DataFrame({"embedding": list(VECTORS[order])}),
        lambda order: pd.DataFrame(VECTORS[order]),
        lambda order: VECTORS[order],
    ],
)
def test_a_table_in_any_form_decides(table):
    result = corrmatch.match(RING, RING, vertices=(table(np.arange(N)), table(BACK)), threads=1)
    assert result.b == list(TRUTH)


def test_a_frame_gives_what_its_file_gives(tmp_path):
    text = "name,side,size,root\ny,L,1.5,720575940600000001\nx,,2,720575940600000002\nw,R,3,5\n"
    (tmp_path / "v.csv").write_text(text)
    edges = pd.DataFrame({"source": ["x", "y"], "target": ["y", "z"]})
    frame = pd.read_csv(tmp_path / "v.csv")
    expected = carried(corrmatch.graph(edges, vertices=tmp_path / "v.csv"))
    assert expected["y"] == {"side": "L", "size": 1.5, "root": "720575940600000001"}
    for table in (frame, frame.set_index("name"), pd.concat([frame, frame])):
        assert carried(corrmatch.graph(edges, vertices=table)) == expected
    with pytest.raises(InputError, match="'x' has two different rows"):
        corrmatch.graph(edges, vertices=pd.DataFrame({"name": list("xxyz"), "side": list("LRLL")}))
    with pytest.raises(InputError, match="labels are like"):
        corrmatch.graph(edges, vertices=frame.assign(name=list("pqr")))


@pytest.mark.parametrize("form", [lambda graph: graph, igraph.Graph.from_networkx])
def test_other_libraries_attributes_count_when_named(form):
    a, b = nx.cycle_graph(N), nx.cycle_graph(N)
    for u in range(N):
        a.nodes[u].update(kind=KINDS[u], odd={"any": object}, gaps=[1, 2] if u else None)
        b.nodes[TRUTH[u]]["kind"] = KINDS[u]
    assert corrmatch.match(form(a), form(b), threads=1).confidence.max() < 0.5
    assert corrmatch.match(form(a), form(b), attributes="kind", threads=1).b == list(TRUTH)
    assert corrmatch.match(form(a), form(b), same=["kind"], threads=1).b == list(TRUTH)


def test_shared_names_decide_on_request():
    a = nx.relabel_nodes(nx.cycle_graph(N), "gene{}".format)
    b = nx.relabel_nodes(nx.cycle_graph(N), lambda v: f"gene{BACK[v]}" if v % 2 else f"other{v}")
    assert list(corrmatch.match(a, b, shared_names=True, threads=1).index_b) == list(TRUTH)


def test_the_vertices_without_a_counterpart():
    a, b, truth = planted()
    result = corrmatch.match(a[:100, :100], b, threads=1)
    table = result.to_frame("unmatched")
    assert len(table) == 220 and table.absent.tolist() == [*result.absent_a, *result.absent_b]
    assert set(table[table.absent > 0.9].query("graph == 'b'").name) == set(truth[100:])
    assert result.absent_a.max() < 0.1


def views(count):
    """Of one graph, each without some edges and without one vertex, in an order of its own."""
    parent = nx.from_numpy_array(planted(60, 0.3)[0])
    rng = np.random.default_rng(1)
    for g in range(count):
        edges = rng.permutation([e for e in parent.edges if g not in e and rng.random() < 0.95])
        yield pd.DataFrame(
            [(f"{g}:{u}", f"{g}:{v}") for u, v in edges], columns=["source", "target"]
        )


def test_many_graphs_get_one_naming(tmp_path):
    graphs = dict(zip("wxyz", views(4), strict=True))
    naming = corrmatch.align(graphs, threads=1)
    expected = {tuple(None if u == g else f"{g}:{u}" for g in range(4)) for u in range(60)}
    assert naming.verdict == "matched" and set(naming.rows) == expected
    assert naming.mapping("x", "z") == {f"1:{u}": f"3:{u}" for u in range(60) if u not in (1, 3)}
    assert list(naming.to_frame()) == [*"wxyz", "confidence"] and "1:59" in naming.to_html()
    assert len(naming.aligned()) == 60
    assert pickle.loads(pickle.dumps(naming))._repr_html_() == naming._repr_html_()

    for name, frame in graphs.items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    table = command("align", *(tmp_path / f"{name}.csv" for name in graphs), "--threads", 1)
    assert [row[:4] for row in rows_of(table)] == [
        tuple(x or "" for x in row) for row in naming.rows
    ]
    code = f"""
import corrmatch
from mpi4py import MPI
files = [f"{{name}}.csv" for name in "wxyz"] if MPI.COMM_WORLD.rank == 0 else None
assert corrmatch.align(files, comm=MPI.COMM_WORLD, threads=1, store="s.h5").rows == {naming.rows}"""
    python_on_ranks(2, code, tmp_path)
    assert np.array_equal(corrmatch.open_store(tmp_path / "s.h5").alignment.index, naming.index)
