// The random models against their moments, and the commands that read and write files.
#include <cmath>

#include "graph/models.hpp"
#include "io/atomic_file.hpp"
#include "reading.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

double common_edges(const Instance& pair) {
  double common = 0;
  for (const auto [u, v] : edge_list(pair.a).edges) {
    common += pair.b.layers[0].out.find(pair.truth[u], pair.truth[v]) >= 0 ? 1 : 0;
  }
  return common;
}

/// Within 4.5 standard deviations of a binomial count.
Approx binomial(double trials, double chance) {
  return Approx(trials * chance).margin(4.5 * std::sqrt(trials * chance * (1 - chance)));
}

double triangles(const Adjacency& graph) {
  double count = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (const Vertex v : graph.neighbours(u)) {
      for (const Vertex w : graph.neighbours(v)) count += graph.find(u, w) >= 0 ? 1 : 0;
    }
  }
  return count / 6;
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// A number of the JSON that a command printed.
double field(const Outcome& outcome, const std::string& name) {
  return std::stod(outcome.out.substr(outcome.out.find('"' + name + "\":") + name.size() + 3));
}

}  // namespace

TEST_CASE("Correlated pairs have the model's moments") {
  for (const auto [size, degree, rho] : {std::array{500.0, 80.0, 0.6},
                                         {20'000.0, 3.0, 0.9},
                                         {300.0, 250.0, 0.0},
                                         {300.0, 20.0, 1.0}}) {
    const auto n = static_cast<Vertex>(size);
    const Instance pair = correlated_pair(n, degree, rho, 1);
    const double pairs = size * (size - 1) / 2;
    const double q = degree / (size - 1);
    CHECK(pair.a.edges() == binomial(pairs, q));
    CHECK(pair.b.edges() == binomial(pairs, q));
    CHECK(common_edges(pair) == binomial(pairs, q * (q + rho * (1 - q))));
    double variance = 0;
    double fixed_points = 0;
    for (Vertex u = 0; u < n; ++u) {
      variance += std::pow(pair.b.skeleton.degree(u) - degree, 2) / size;
      fixed_points += pair.truth[u] == u ? 1 : 0;
    }
    CHECK(variance == Approx(degree * (1 - q)).epsilon(8 / std::sqrt(size)));
    CHECK(fixed_points < 8);
  }
  CHECK(correlated_pair(1, 0, 0.5, 1).a.size() == 1);
  CHECK(correlated_pair(9, 8, 0.5, 1).b.edges() == 36);
  CHECK_THROWS_AS(correlated_pair(9, 9, 0.5, 1), InputError);
  CHECK_THROWS_AS(correlated_pair(9, 2, std::nan(""), 1), InputError);
}

TEST_CASE("Regular pairs keep every degree and share the edges asked for") {
  for (const int degree : {10, 5}) {
    const Instance pair = random_pair("regular", 500, degree, 0.81, 1);
    int irregular = 0;
    for (Vertex u = 0; u < 500; ++u) {
      irregular +=
          pair.a.skeleton.degree(u) == degree && pair.b.skeleton.degree(u) == degree ? 0 : 1;
    }
    CHECK(irregular == 0);
    CHECK(common_edges(pair) == Approx(0.81 * 250 * degree).margin(2));
    const double expected = std::pow(degree - 1, 3) / 6;  // Poisson, in a random regular graph.
    CHECK(triangles(pair.a.skeleton) == Approx(expected).margin(4.5 * std::sqrt(expected)));
  }
  CHECK(random_pair("regular", 6, 5, 0.5, 1).b.edges() == 15);
}

TEST_CASE("Block pairs have the model's edges and triangles") {
  const Instance pair = random_pair("blocks", 2000, 30, 0.8, 1, {.count = 4, .mixing = 0.2});
  const double p = 24.0 / 499;
  const double q = 6.0 / 1500;
  CHECK(pair.b.edges() == binomial(2e6, 0.015));
  CHECK(common_edges(pair) ==
        binomial(2e6, (24000 * (0.8 + 0.2 * p) + 6000 * (0.8 + 0.2 * q)) / 2e6));
  const double cube = std::pow(500, 3);
  CHECK(triangles(pair.b.skeleton) ==
        Approx(cube * (4 * p * p * p / 6 + 6 * p * q * q + 4 * q * q * q)).epsilon(0.1));
}

TEST_CASE("Noisy copies keep the shares asked for") {
  const Graph graph = correlated_pair(1000, 20, 1, 1).a;
  const auto edges = static_cast<double>(graph.edges());
  const Instance one = noisy_copies(graph, 1, 0.9, 1);
  CHECK(one.a.edges() == graph.edges());
  CHECK(common_edges(one) == std::round(0.9 * edges));
  const Instance two = noisy_copies(graph, 0.9, 0.9, 1);
  CHECK(two.a.edges() == two.b.edges());
  CHECK(common_edges(two) == binomial(edges, 0.81));
}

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
  CHECK(has(cut.err, "standard input: the gzip data is damaged"));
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
  const Outcome both = folder.run(program + " score a b m --directed --undirected");
  CHECK(both.status == 2);
  CHECK(has(both.err, "--directed and --undirected"));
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
