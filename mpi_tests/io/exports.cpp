// Tables as databases export them, archives, and the formats of other libraries.
#include <archive.h>
#include <archive_entry.h>

#include <filesystem>

#include "io/pairs.hpp"
#include "reading.hpp"

using namespace corrmatch;
using namespace corrmatch::test;
using namespace std::string_literals;

namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

std::string pack(const char* format, const char* filter, const Files& files) {
  std::string bytes(1 << 16, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  if (filter != nullptr) archive_write_add_filter_by_name(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}
std::string squeezed(const char* filter, const std::string& text) {
  return pack("raw", filter, {{"x", text}});
}
std::string zip(const Files& files) { return pack("zip", nullptr, files); }

std::string npz(const std::string& format, const Files& arrays) {
  Files files{{"format.npy", npy("{'descr': '|S3'}", format)}};
  for (const auto& [name, bytes] : arrays)
    files.emplace_back(name + ".npy", npy("{'descr': '|u1'}", bytes));
  return zip(files);
}

std::string notes_of(const std::string& text, const ReadOptions& options = {}) {
  std::string all;
  for (const std::string& note : io::parse_graph("g", text, options).notes)
    all.append(note).append("\n");
  return all;
}

}  // namespace

TEST_CASE("The ends are found by their names, wherever they stand") {
  check({
      {"g", "post,pre,count\nx,y,3\n", "y>x:3"},
      {"g", "post,pre,count\nx,y,3\n", "x-y:3", {.directed = false}},
      {"g", "pre_root_id,post_root_id,area,syn_count\n1,2,p,3\n1,2,q,4\n", "1>2:7"},
      {"g", "type_pre,type_post,bodyId_pre,bodyId_post,weight\np,q,1,2,5\n", "1>2:5"},
      {"g", "type_pre,type_post,weight\np,q,5\n", "p>q:5"},
      {"g",
       "id,pre_pt_supervoxel_id,pre_pt_root_id,post_pt_supervoxel_id,post_pt_root_id\n1,2,3,4,5\n",
       "3>5"},
      {"g", "n,Presynaptic Cell,Postsynaptic Cell\n1,x,y\n", "x>y"},
      {"g",
       "#Row\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tOfficial Symbol Interactor A\t"
       "Official Symbol Interactor "
       "B\tScore\n1\t7\t8\tx\ty\t-\n2\t7\t9\tx\t-\t-\n3\t6\t9\tz\t-\t-\n",
       "x-y | z"},
      {"g", "paper,enzyme1,enzyme2\np,x,y\n", "x-y"},
      {"g", "pre,post,count\nx,y,n/a\ny,z,1\n", "g:2: the weight 'n/a' is not"},
      {"g", "head relation tail\nx p y\n", "x-y"},
      {"g", "t,i,j\n9,1,2\n", "1-2"},
      {"g", "u v\nv w\n", "u-v | v-w"},
      {"g", "from\u00a0to\nx y\n", "g:1: 'from\u00a0to' looks like a header"},
      {"g", "pubmed,enzyme_a,enzyme_b\n12,x,y\n", "x-y"},
      {"g",
       "kind,UserB,UserA\nlikes,x,y\n",
       "x>y",
       {.directed = true, .columns = {"UserB", "UserA"}}},
      {"g", "kind,UserB,UserA\nlikes,x,y\n", "y>x", {.directed = true}},
      {"g", "valid_from,valid_to,from_town,to_town\n1,2,x,y\n", "x-y"},
      {"g", "start_time,end_time,start_station_id,end_station_id\n1,2,3,4\n", "3-4"},
      {"g", "source_name,target_name,source,target\nx,y,1,2\n", "1-2"},
      {"g",
       "SUID,interaction,name\n1,pp,x (1) (pp) y\n2,pd,y (pd) z\n",
       "x (1)-y/pp | y-z/pd",
       {.layers = true}},
      // Names of vertices that only look like such a pair.
      {"g", "CDK1 CDK2\nTP53 MDM2\n", "CDK1-CDK2 | MDM2-TP53"},
      {"g", "HLA-A HLA-B 1\nTP53 MDM2 2\n", "HLA-A-HLA-B | MDM2-TP53"},
      {"g", "box_a box_b likes\nbox_c box_d likes\n", "box_a-box_b | box_c-box_d"},
      {"g", "enzyme_a enzyme_b\nx y\n", "g:1: 'enzyme_a enzyme_b' looks like a header"},
  });
  CHECK(notes_of("post,pre,count\nx,y,3\n") ==
        "columns taken: 'pre' to 'post' as the ends, 'count' as the weight\n");
  CHECK(notes_of("x y 3\n").starts_with("columns taken: 1 and 2 as the ends; further columns"));
}

TEST_CASE("A wide table whose ends cannot be told is refused, with its columns") {
  const char* refusal =
      "g: it is not clear which two columns are the ends of the edges. Choose them with --columns, "
      "by name or number. The columns are 1 'row', 2 'who', 3 'whom', 4 'how', 5 'why'";
  const std::string table = "row,who,whom,how,why\n1,x,y,p,q\n2,y,z,p,q\n3,x,z,p,q\n";
  check({
      {"g", table, refusal},
      {"g", table, refusal, {.header = true}},
      {"g", "#" + table, "g: it is not clear which two columns"},
      {"g", table.substr(table.find('1')), "g: it is not clear which two columns"},
      {"g", table, "x-y | x-z | y-z", {.columns = {"who", "whom"}}},
      {"g",
       table,
       "g: no column is named 'w'. The columns are 1 'row'",
       {.columns = {"w", "whom"}}},
      {"g", "x y 1 p q\ny z 1 p q\nx z 1 p q\n", "x-y | x-z | y-z"},
  });
}

TEST_CASE("Counts add up, and scores and mirrored rows do not") {
  const std::string mitab =
      "#ID(s) interactor A\tID(s) interactor B\tConfidence value(s)\n"
      "u:1\tu:2\tauthor "
      "score:9|intact-miscore:0.5\nu:2\tu:1\tintact-miscore:0.5\nu:1\tu:2\tintact-miscore:0.25\n";
  check({
      {"g", "protein1 protein2 fusion combined_score\nx y 0 9\ny x 0 9\ny z 1 4\n",
       "x-y:9 | y-z:4"},
      {"g", "x y 2\ny z 3\ny x 2\nz y 3\n", "x-y:2 | y-z:3", {.weighted = true}},
      {"g", "x y 2\ny z 3\ny x 2\n", "x-y:4 | y-z:3", {.weighted = true}},
      {"g", mitab, "u:1-u:2"},
      {"g", mitab, "u:1-u:2:0.5", {.weighted = true}},
      {"g", "% sym dynamic\n2 1 -1 9\n1 2 +1 5\n2 3 +1 1\n3 2 -1 2\n2 3 +1 3\n", "1 | 2-3"},
  });
}

TEST_CASE("Other libraries' quirks") {
  const std::string leda = "LEDA.GRAPH\nstring\nint\n-2\n3\n|{x}|\n|{y}|\n|{z}|\n2\n1 2 0 |{0}|\n";
  check({
      {"g", leda + "2 3 0 |{5}|\n", "x-y:0 | y-z:5"},
      {"g", leda + "2 3 0 |{0}|\n", "x-y | y-z"},
      {"g.adjlist", "s|1|x s|2|y s|3|z\ns|2|y s|3|z\n", "s|1|x-s|2|y | s|1|x-s|3|z | s|2|y-s|3|z"},
      {"g.adjlist", "x 1|y 2|z 3\ny 2|z 3\n", "x 1-y 2 | x 1-z 3 | y 2-z 3"},
      {"g", "#made by\n1 2\n2 {'weight': 3}\n3 {}\n2 0\n4 0\n", "1-2:3 | 1-3:1 | 4"},
      {"g.adjlist", "1 2\n2 {}\n3 1\n", "g.adjlist:3: expected a neighbour of '1'"},
      {"g", "*vertices 2\n1 \"a \\\"b\\\" \\\\\" 0 0\n2 \"&#233;\"\n*edges\n1 2\n", "a \"b\" \\-é"},
      {"g", R"(graph [ node [ id 1 label "M&uuml;ller &amp; &beta; & &x;" ] ])",
       "Müller & β & &x;"},
  });
  CHECK(notes_of("Zo\u00eb x\nZoe\u0308 y\n").ends_with("(composed and decomposed Unicode)\n"));
  CHECK(notes_of("7 x\n7.0 y\n").ends_with("such as '7' and '7.0'\n"));
  CHECK(notes_of("Zoe\u0308 x\n7.0 y\n").empty());
}

TEST_CASE("Packed files") {
  const std::string text = "x y\ny z\n";
  for (const char* filter : {"gzip", "bzip2", "xz", "zstd"}) {
    const std::string packed = squeezed(filter, text);
    INFO(filter);
    check({{"g", packed, "x-y | y-z"},
           {"g", packed + squeezed(filter, "z w\n"), "w-z | x-y | y-z"},
           {"g", packed.substr(0, packed.size() - 3), "g: the packed data is damaged"},
           {"g", pack("ustar", filter, {{"n/README", "?"}, {"n/out.n", text}}), "x-y | y-z"}});
    CHECK_THROWS_AS(io::parse_graph("g", packed + "z w\nw v\nv u\nu t\n", {}), InputError);
  }
  std::string flipped = squeezed("gzip", text);
  flipped[flipped.size() - 8] ^= 1;
  std::string tar = pack("ustar", "gzip", {{"n", text}});
  tar[tar.size() - 8] ^= 1;
  const std::string two =
      zip({{"a.csv", "1,2\n"}, {"b.sif", "x pp y\n"}, {"__MACOSX/._a.csv", "?"}});
  check({
      {"g", flipped, "g: the packed data is damaged or cut short: its checksum is wrong"},
      {"g", flipped + squeezed("gzip", text), "g: the packed data is damaged"},
      {"g", tar, "g: the packed data is damaged"},
      {"g.sif.xz", squeezed("xz", "x pp y\n"), "x-y"},
      {"g", two, "g: the archive holds 2 files: 1 'a.csv', 2 'b.sif'. Choose"},
      {"g", two, "x-y", {.graph = 2}},
      {"g", zip({{"a.gz", squeezed("gzip", text)}}), "x-y | y-z"},
      {"g", zip({{"a.csv", "x,y\nx,\"y\n"}}), "g/a.csv:2: a quote is never closed"},
      {"g", zip({{"xl/workbook.xml", "?"}}), "g: this is an Excel .xlsx workbook"},
      {"g", "PAR1\0"s, "g: this is a Parquet file, which is not read. Give pandas.read_parquet"},
      {"g", "ARROW1\0"s, "g: this is a Feather"},
      {"g", "MATLAB 5.0 MAT-file\0"s, "g: this is a MATLAB .mat file"},
  });
}

TEST_CASE("SciPy's sparse matrices") {
  const Files rows{
      {"shape", "\3\3"}, {"data", "\5\7"}, {"indices", "\1\2"}, {"indptr", "\0\1\2\2"s}};
  const auto coo = [](const char* shape, const std::string& row, const std::string& column) {
    return npz("coo", {{"shape", shape}, {"data", "\1\1"}, {"row", row}, {"col", column}});
  };
  check({
      {"g", npz("csr", rows), "0>1:5 | 1>2:7"},
      {"g", npz("csc", rows), "1>0:5 | 2>1:7"},
      {"g", coo("\3\3", "\1\2", "\2\1"), "0 | 1-2"},
      {"g", coo("\3\3", "\1\1", "\2\2"), "0 | 1>2:2"},
      {"g", coo("\3\3", "\1\3", "\2\1"), "g: this is not a whole sparse matrix: an index"},
      {"g", coo("\3\4", "\1\2", "\2\1"), "g: an adjacency matrix is square, and this is 3 by 4"},
      {"g", npz("dia", rows), "g: SciPy's format 'dia' is not read"},
  });
}

TEST_CASE("Node-link JSON") {
  check({
      {"g",
       R"({"links": [{"source": 1, "target": "y", "weight": 2.5}], "directed": true, "graph": {},
               "nodes": [{"id": 1}, {"id": "y", "more": [{"id": 3}]}, {"id": 720575940600000001}]})",
       "1>y:2.5 | 720575940600000001"},
      {"g",
       R"({"nodes": [{"name": "x"}, {"name": "y"}], "links": [{"source": 1, "target": 0, "value": 3}]})",
       "x-y:3"},
      {"g",
       R"({"nodes": [{"name": "x"}, {"name": "y"}], "links": [{"source": "y", "target": "x"}]})",
       "x-y"},
      {"g", R"({"nodes": [{"id": "x"}, {"id": "y"}], "edges": [{"from": 0, "to": 1}]})", "x-y"},
      {"g",
       R"({"elements": {"nodes": [{"data": {"id": "7", "name": "x"}}, {"data": {"id": "8", "name": "y"}}],
               "edges": [{"data": {"source": "7", "target": "8", "interaction": "pp"}},
                         {"data": {"source": "7", "target": "8", "interaction": "pd"}}]}})",
       "x-y/pd | x-y/pp",
       {.layers = true}},
      {"g", R"({"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 0, "target": 1}]})",
       "g: no node has the id '0'"},
      {"g", R"({"nodes": [{"id": 1}], "adjacency": [[]]})", "g: this JSON has no list 'links'"},
      {"g", R"({"links": [{"source": 1}]})", "g: edge 1 has no source or no target"},
      {"g", R"({"links": [{"source": 1, "target": 2, "weight": "x"}]})",
       "g: the weight 'x' of edge 1"},
      {"g", "{\"links\": [\n{]}", "g:2: bad JSON"},
      {"g.json", std::string(100, '['), "g.json: the JSON nests deeper"},
  });
}

TEST_CASE("Pairs with unknown names are counted, and skipped on request") {
  const Graph graph = io::parse_graph("g", "x y\ny Zo\u00eb\n", {}).graph;
  const io::Text text("p", "w w 1\nx y 2\nx w 3\n");
  const auto kind = io::PairKind::similarity;
  CHECK_THROWS_WITH(io::PairReader(graph, graph).parse(text, kind),
                    Catch::StartsWith("p:1: 'w' is not a vertex of A. Rows with a name that its "
                                      "graph lacks: 2 of 3, which --skip-unknown leaves out"));
  const io::PairReader skipping(graph, graph, {}, true);
  std::vector<std::string> notes;
  CHECK(skipping.parse(text, kind, &notes) == std::vector<ScoredPair>{{0, 1, 2}});
  CHECK(notes.size() == 1);
  CHECK_THROWS_WITH(skipping.parse(io::Text("p", "x Zoe\u0308 1\n"), kind),
                    Catch::Contains("in another form of Unicode"));
}

TEST_CASE("Exports in the layouts of databases, where they are at hand", "[.public]") {
  const char* source = std::getenv("CORRMATCH_SOURCE");
  const auto folder =
      std::filesystem::path(source == nullptr ? "." : source) / "../shared/data/exports";
  if (!std::filesystem::exists(folder)) {
    WARN("Skipped: there is no folder " << folder);
    return;
  }
  const io::Text table("EXPECTED.tsv", io::read_bytes(folder / "EXPECTED.tsv"));
  io::Rows row(table, table.body(), '\t');
  for (row.next(); row.next();) {
    INFO(row[0]);
    if (row[1].empty()) {
      CHECK_THROWS_AS(read_graph(folder / row[0]), InputError);
      continue;
    }
    const Graph graph = read_graph(folder / row[0]).graph;
    CHECK(io::to_integer(row[1]) == graph.size());
    CHECK(io::to_integer(row[2]) == graph.edges());
    CHECK((row[3] == "yes") == graph.directed);
    CHECK((row[4] == "yes") == graph.weighted);
  }
}
