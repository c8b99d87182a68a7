// The commands that read and write files.
#include <cmath>

#include "io/atomic_file.hpp"
#include "io/reading.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// A number of the JSON that a command printed.
double field(const Outcome& outcome, const std::string& name) {
  return std::stod(outcome.out.substr(outcome.out.find('"' + name + "\":") + name.size() + 3));
}

}  // namespace

TEST_CASE("generate declares lone vertices, and its files score as the truth") {
  const Folder folder;
  REQUIRE(folder.run(program + " generate --n 200 --degree 1 --rho 1 --out d").status == 0);
  const Outcome info = folder.run("gzip < d/b.edges | " + program + " info - --json");
  CHECK(field(info, "vertices") == 200);
  CHECK(field(info, "isolated_vertices") > 40);
  // Sorted by name, the order of the edges cannot tell the truth.
  CHECK(folder.run("grep ' ' d/b.edges | sort -c -n -k1,1 -k2,2").status == 0);
  REQUIRE(folder.run(program + " convert d/a.edges a.h5").status == 0);
  const Outcome score =
      folder.run(program + " score a.h5 d/b.edges d/truth.tsv --truth d/truth.tsv --json");
  CHECK(field(score, "common_edges") == field(info, "edges"));
  CHECK(field(score, "accuracy") == 1);
  const Outcome clash = folder.run(program + " generate --from d/a.edges --keep 0.9 --out d");
  CHECK(clash.status == 2);
  const Outcome cut = folder.run("gzip < d/b.edges | head -c 100 | " + program + " info -");
  CHECK(has(cut.err, "standard input: the packed data is damaged"));
}

TEST_CASE("score gives the measures that are counted by hand") {
  const Folder folder;
  folder.write("a", "p q\nq r\nr s\ns t\n");
  folder.write("b", "1 2\n2 3\n1 3\n4 5\n1 5\n5 6\n");
  folder.write("m", "p 1\nq 2\nr 3\ns 4\nt 5\n");
  folder.write("t", "p 1\nq 3\n");
  const Outcome score = folder.run(program + " score a b m --truth t --json");
  CHECK(field(score, "common_edges") == 3);
  CHECK(field(score, "ec") == 0.75);
  CHECK(field(score, "ics") == 0.6);
  CHECK(field(score, "s3") == 0.5);
  CHECK(field(score, "lccs_edges") == 2);
  CHECK(field(score, "lccs_vertices") == 3);
  CHECK(field(score, "accuracy") == 0.5);
  folder.write("m", "q 1\np 2\nr 3\n");
  CHECK(field(folder.run(program + " score a b m --directed --json"), "common_edges") == 1);
  const Outcome both = folder.run(program + " info a --directed --undirected");
  CHECK(both.status == 2);
  CHECK(has(both.err, "--directed or --undirected"));
}

TEST_CASE("match writes the users' names, the alternatives and the aligned union") {
  const Folder folder;
  folder.write("a.csv", "Source,Target\nAnn Lee,007\n007,\"Ray, J\"\n007,007\n");
  folder.write("b", "1 2\n2 3\n3 4\n");
  folder.write("seeds", "\"Ray, J\",3\nAnn Lee,1\n");
  const Outcome run = folder.run(program +
                                 " match a.csv b --seeds seeds --aligned u.graphml"
                                 " --alternatives 2 --alternatives-output more.tsv");
  REQUIRE(run.status == 0);
  CHECK(run.out.starts_with("a\tb\tconfidence\nAnn Lee\t1\t"));
  CHECK(has(run.out, "\n007\t2\t"));
  CHECK(has(run.err, "self-loops dropped: 1"));
  CHECK(has(folder.read("more.tsv"), "\n007\t2\t"));
  CHECK(
      describe(
          read_graph(folder / "u.graphml", {.layer_column = "edge_in", .names = "label"}).graph) ==
      "007 = 2-Ann Lee = 1/both | 007 = 2-Ray, J = 3/both | 4-Ray, J = 3/b");
}

TEST_CASE("A file is replaced whole or not at all") {
  const Folder folder;
  folder.write("out", "old");
  CHECK_THROWS(io::write_pieces(folder / "out", [](const io::TextSink& sink) {
    sink("half");
    throw InputError("stopped");
  }));
  CHECK(folder.read("out") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);
  std::filesystem::create_symlink("out", folder / "link");
  io::write_text(folder / "link", "new");
  CHECK(folder.read("out") == "new");
  CHECK_THROWS_AS(io::check_writable(folder / "missing/out"), InputError);
  CHECK_THROWS_AS(io::check_writable(folder / ""), InputError);
}
