// Tree features against their predicted correlations, and whole
// runs.
#include "engines/stream/iteration.hpp"
#include "numeric/threads.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

TEST_CASE("tree features are orthonormal, and a true pair's have the correlation rho to the size") {
  const double rho = 0.8;
  const Instance pair = correlated_pair(6000, 40, rho, 1);
  const TreeFeatures a(pair.a.skeleton, 6);
  const TreeFeatures b(pair.b.skeleton, 6);
  REQUIRE(a.count() == 1 + 1 + 2 + 4 + 9 + 20);  // Rooted trees, by their vertices.
  std::vector<float> x(a.count());
  std::vector<float> y(a.count());
  std::vector<double> squares(a.count());
  std::vector<double> with_next(a.count());
  std::vector<double> with_twin(a.count());
  for (Vertex u = 0; u < pair.a.size(); ++u) {
    a.describe(u, no_vertex, x);
    b.describe(pair.truth[u], no_vertex, y);
    for (int k = 0; k < a.count(); ++k) {
      squares[k] += x[k] * x[k] / 6000.0;
      with_next[k] += x[k] * x[(k + 1) % a.count()] / 6000.0;
      with_twin[k] += x[k] * y[k] / 6000.0;
    }
  }
  for (int k = 0; k < a.count(); ++k) {
    CHECK(std::abs(squares[k] - 1) < 0.05);
    CHECK(std::abs(with_next[k]) < 0.04);
    CHECK(std::abs(with_twin[k] - std::pow(rho, a.sizes()[k])) < 0.12);
  }
}

TEST_CASE("graphs without variety have finite features") {
  for (const Graph& graph : degenerate_graphs()) {
    const TreeFeatures features(graph.skeleton, 5);
    std::vector<float> values(features.count());
    features.describe(0, no_vertex, values);
    CHECK(std::ranges::all_of(values, [](float value) { return std::abs(value) < 100; }));
  }
}

TEST_CASE("the lists are the same on any number of threads, and within their budget") {
  const Task task(correlated_pair(700, 30, 0.7, 4));
  const auto lists_on = [&](int threads) {
    const numeric::ThreadCount count(threads, threads);
    stream::Iteration iteration(task.problem, pair_features(task.problem), 0.66,
                                task.problem.seeded());
    for (int step = 0; step < 3; ++step) iteration.step();
    CHECK(std::ssize(iteration.lists().entries) <= 700 * stream::list_length(task.problem));
    return stream::likeliest_pairs(iteration.lists(), 100'000, 700);
  };
  CHECK((lists_on(1) == lists_on(3)));
}

TEST_CASE("stream solves a pair without being told rho, and not an unrelated one") {
  const Settings settings{.engine = "stream", .candidates = 1, .threads = 1};
  const Instance pair = correlated_pair(3200, 40, 0.74, 5);
  CHECK(right(match({pair.a, pair.b}, settings), pair) > 0.99);
  const Instance unrelated = correlated_pair(600, 30, 0, 5);
  CHECK(
      match({unrelated.a, unrelated.b}, {.engine = "stream", .candidates = 3}).judgement.verdict ==
      Verdict::no_match);
}

TEST_CASE("seeds, similarity and direction each take stream below its reach") {
  const Settings settings{.engine = "stream", .candidates = 1, .threads = 1};
  const bool directed = GENERATE(false, true);
  const Instance pair = random_pair("er", 1500, 40, directed ? 0.64 : 0.55, 6, {}, directed);
  Input input{pair.a, pair.b};
  if (!directed) {
    CHECK(right(match(input, settings), pair) < 0.1);
    const bool by_seeds = GENERATE(false, true);
    for (Vertex u = 0; u < (by_seeds ? 30 : 300); ++u) {
      if (by_seeds) input.seeds.push_back({u, pair.truth[u]});
      if (!by_seeds) input.similarity.push_back({u, pair.truth[u], 1});
    }
  }
  CHECK(right(match(input, settings), pair) > 0.99);
}
