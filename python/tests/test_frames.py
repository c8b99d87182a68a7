"""pandas in and out, against planted answers and against the same table read as a file."""

import pickle
import re
import sys

import corrmatch
import matplotlib
import numpy as np
import pandas as pd
import pytest
from conftest import SOURCE, planted, run
from corrmatch import InputError

matplotlib.use("agg")
A, B, TRUTH = planted()
N = len(A)
ROOT_ID = 720575940600000001


def edge_frame(matrix, label=int, columns=("source", "target")):
    ends = np.argwhere(np.triu(matrix)).T.tolist()
    return pd.DataFrame({c: list(map(label, e)) for c, e in zip(columns, ends, strict=True)})


def contents(graph):
    """Every edge with its weight and layer, by name, as the aligned graph has them."""
    seeds = {label: label for label in graph.labels}
    union = corrmatch.match(graph, graph, seeds=seeds, threads=1).aligned()
    name = dict(union.nodes(data="name_a"))
    edges = {
        (name[u], name[v], d.get("weight_a"), d.get("layer")) for u, v, d in union.edges(data=True)
    }
    return list(map(str, graph.labels)), graph.directed, edges


@pytest.mark.parametrize(
    ("label", "dtype"),
    [
        (int, "int32"),
        (int, "float64"),
        (lambda u: ROOT_ID + 2 * u * u, "int64"),
        (lambda u: ROOT_ID + u, "Int64"),
        (lambda u: 2**63 + u, "uint64"),
        (lambda u: (-1) ** u * (2**63 - 1 - u), "int64"),
        ("né {}".format, object),
        ("n{}".format, "string"),
        ("n{}".format, "category"),
        (lambda u: (u, "x"), object),
        (lambda u: u if u % 2 else f"n{u}", object),
    ],
)
def test_names_of_any_type_come_back_exact(label, dtype):
    a, b = (edge_frame(matrix, label).astype(dtype) for matrix in (A, B))
    result = corrmatch.match(a, b, threads=1)
    expected = {label(u): label(int(v)) for u, v in enumerate(TRUTH)}
    assert result.mapping == expected
    table = result.to_frame()
    assert dict(zip(table.a.tolist(), table.b.tolist(), strict=True)) == expected


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("post,pre,count\nx,y,3\nx,y,4\nz,x,1\n", {}),
        ("pre_root_id,post_root_id,neuropil,syn_count\n1,2,p,3\n1,2,q,4\n", {"layers": True}),
        ("protein1,protein2,fusion,combined_score\nx,y,0,9\ny,x,0,9\ny,z,0,2\n", {}),
        ("Source,Target,Type,Weight\n1,2,Directed,1\n2,3,Undirected,5\n", {}),
        ("from,to\n1,2\n3,\n2,4\n", {}),
        ("n,gene_a,gene_b,p,q\n1,x,y,,\n2,z,-,,\n", {}),
        (
            "ID(s) interactor A,ID(s) interactor B,Confidence value(s)\nx,y,miscore:0.5\n",
            {"weighted": True},
        ),
        ("SUID,interaction,name\n1,pp,x (pp) y\n", {}),
        ("n,p,q,w,why\n1,x,y,2,z\n", {"columns": ("q", 2), "weight_column": "w", "directed": True}),
        (",source,target\n0,x,y\n1,y,z\n", {}),
        (",x,y,z\nx,0,2,\ny,2,0,1\nz,0,1,0\n", {}),
        ("x,y,z\n0,1,0\n0,0,1\n0,0,0\n", {}),
    ],
)
def test_a_frame_is_read_as_its_file_is(text, options, tmp_path):
    (path := tmp_path / "table.csv").write_text(text)
    from_frame = corrmatch.graph(pd.read_csv(path), **options)
    assert contents(from_frame) == contents(corrmatch.graph(path, **options))


@pytest.mark.parametrize(
    "label",
    [int, lambda u: ROOT_ID + u**3, "n{}".format, "é{}".format, lambda u: u if u == 1 else f"n{u}"],
)
def test_a_long_frame_has_its_vertices_in_order_of_appearance(label):
    ends = np.random.default_rng(0).integers(2, 30_000, size=(70_000, 2))
    ends[-1] = 1, 2
    graph = corrmatch.graph(pd.DataFrame([(label(u), label(v)) for u, v in ends.tolist()]))
    assert graph.labels == list(map(label, pd.unique(ends.ravel()).tolist()))
    assert graph.edges == len({frozenset(edge) for edge in ends.tolist() if edge[0] != edge[1]})


def test_adjacency_matrices_and_grouped_counts():
    names = [f"n{u}" for u in range(N)]
    square = pd.DataFrame(B, names, names)
    expected = {u: names[v] for u, v in enumerate(TRUTH)}
    for b in (
        square,
        square[names[::-1]],
        square.where(square > 0),
        square.astype(pd.SparseDtype(float, 0)),
    ):
        assert corrmatch.match(pd.DataFrame(A), b, threads=1).mapping == expected
    arcs = pd.DataFrame({"pre": ["x", "x", "y"], "post": ["y", "y", "z"]})
    for counted in (pd.crosstab(arcs.pre, arcs.post), arcs.groupby(["pre", "post"]).size()):
        assert contents(corrmatch.graph(counted))[1:] == (
            True,
            {("x", "y", 2, None), ("y", "z", 1, None)},
        )


def test_seeds_and_similarity_as_frames(tmp_path):
    (path := tmp_path / "b.edges").write_text("".join(f"{ROOT_ID + u}\n" for u in range(3)))
    a = pd.DataFrame(0, list("xyz"), list("xyz"))
    b = [ROOT_ID + u for u in range(3)]
    long = pd.DataFrame({"score": [5.0, 1.0], "b": [b[0], b[2]], "a": ["y", "y"]})
    for seeds, similarity in [
        (pd.DataFrame({"mine": ["x"], "theirs": [b[1]]}), long),
        (pd.Series({"x": b[1]}), long.pivot(index="a", columns="b", values="score")),
    ]:
        result = corrmatch.match(a, path, seeds=seeds, similarity=similarity)
        assert result.b == [str(b[v]) for v in (1, 0, 2)]
    seeds = pd.DataFrame({"a": ["x", "w"], "b": b[1:]})
    with pytest.raises(InputError, match="'w' is not a vertex.* 1 of 2, which skip_unknown"):
        corrmatch.match(a, path, seeds=seeds)
    result = corrmatch.match(a, path, seeds=seeds, skip_unknown=True)
    assert result.mapping["x"] == str(b[1]) and "were skipped" in result.summary


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ({"source": [1, 2], "target": [ROOT_ID, None]}, "lost the last digits"),
        ({"source": [1, 2], "target": ["2", "3"]}, "read the same"),
        ({"source": [1, 2], "target": [2, 3], "weight": [1, None]}, "weight in row 1 is nan"),
        ({"source": [1], "target": [2], "weight": ["heavy"]}, "not a number"),
        ({c: [1, 2] for c in "pqrst"}, "The columns are 1 'p', 2 'q'"),
        ({"source": [1]}, "two names"),
    ],
)
def test_a_doubtful_frame_is_refused(frame, words):
    with pytest.raises(InputError, match=words):
        corrmatch.graph(pd.DataFrame(frame))


def test_a_pickled_graph_is_the_same():
    arcs = pd.DataFrame(
        {"pre": [7, 8, 7], "post": [8, 9, 8], "weight": [1, 2, 3], "layer": list("ppq")}
    )
    graph = corrmatch.graph(arcs, layers=True, vertices={"side": list("LRL"), "size": [1, 2, None]})
    copy = pickle.loads(pickle.dumps(graph))
    assert (copy.labels, copy.notes, copy.attributes) == ([7, 8, 9], graph.notes, ["side", "size"])
    assert contents(copy) == contents(graph)


def test_the_displays_keep_names_as_text():
    label = "<b>$\\x{}$".format
    result = corrmatch.match(edge_frame(A, label), edge_frame(B), threads=1)
    assert "&lt;b&gt;" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert "<b>$" not in result.to_html()
    figure = result.plot(label(u := int(A.sum(axis=0).argmin())))
    figure.canvas.draw()
    drawn = {text.get_text() for text in figure.axes[1].texts[:-2:2]}
    assert drawn == {label(v) for v in np.flatnonzero(A[u] + B[TRUTH[u], TRUTH])}

    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_frame().equals(result.to_frame()) and copy._repr_html_() == result._repr_html_()
    assert len(copy.plot().axes) == 1
    with pytest.raises(InputError, match="needs the graphs"):
        copy.to_html()


def test_pandas_and_matplotlib_are_optional():
    code = """
import sys, corrmatch, numpy
corrmatch.match(numpy.eye(3), numpy.eye(3), vertices=[{"x": [1, 2, 3]}] * 2)._repr_html_()
assert not {"pandas", "matplotlib"} & set(sys.modules)"""
    run(sys.executable, "-c", code)


def test_the_notebook_runs(tmp_path):
    printed = run(sys.executable, SOURCE / "examples/dataframes.py", cwd=tmp_path)
    right, sure = map(int, re.search(r"(\d+) of the (\d+) sure", printed).groups())
    assert right >= 0.9 * sure >= 27
    assert (tmp_path / "match.png").read_bytes().startswith(b"\x89PNG")
