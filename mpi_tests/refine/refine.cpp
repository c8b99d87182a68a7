// Seeded matching, exchanges, recombination and polishing, against the objective computed afresh.
#include "refine/refine.hpp"

#include "control/poll.hpp"
#include "refine/counts.hpp"
#include "refine/local_search.hpp"
#include "refine/recombine.hpp"
#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/matrices.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

double objective(const Problem& problem, const Matching& matching) {
  return worth(problem, matching).objective;
}

Matching exchanged(Matching matching, Vertex u, Vertex v) {
  const Vertex old = matching[u];
  std::replace(matching.begin(), matching.end(), v, old);
  matching[u] = v;
  return matching;
}

/// The truth, with the partners of all but the first `right` vertices shuffled.
Matching spoiled(Matching truth, Vertex right, Random& random) {
  for (Vertex u = right; u < std::ssize(truth); ++u) {
    std::swap(truth[u], truth[u + random.below(std::ssize(truth) - u)]);
  }
  return truth;
}

}  // namespace

TEST_CASE("a count is what the pair adds to the objective") {
  Random random(1, 0);
  for (int features = 0; features <= all_features; ++features) {
    for (const double density : {0.01, 0.3}) {
      const Problem problem = make_problem(random_input(40, 135, density, features, random));
      Matching matching = random_matching(problem, random);
      std::fill_n(matching.begin(), 3, no_vertex);
      const double before = objective(problem, matching);
      on_every_target([&] {
        numeric::Matrix scores(40, 135);
        CHECK(refine::Counts(problem).count(matching, scores) == Approx(before).margin(1e-3));
        for (Vertex v = 0; v < 135; ++v) {
          Matching more = matching;
          more[1] = v;
          REQUIRE(scores(1, v) == Approx(objective(problem, more) - before).margin(1e-3));
        }
      });
    }
  }
}

TEST_CASE("counts do not overflow their bytes") {
  Random random(1, 0);
  const Problem problem = make_problem(random_input(300, 300, 2, 0, random));
  numeric::Matrix scores(300, 300);
  CHECK(refine::Counts(problem).count(random.permutation(300), scores) == 150 * 299);
}

TEST_CASE("seeded matching makes a match exact from a fifth of it") {
  for (int seed = 0; seed < 5; ++seed) {
    Random random(seed, 7);
    const Task task(correlated_pair(500, 80, 0.58, seed));
    for (const Matching& rough : {spoiled(task.truth, 100, random), task.first_pairs(40)}) {
      CHECK(refine::seeded_matching(task.problem, rough) == task.truth);
    }
    CHECK(refine::polish(task.problem, task.truth, 1) == task.truth);
  }
}

TEST_CASE("seeded matching gives up on a hopeless match") {
  const Task task(correlated_pair(500, 80, 0, 1));
  int rounds = 0;
  const Polling counting([&] { return ++rounds, false; });
  refine::seeded_matching(task.problem, task.truth);
  CHECK(rounds <= 6);
}

TEST_CASE("exchanges keep track of the objective") {
  Random random(2, 0);
  for (int features = 0; features <= all_features; ++features) {
    const Problem problem = make_problem(random_input(12, 15, 0.5, features, random));
    const Matching first = random_matching(problem, random);
    refine::LocalSearch swaps(problem, first);
    for (int round = 0; round < 20; ++round) {
      const Vertex u = random.below(12);
      swaps.move(u, (swaps.matching()[u] + 1 + random.below(14)) % 15);
      swaps.sweep(0.5, random, refine::climb_steps);
      REQUIRE(is_whole(swaps.matching(), problem));
      REQUIRE(objective(problem, first) + swaps.gained() ==
              Approx(objective(problem, swaps.matching())).margin(1e-3));
    }
  }
}

TEST_CASE("the gain of each swap is the change of the objective") {
  Random random(5, 0);
  for (int features = 0; features <= all_features; ++features) {
    const Problem problem = make_problem(random_input(12, 15, 0.5, features, random));
    const Matching matching = random_matching(problem, random);
    refine::LocalSearch swaps(problem, matching);
    for (Vertex u = 0; u < 12; ++u) {
      for (const auto [v, gain] : swaps.options(u, 1e9, true)) {
        const double change =
            objective(problem, exchanged(matching, u, v)) - objective(problem, matching);
        REQUIRE(gain == Approx(change).margin(1e-3));
      }
    }
  }
}

TEST_CASE("after a climb, no exchange adds a common edge") {
  Random random(3, 0);
  for (const int features : {0, +directed, +layered, directed | layered}) {
    const Problem problem = make_problem(random_input(25, 30, 0.25, features, random));
    const Matching top = refine::climb(problem, random_matching(problem, random));
    for (Vertex u = 0; u < 25; ++u) {
      for (Vertex v = 0; v < 30; ++v) {
        REQUIRE(objective(problem, exchanged(top, u, v)) <= objective(problem, top));
      }
    }
  }
}

TEST_CASE("no refinement lowers the objective or moves a seed") {
  Random random(4, 0);
  for (int features = 0; features <= all_features; ++features) {
    Input input = random_input(30, 30 + features % 3, 0.15, features, random);
    input.seeds = {{4, 4}, {9, 9}};
    const Problem problem = make_problem(input);
    const auto finished = [&] {
      return refine::seeded_matching(problem, random_matching(problem, random));
    };
    const Matching first = refine::climb(problem, finished());
    const Matching second = finished();
    for (const Matching& result :
         {refine::seeded_matching(problem, first), refine::recombine(problem, first, second),
          refine::polish(problem, first, 1)}) {
      CHECK(is_whole(result, problem));
      CHECK(objective(problem, result) >= objective(problem, first) - 1e-3);
      CHECK(result[4] == 4);
      CHECK(result[9] == 9);
    }
  }
}

TEST_CASE("recombination takes the right half of each matching") {
  EdgeList halves = edge_list(graph_with_hubs(50, 3, 1));
  halves.vertices = 100;
  for (const Edge edge : edge_list(graph_with_hubs(50, 3, 2)).edges) {
    halves.edges.push_back({edge.from + 50, edge.to + 50});
  }
  const Problem problem = make_problem({make_graph(halves), make_graph(halves)});
  Matching left(100);
  std::iota(left.begin(), left.end(), 0);
  Matching right = left;
  std::reverse(left.begin() + 50, left.end());
  std::reverse(right.begin(), right.begin() + 50);
  CHECK(worth(problem, refine::recombine(problem, left, right)).overlap == problem.a.edges());
}
