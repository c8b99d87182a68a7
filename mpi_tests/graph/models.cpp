// The random models against their moments.
#include "graph/models.hpp"

#include <cmath>

#include "graph/matching.hpp"
#include "io/reading.hpp"
#include "support/catch.hpp"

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

TEST_CASE("the other models have their degrees, and a part keeps the true pairs' edges") {
  for (const char* model : {"geometric", "power-law"}) {
    const corrmatch::Instance pair = corrmatch::random_pair(model, 4000, 10, 0.8, 1);
    // The rim of the square, and repeated edges between hubs, cost a few.
    CHECK(pair.a.edges() < 16'000);
    CHECK(pair.a.edges() > 14'000);
  }
  CHECK(corrmatch::random_pair("gaussian", 50, 49, 0.5, 1).b.edges() == 50 * 49 / 2);
  CHECK(static_cast<double>(corrmatch::random_pair("er", 1000, 20, 0.5, 1, {}, true).a.edges()) ==
        Approx(20'000).epsilon(0.03));

  const auto part =
      corrmatch::drop_vertices(corrmatch::correlated_pair(200, 20, 1, 1), 0.2, 0.3, 1);
  CHECK(part.a.size() == 160);
  CHECK(part.b.size() == 140);
  const auto pairs = corrmatch::pairs_of(part.truth);
  CHECK(static_cast<double>(pairs.size()) == Approx(200 * 0.8 * 0.7).epsilon(0.1));
  for (const auto [u, v] : pairs) {
    for (const auto [x, y] : pairs)
      REQUIRE((part.a.skeleton.find(u, x) >= 0) == (part.b.skeleton.find(v, y) >= 0));
  }
}
