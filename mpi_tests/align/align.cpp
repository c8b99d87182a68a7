// Many graphs, through the library and the command.
#include <set>

#include "io/cells.hpp"
#include "io/vertex_table.hpp"
#include "support/attributes.hpp"
#include "support/runs.hpp"

namespace corrmatch::test {
namespace {

/// Writes the views as gK.edges and gK.csv, and returns the arguments that read them.
std::string write_views(const Folder& folder, const Views& views) {
  std::string arguments;
  for (std::size_t k = 0; k < views.graphs.size(); ++k) {
    const std::string stem = std::string(1, 'g').append(std::to_string(k));
    write_graph(folder / (stem + ".edges"), views.graphs[k]);
    std::string table = "name,side,city\n";
    for (Vertex u = 0; u < views.graphs[k].size(); ++u) {
      const Vertex origin = views.origins[k][u];
      table += std::to_string(u) + (origin % 2 == 0 ? ",L,c" : ",R,c") +
               std::to_string(origin % 9) + '\n';
    }
    folder.write(stem + ".csv", table);
    arguments.append(" --vertices ").append(stem).append(".csv ").append(stem).append(".edges");
  }
  return arguments + " --threads 1 ";
}

/// The attributes that a table gives the vertices p, q and 7, as "name=cell,cell,cell;".
std::string cells_of(const std::string& table) {
  Graph graph = make_graph(
      {.vertices = 3, .names = text_attribute("", std::vector<std::string>{"p", "q", "7"}).texts});
  io::parse_vertices(io::Text("t", table), graph);
  std::string text;
  for (const Attribute& each : graph.attributes) {
    text += each.name + '=';
    for (Vertex u = 0; u < 3; ++u) text += io::cell_of(each, u) + (u < 2 ? ',' : ';');
  }
  return text;
}

}  // namespace

TEST_CASE("an alignment names each vertex once, and leaves an unrelated graph out") {
  Views views(80, 16, 0.95, 6, 0.95);
  views.graphs.push_back(Views(76, 16, 1).graphs[0]);
  const Alignment alignment = align(views.graphs, {.candidates = 4, .threads = 1});
  CHECK(alignment.pairs.size() == 10);
  CHECK(alignment.verdict == Verdict::partial);
  CHECK(alignment.graphs[6].verdict == Verdict::no_match);
  CHECK(alignment.graphs[6].shared_vertices == 0);
  std::set<std::pair<std::size_t, Vertex>> cells;
  int pure = 0;
  for (const Identity& row : alignment.rows) {
    std::set<Vertex> origins;
    for (std::size_t g = 0; g < 7; ++g) {
      if (row.vertices[g] == no_vertex) continue;
      CHECK(cells.emplace(g, row.vertices[g]).second);
      if (g < 6) origins.insert(views.origins[g][row.vertices[g]]);
    }
    pure += origins.size() == 1 && row.confidence > 0.5 ? 1 : 0;
  }
  CHECK(cells.size() == std::size_t{7} * 76);
  CHECK(pure == 80);
}

TEST_CASE("align gives one table on any ranks, and from its store") {
  const Runs runs;
  const std::string command =
      " align" + write_views(runs, Views(60, 12, 0.9, 3, 0.95)) + "--same side ";
  const std::string table =
      runs.succeeds(program + command + "--store s.h5 --aligned u.graphml --html p.html").out;
  CHECK(table.starts_with("g0\tg1\tg2\tconfidence\n"));
  CHECK(occurrences(runs.read("u.graphml"), "attr.name=\"city_g2\"") == 1);
  CHECK(runs.succeeds(on_ranks(2) + command).out == table);
  CHECK(runs.succeeds(program + command + "--store s.h5 --resume --report r.json").out == table);
  CHECK(runs.json("r.json").at("resumed_matches") >= 6);
  runs.refuses(program + command + "--store s.h5", "--resume");
  runs.refuses(program + command + "--store s.h5 --resume --seed 2", "--seed was 1");
  runs.refuses(program + command + "-o g1.csv", "overwrite");
  runs.refuses(program + command + "g0.edges", "one table for each graph");
  runs.refuses(program + " align g0.edges", "at least two");
}

TEST_CASE("a match with attributes is the same on any ranks, and from its store") {
  const Runs runs;
  const std::string command =
      " match" + write_views(runs, Views(100, 12, 0.85, 2, 0.95)) + "--same side ";
  const std::string rows =
      runs.succeeds(program + command + "--store s.h5 --aligned u.graphml --unmatched u.tsv").out;
  CHECK(runs.read("u.tsv").starts_with("graph\tname\tabsent\na\t"));
  CHECK(occurrences(runs.read("u.tsv"), "\n") == 191);
  CHECK(find_attribute(read_graph(runs / "u.graphml").graph, "city_b") != nullptr);
  CHECK(runs.succeeds(on_ranks(2) + command).out == rows);
  const Outcome resumed = runs.succeeds(program + command + "--store s.h5 --resume");
  CHECK(resumed.out == rows);
  CHECK(occurrences(resumed.err, "Resuming") == 1);
  runs.succeeds("sed -i.old s/c3/c4/ g1.csv");
  runs.refuses(program + command + "--store s.h5 --resume", "graph B was");
}

TEST_CASE("an option for reading holds once for all graphs, or in order") {
  const Runs runs;
  runs.write("a", "x;p;q\nx;q;r\n");
  runs.write("b", "from|to\n1|2\n2|3\n");
  runs.succeeds(program +
                " match a b --report r.json --separator ';' --separator '|' --columns 2,3 "
                "--columns '' --no-header --header");
  CHECK(runs.json("r.json").at("common_edges") == 2);
}

TEST_CASE("a table of vertices is read as people save it") {
  const std::string table = GENERATE(
      "name,side,size\np,L,1.5\nq,R,\n7,,3\n",
      "Cells of one worm\n\nID;side;size\n;;\n7;NA;3\np;L;1,5\nq;R;NA\n",
      "\xef\xbb\xbf,name,side,size\r\n0,p,L,1.5\r\n1,q,R,nan\r\n2,7.0,,3\r\n3,other,L,2\r\n",
      "\"side\" \"size\"\n\"p\" \"L\" 1.5\n\"q\" \"R\" NA\n\"7\" NA 3\n");
  CHECK(cells_of(table) == "side=L,R,;size=1.5,,3;");
}

TEST_CASE("cells keep their codes and vectors, and a bad table names its line") {
  CHECK(cells_of("id\tzip\tv\np\t007\t[1 2]\nq\t7\t3,4\n") == "zip=007,7,;v=[1, 2],[3, 4],;");
  CHECK(cells_of("p,L\nq,R\n") == "2=L,R,;");
  CHECK_THROWS_WITH(cells_of("name,x\np,1\np,2\n"),
                    Catch::Contains("t:3: 'p' has other values on line 2"));
  CHECK_THROWS_WITH(cells_of("name,x\np,1\n7,1\nq,2,3\n"),
                    Catch::Contains("t:4: this row has 3 fields"));
  CHECK_THROWS_WITH(cells_of("name,x\nz,1\n"), Catch::Contains("no row begins with a vertex"));
}

TEST_CASE("graph files keep their attributes, which are evidence only on request") {
  const Folder folder;
  const std::string gml = folder.write("g.gml",
                                       "graph [ node [ id 0 label \"a\" kind \"x&y\" v 1 v 2 ] "
                                       "node [ id 1 label \"b\" ] edge [ source 0 target 1 ] ]");
  const std::string copy = folder / GENERATE("g.graphml", "g.h5");
  write_graph(copy, read_graph(gml).graph);
  const Graph graph = read_graph(copy).graph;
  REQUIRE(graph.attributes.size() == 2);
  CHECK(io::cell_of(graph.attributes[0], 0) == "x&y");
  CHECK(io::cell_of(graph.attributes[1], 0) == "[1, 2]");
  CHECK(match({graph, graph}).attributes.empty());
  CHECK(match({graph, graph}, {.attributes = {"Kind"}}).attributes.size() == 1);
}

}  // namespace corrmatch::test
