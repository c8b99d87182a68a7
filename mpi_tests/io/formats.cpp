// Every reader, on small files whose graphs are written out beside them.
#include <filesystem>
#include <map>

#include "graph/models.hpp"
#include "graph/random.hpp"
#include "io/pairs.hpp"
#include "io/table.hpp"
#include "io/write_table.hpp"
#include "reading.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

using namespace corrmatch;
using namespace corrmatch::test;
using namespace std::string_literals;

namespace {

std::string graphml(const std::string& inside) { return "<graphml>" + inside + "</graphml>"; }

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

Graph graph_of(const std::string& text) { return io::parse_graph("g.tsv", text, {}).graph; }

/// The pairs as "a=b:score ", or the error.
std::string pairs_of(const std::string& text, io::PairKind kind = io::PairKind::known) {
  const Graph a = graph_of("source\ttarget\nx\ty\ny\t#z\nAnn Lee\t007\n");
  const Graph b = graph_of("1\t2\n2\t3\n3\t4\n");
  try {
    std::ostringstream result;
    for (const ScoredPair& pair : io::PairReader(a, b).parse(io::Text("p", text), kind)) {
      result << a.name(pair.a) << '=' << b.name(pair.b) << ':' << pair.score << ' ';
    }
    return result.str();
  } catch (const InputError& error) {
    return error.what();
  }
}

/// A random graph whose names are made of the pieces that trouble readers.
Graph awkward_graph(Random& random) {
  const std::vector<std::string> pieces{"a",  "b",  "007", "7", " ",      ",",   ";",
                                        "\t", "\"", "#",   "%", "é",      "\n",  "{",
                                        "}",  "=",  "<",   "&", "source", "0.5", "|"};
  io::NameTable names;
  for (const Vertex size = 1 + random.below(9); names.size() < size;) {
    std::string name;
    for (int left = 1 + random.below(4); left > 0; --left)
      name += pieces[random.below(pieces.size())];
    names.add(name);
  }
  EdgeList list{.vertices = names.size(), .directed = random.chance(0.5)};
  const bool weighted = random.chance(0.5);
  for (int left = random.below(12); left > 0; --left) {
    const Edge edge{random.below(list.vertices), random.below(list.vertices)};
    if (edge.from == edge.to) continue;
    list.edges.push_back(edge);
    list.layers.push_back(random.below(2));
    if (weighted) list.weights.push_back(static_cast<float>(random.normal()));
  }
  list.layer_names = {"road", "by sea"};
  if (std::set(list.layers.begin(), list.layers.end()).size() < 2) {
    list.layers.clear();
    list.layer_names.clear();
  }
  list.names = std::move(names).release();
  return make_graph(std::move(list));
}

}  // namespace

TEST_CASE("An edge list reads the same however it was saved") {
  for (const std::string& text : {"1 2\n2 3\n"s,
                                  "1\t2\r\n2\t3"s,
                                  "1,2\r2,3\r"s,
                                  "1;2;;\n;;;\n2;3;;\n"s,
                                  "1|2\n2|3\n"s,
                                  "\xef\xbb\xbf\"1\",\"2\"\n\"2\",\"3\"\n"s,
                                  "  1   2 \n\n2\t3\n"s,
                                  "1, 2\n2, 3\n"s,
                                  "# a comment\n% another\n#my graph\n1 2 # one\n#1 3\n2 3\n"s,
                                  "sep=;\n1;2\n2;3\n"s,
                                  "Source,Target\n1,2\n2,3\n"s,
                                  "id,TO,From\n7,2,1\n8,3,2\n"s,
                                  "1 2 {}\n2 3 {}\n"s,
                                  "My network, 2024\n\nsource\ttarget\n1\t2\n2\t3\n"s,
                                  "1 2 9\n2 3 9\n"s,
                                  "1 2 x\n2 3\n"s,
                                  ",0,1\n0,1,2\n1,2,3\n2,1,2\n3,1,2\n4,1,2\n"s,
                                  ",V1,V2\n1,1,2\n2,2,3\n"s,
                                  "from to\n1 1 2\n2 2 3\n"s,
                                  ";;1;2\n;;2;3\n"s,
                                  "source,target\n1,2\nsource,target\n2,3\n"s,
                                  ",source,target\n0,1,2\n1,2,3\n"s,
                                  "\xff\xfe"
                                  "1\0\t\0"
                                  "2\0\r\0\n\0"
                                  "2\0\t\0"
                                  "3\0"s}) {
    check({{"g", text, "1-2 | 2-3"}});
  }
}

TEST_CASE("Names are text, and are kept whole") {
  check({
      {"g", "007 7\n7 99999999999999999999999\n12\n", "007-7 | 12 | 7-99999999999999999999999"},
      {"g", "C# a#b\na#b #tag\n#tag Zoë\n", "#tag-Zoë | #tag-a#b | C#-a#b"},
      {"g", "#x #y\n#y #z\n", "#x-#y | #y-#z"},
      {"g", "#x y\ny z\n", "#x-y | y-z"},
      {"g", "Ann Lee,Bo\nBo,\"Ray, \"\"J\"\"\"\nNo One\n", "Ann Lee-Bo | Bo-Ray, \"J\" | No One"},
      {"g", "Lee, A\tRay; J\nRay; J\t\"Big\" Jim\n", "\"Big\" Jim-Ray; J | Lee, A-Ray; J"},
      {"g", "Lee,A Ray,J\nRay,J Poe,E\n", "Lee,A-Ray,J | Poe,E-Ray,J"},
      {"g", "\"Ann Lee\" \"Ray, J\"\nO'Neil 5\"\n", "5\"-O'Neil | Ann Lee-Ray, J"},
      {"g", "a b\nb c\n", "a-b | b-c"},
      {"g", "node1 node2\nnode2 node3\n", "node1-node2 | node2-node3"},
      {"g", "source x\nx target\nsource target\n", "source-target | source-x | target-x"},
      {"g", "#x Ann\n#y Bo\n", "#x-Ann | #y-Bo"},
      {"g", "#version 1\n1 2\n", "1-2"},
      {"g", "George Gloria\n", "George-Gloria"},
      {"g", "0,1\nAnn,Bo\nBo,Cy\nCy,Di\n", "Ann-Bo | Bo-Cy | Cy-Di"},
      {"g", "(0, 0) (0, 1)\n(0, 1) (1, 1)\n", "(0, 0)-(0, 1) | (0, 1)-(1, 1)"},
      {"g", ",Bo,3\nAnn,Bo,1\nCy,Di,2\n", "Ann-Bo | Cy-Di"},
      {"g", "alone\n", "alone"},
  });
}

TEST_CASE("What a file declares is used, and options fill in the rest") {
  check({
      {"g", "x y 2\ny z .5\n", "x>y:2 | y>z:0.5", {.directed = true, .weighted = true}},
      {"g", "weight;to;from\n0,5;y;x\n1,250;z;y\n", "x-y:0.5 | y-z:1.25"},
      {"g", "x y 0,5\ny z 1,250\n", "x-y:0.5 | y-z:1.25", {.weighted = true}},
      {"g", "```\nfrom,to,weight\nx,y,2\nTotal,,2\n```\n", "x-y:2"},
      {"g", "# source target weight\nx y 2\n", "x-y:2"},
      {"g", "x y {'weight': 2, 'c': 'red, blue'}\ny z {}\n", "x-y:2 | y-z:1"},
      {"g", "# Directed graph (each pair once)\n# FromNodeId\tToNodeId\n1\t2\n", "1>2"},
      {"g", "% asym posweighted\n1 2\t3 999\n2 1\t4 999\n", "1>2:3 | 2>1:4"},
      {"g", "% asym posweighted\n1 2 3\n2 1 4\n", "1-2", {.directed = false, .weighted = false}},
      {"g", "% sym unweighted\n1 2\n", "1-2", {.directed = true}},
      {"g", "% bip unweighted\n1 1\n", "L1-R1"},
      {"g", "Source,Target,Type\nx,y,Directed\ny,z,Undirected\n", "x>y | y>z | z>y"},
      {"g",
       "x y 1 road\nx y 2 sea\n",
       "x-y:1/road | x-y:2/sea",
       {.weighted = true, .layers = true}},
      {"g",
       "p,kind,q\nx,road,y\nx,sea,y\n",
       "x-y/road | x-y/sea",
       {.columns = {"p", "q"}, .layer_column = "kind"}},
      {"g", "who whom\n1 2\n", "1-2", {.header = true}},
      {"g", "source target\n1 2\n", "1-2 | source-target", {.header = false}},
  });
}

TEST_CASE("Repeats merge and loops go, and both are counted") {
  const GraphFile file = io::parse_graph("g", "x y 1\ny x 2\nx y 4\nz z 1\n", {.weighted = true});
  CHECK(describe(file.graph) == "x-y:7 | z");
  CHECK(file.dropped.repeated_edges == 2);
  CHECK(file.dropped.self_loops == 1);
  CHECK(file.notes.size() == 2);
}

TEST_CASE("A doubtful table is refused, with the line and the cause") {
  check({
      {"g", "", "g: the file holds no vertices"},
      {"g", "who whom\n1 2\n", "g:1: 'who whom' looks like a header"},
      {"g", "user,friend\nAnn,Bo\n", "g:1: 'user,friend' looks like a header"},
      {"g", "p,q,strength\nAnn,Bo,1\n", "g:1: 'p,q,strength' looks like a header"},
      {"g", "4 3\n1 2\n2 3\n3 4\n", "g:1: '4 3' looks like the numbers of vertices and edges"},
      {"g", "My network\n\nAnn,Bo\nBo,Cy\n", "g:1: 'My network' looks like a header or a title"},
      {"g", "1,2.0\n2,3.0\n", "g:1: one column spells its numbers like '2.0'"},
      {"g", "from,to,weight\nx,,2\n", "g:2: the row has a weight and only one vertex"},
      {"g", ",x,y,z\nx,0,1,0\ny,1,0,1\n", "g: this adjacency matrix does not have as many rows"},
      {"g", ",x,y,z\nx,0,1,nan\ny,1,0,1\nz,0,1,0\n", "g:2: the entry 'nan' is not a finite"},
      {"g", "1,2\n2,3\n3 4\n", "g:3: this row has another separator"},
      {"g", "x y\nAnn Lee x\n", "g:2: this row has 3 fields"},
      {"g", "source,target\nx,y\nLee, Ann,x\n", "g:3: this row has 3 fields"},
      {"g", "source,target\nx,\"y\ny,z\n", "g:2: a quote is never closed"},
      {"g", "x y 1\ny z nan\n", "g:2: the weight 'nan' is not a finite", {.weighted = true}},
      {"g", "x y 1\ny z -inf\n", "g:2: the weight '-inf' is not a finite", {.weighted = true}},
      {"g", "x y 1\ny z 1e300\n", "g:2: the weight '1e300' is not a finite", {.weighted = true}},
      {"g", "x y 1\ny z\n", "g:2: the weight is missing", {.weighted = true}},
      {"g", "x\ty\t1,234\n", "g:1: the comma in the weight '1,234' may", {.weighted = true}},
      {"g", repeated("0 1 0 0 1 0 0 1\n", 3), "g:1: these rows of numbers look like a matrix"},
      {"g", "a pp b\nb pp c\nc pp d\nd pp e\ne pp f\n", "g:1: the second column looks like"},
      {"g", "x y\n\3\4\0\0"s, "g:2: this is not UTF-8 text"},
      {"g", "digraph G {\n a -> b\n}", "g: the format 'DOT' is not read"},
  });
}

TEST_CASE("Matrices") {
  const std::string mtx = "%%MatrixMarket matrix ";
  check({
      {"g", "0,1,0\n1,0,1\n0,1,0\n", "0-1 | 1-2"},
      {"g", "0 2 0 0\n0 0 0 0\n0 0 0 3\n0 0 0 0\n", "0>1:2 | 2>3:3"},
      {"g", "Title\n\n,x,y,z\ny,1,0,\nx,0,1,0\nz,,,\n", "x-y | z"},
      {"g", "\"x\" \"y\"\n\"x\" 0 2\n\"y\" 2 0\n", "x-y:2"},
      {"g", "x,y,z\n0,1,0\n1,0,0\n0,0,0\n", "x-y | z"},
      {"g", "1 2 5\n2 3 1\n1 3 2\n", "1-2 | 1-3 | 2-3"},
      {"g", "0,1\n0,0\n", "0>1", {.format = "matrix"}},
      {"g", npy("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2), }", "\0\3\0\0"s),
       "1>0:3"},
      {"g", npy("{'descr': '|b1', 'fortran_order': False, 'shape': (2, 2), }", "\0\1\1"s),
       "g: the array's data does not fit"},
      {"g", "%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "1-2 | 3"},
      {"g", mtx + "coordinate real general\n% note\n2 2 2\n2 1 .5\n1 2 0\n", "2>1:0.5"},
      {"g", mtx + "array real symmetric\n2 2\n0\n4\n0\n", "1-2:4"},
      {"g", mtx + "array integer general\n2 2\n0\n4\n0\n0\n", "2>1:4"},
      {"g", mtx + "coordinate pattern general\n2 2 2\n2 1\n", "g:3: the file ends before"},
      {"g", mtx + "coordinate pattern general\n2 2 1\n3 1\n", "g:3: expected a vertex from 1 to 2"},
      {"g", mtx + "coordinate pattern general\n2 3 0\n", "g:2: an adjacency matrix is square"},
      {"g", mtx + "coordinate pattern general\n2000000000 2000000000 0\n",
       "g:2: expected a number"},
  });
}

TEST_CASE("GraphML and GML") {
  std::string nested;
  for (int depth = 0; depth < 100; ++depth) {
    nested.append("<graph><node id='").append(std::to_string(depth)).append("'>");
  }
  nested += repeated("</node></graph>", 100);
  check({
      {"g", graphml(R"(<key id="w" for="edge" attr.name="Weight"><default>2</default></key>
         <graph edgedefault="directed"><edge source="x" target="y&amp;"/><node id="x"/>
         <edge source="x" target="z" directed="false"><data key="w"> 3 </data></edge></graph>)"),
       "x>y&:2 | x>z:3 | z>x:3"},
      {"g", graphml(R"(<key id="n" for="node" attr.name="name"/><graph><node id="0">
         <data key="n">Ann</data><graph><node id="1"><data key="n">Bo</data></node></graph></node>
         <edge source="0" target="1"/></graph>)"),
       "Ann-Bo"},
      {"g",
       graphml(R"(<graph><node id="x"/></graph><graph><node id="y"/></graph>)"),
       "y",
       {.graph = 2}},
      {"g", graphml("<graph>\n<edge source='x'/></graph>"), "g:2: this <edge> has no target"},
      {"g", "<graphml>\n<graph>\n</graphml>", "g:3: bad XML"},
      {"g", graphml(nested), "g:1: graphs nest deeper than the limit"},
      {"g", R"(graph [ directed 1 edge [ source 1 target 2 value 3 ] node [ id 1 label "Zo&#235; ]"
         graphics [ id 9 ] ] node [ id 2 label "Bo" ] ])",
       "Zoë ]>Bo:3"},
      {"g", R"(graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] ])", "1 | 2"},
      {"g", "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", "g:2: no node has the id '2'"},
      {"g", "graph [" + repeated(" x [", 100), "g:1: lists nest deeper than the limit"},
  });
}

TEST_CASE("Pajek, METIS, LEDA, SIF, adjacency lists and graph6") {
  check({
      {"g", "*Vertices 3\n1 \"A b\" .1 .2\n2 c\n3 d\n*Arcs\n1 2 4\n*Edges\n2 3\n",
       "A b>c:4 | c>d:1 | d>c:1"},
      {"g", "%note\n*vertices 3\n*Arcs\n*Edgeslist\n1 2 3\n", "1-2 | 1-3"},
      {"g", "*Vertices 3 1\n*Matrix\n0 1\n*Partition p\n*Vertices 3\n1\n1\n2\n", "1-3 | 2"},
      {"g",
       "*Vertices 2\n*Edges :1 \"p\"\n1 2\n*Edges :2 \"q\"\n1 2\n",
       "1-2/p | 1-2/q",
       {.layers = true}},
      {"g.graph", "% note\n3 1\n3\n\n1\n", "1-3 | 2"},
      {"g.graph", "2 1 11\n9 2 5\n9 1 5\n", "1-2:5"},
      {"g.graph", "2 1\n2\n\n", "g.graph: METIS lists each edge from both ends"},
      {"g", "LEDA.GRAPH\nstring\nint\n-1\n2\n|{x y}|\n|{z}|\n1\n2 1 0 |{7}|\n", "z>x y:7"},
      {"g.SIF", "x pp y z\nw\n", "w | x-y | x-z"},
      {"g.sif", "x 1\tpp\ty\nx 1\tpd\ty\n", "x 1-y/pd | x 1-y/pp", {.layers = true}},
      {"g.adjlist", "#made by\n1 2 3\n2\n4\n", "1-2 | 1-3 | 4"},
      {"g.g6", "DQc\n", "0-2 | 0-4 | 1-3 | 3-4"},  // The example of nauty's manual.
      {"g.g6", "DQc\nA_\n", "0-1", {.graph = 2}},
      {"g.g6", "DQc\nDQ\n", "g.g6:2: this is not a whole graph"},
  });
}

TEST_CASE("More than 2^31 arcs are refused before they are read or made") {
  check({
      {"g", "%%MatrixMarket matrix coordinate pattern general\n9 9 3000000000\n1 2\n",
       "g:2: expected a number of entries from 0 to 2147483647"},
      {"g.graph", "9 2000000000\n2\n",
       "g.graph:1: expected a number of edges from 0 to 1073741823"},
  });
  CHECK_THROWS_WITH(correlated_pair(100'000'000, 30, 0.9, 1),
                    "n times degree is above the limit of 2147483647 arcs");
}

TEST_CASE("Tables of pairs") {
  for (const char* text : {"y 2\nx 1\n", "y,2\r\nx,1\r\n", "a\tb\tconfidence\ny\t2\t.5\nx\t1\t1\n",
                           "#note\nB;A\n2;y\n\n1;x\n", "Known pairs\nsource,target\ny,2\nx,1\n",
                           "Known pairs\n\na,b\ny,2\nx,1\n", "y\t2\nx 1\n"}) {
    CHECK(pairs_of(text) == "y=2:1 x=1:1 ");
  }
  CHECK(pairs_of("#z\t3\nAnn Lee\t4\n") == "#z=3:1 Ann Lee=4:1 ");
  CHECK(pairs_of("x 1\nw 2\n").starts_with("p:2: 'w' is not a vertex of A"));
  CHECK(pairs_of("7 1\n").starts_with("p:1: '7' is not a vertex of A"));
  CHECK(pairs_of("x 1\n\ny 1\n") == "p:3: vertex '1' of B is used twice, first on line 1");
  CHECK(pairs_of("x 1\ny\n") == "p:2: expected two names, and found 'y'");
  CHECK(pairs_of("x 1 .25\ny 2\n", io::PairKind::match) == "x=1:0.25 y=2:1 ");
  const auto similarity = [](const char* text) { return pairs_of(text, io::PairKind::similarity); };
  CHECK(similarity("x 1 -2\nx 2 3e1\n") == "x=1:-2 x=2:30 ");
  CHECK(similarity("x 1 2\nx 2 inf\n").starts_with("p:2: the score 'inf' is not a finite"));
  CHECK(similarity("x 1 2\nx 1 3\n").starts_with("p:2: the pair 'x', '1' is given twice"));
}

TEST_CASE("The name table agrees with a map") {
  Random random(1, 0);
  io::NameTable table;
  std::map<std::string, Vertex> plain;
  int wrong = 0;
  for (int i = 0; i < 50'000; ++i) {
    std::string name(random.below(16), 'x');
    for (char& c : name) c = random.chance(0.5) ? 'x' : '\xe9';
    wrong += table.add(name) == plain.emplace(name, plain.size()).first->second ? 0 : 1;
  }
  for (const auto& [name, u] : plain) wrong += table.find(name) == u && table[u] == name ? 0 : 1;
  CHECK(wrong == 0);
  CHECK(table.find("y") == no_vertex);
}

TEST_CASE("Graphs and matches with awkward names survive a round trip") {
  const Folder folder;
  Random random(2, 0);
  for (int trial = 0; trial < 60; ++trial) {
    const Graph graph = awkward_graph(random);
    for (const char* name : {"g.edges", "g.csv", "g.graphml", "g.h5"}) {
      write_graph(folder / name, graph);
      INFO(name << " holds:\n" << (name[2] == 'h' ? "" : folder.read(name)));
      CHECK(describe(read_graph(folder / name, {.layers = true}).graph) == describe(graph));
    }
    std::vector<ScoredPair> rows;
    for (const Vertex v : random.permutation(graph.size())) {
      rows.push_back({static_cast<Vertex>(rows.size()), v, 0.25});
    }
    for (const char* name : {"m.tsv", "m.csv"}) {
      io::write_match(folder / name, graph, graph, rows);
      INFO(folder.read(name));
      CHECK(io::PairReader(graph, graph).read(folder / name, io::PairKind::match) == rows);
    }
  }
}

TEST_CASE("A spreadsheet gets every name as text") {
  const Folder folder;
  const Graph graph = graph_of("source\ttarget\n007\t=1+1\nSEPT2\tAnn\n");
  io::write_match(folder / "m.csv", graph, graph, std::vector<ScoredPair>{{0, 1, 1}, {2, 3, 0.5}});
  CHECK(folder.read("m.csv") ==
        "\xef\xbb\xbf"
        R"(a,b,confidence
"=""007""","=""=1+1""",1
"=""SEPT2""","Ann",0.5
)");
}

TEST_CASE("Public files in many formats, where they are at hand", "[.public]") {
  const char* source = std::getenv("CORRMATCH_SOURCE");
  const auto folder =
      std::filesystem::path(source == nullptr ? "." : source) / "../shared/data/formats";
  if (!std::filesystem::exists(folder)) {
    WARN("Skipped: there is no folder " << folder);
    return;
  }
  const io::Text table("EXPECTED.tsv", io::read_bytes(folder / "EXPECTED.tsv"));
  io::Rows row(table, table.body(), '\t');
  for (row.next(); row.next();) {
    INFO(row[0]);
    const GraphFile file = read_graph(folder / row[0]);
    const Graph& graph = file.graph;
    std::ostringstream found;
    found << row[0] << '\t' << file.format << '\t' << graph.size() << '\t' << graph.edges() << '\t'
          << file.dropped.self_loops << '\t' << graph.directed << '\t' << graph.weighted << '\t'
          << graph.skeleton.arcs() / 2 << '\t';
    CHECK(found.str() == std::string(row.line().substr(0, found.str().size())));
  }
}
