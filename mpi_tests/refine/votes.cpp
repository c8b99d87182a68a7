// Seeded matching by votes.
#include "refine/votes.hpp"

#include <map>

#include "numeric/threads.hpp"
#include "refine/vote_counter.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"

namespace corrmatch::test {

TEST_CASE("a tally agrees with a map, hashed or direct, however it was used before") {
  Random random(1, 0);
  refine::VoteCounter<int> tally;
  for (const Vertex vertices : {1'000'000, 50, 3000, 100'000'000, 7}) {
    for (const int votes : {5000, 0, 40}) {
      tally.reset(votes, vertices);
      std::map<Vertex, int> expected;
      for (int vote = 0; vote < votes; ++vote) {
        const Vertex nominee = random.below(std::min(vertices, 900)) * std::max(1, vertices / 900);
        const int total = expected[nominee] += 2;
        REQUIRE(tally.add(nominee, 2) == total);
      }
      std::map<Vertex, int> found;
      for (const std::uint32_t slot : tally.slots())
        found[tally[slot].nominee] += tally[slot].votes;
      CHECK(found == expected);
    }
  }
}

TEST_CASE("votes spread from above the critical number of pairs, and not from below") {
  const Task task(correlated_pair(40'000, 10, 0.9, 1));
  const Vertex critical = 40'000 / (2 * 9 * 9);
  const Matching stalled = refine::percolate(task.problem, task.first_pairs(critical / 2));
  CHECK(count_pairs(stalled) < critical);
  const Matching spread = refine::spread(task.problem, task.first_pairs(3 * critical / 2));
  CHECK(is_whole(spread, task.problem));
  CHECK(share_right(spread, task.truth) > 0.999);
}

TEST_CASE("votes repair a whole matching that is mostly wrong") {
  const Task task(correlated_pair(5000, GENERATE(12, 30, 150), 0.9, 2));
  Matching noisy = task.truth;
  std::rotate(noisy.begin() + 1000, noisy.begin() + 1001, noisy.end());
  CHECK(share_right(refine::spread(task.problem, noisy), task.truth) > 0.995);
}

TEST_CASE("votes keep the seeds, even wrong ones, and do not depend on the threads") {
  const Instance instance = GENERATE(correlated_pair(5000, 10, 0.85, 3),
                                     noisy_copies(graph_with_hubs(3000, 5, 3), 0.9, 0.9, 3));
  const Task task(instance, {{0, instance.truth[1]}, {7, instance.truth[7]}});
  const auto spread_on = [&](int threads) {
    const numeric::ThreadCount count(threads, 1);
    return refine::spread(task.problem, task.first_pairs(300));
  };
  const Matching matching = spread_on(1);
  CHECK(matching == spread_on(3));
  CHECK(is_whole(matching, task.problem));
  CHECK(share_right(matching, task.truth) > 0.97);
  for (const Pair seed : task.problem.seeds) CHECK(matching[seed.a] == seed.b);
}

TEST_CASE("direction, weight and similarity tell apart what the skeleton cannot") {
  EdgeList star{.vertices = 3, .edges = {{0, 1}, {0, 2}}};
  EdgeList other = star;
  std::vector<ScoredPair> similarity;
  SECTION("direction") {
    star = {.vertices = 3, .edges = {{0, 1}, {2, 0}}, .directed = true};
    other = {.vertices = 3, .edges = {{0, 2}, {1, 0}}, .directed = true};
  }
  SECTION("weight") {
    star.weights = {1, 9};
    other.weights = {9, 1};
  }
  SECTION("similarity") { similarity = {{1, 2, 0.5}}; }
  const Problem problem = make_problem({make_graph(star), make_graph(other), {}, similarity});
  CHECK(refine::complete(problem, {0, no_vertex, no_vertex}) == Matching{0, 2, 1});
}

TEST_CASE("the leaves of a great hub find its partner's leaves") {
  constexpr Vertex size = 12'000;  // More votes than a vertex may count.
  EdgeList star{.vertices = size};
  for (Vertex u = 1; u < size; ++u) star.edges.push_back({0, u});
  const Task task(noisy_copies(make_graph(star), 1, 1, 4));
  const Matching matching = refine::complete(task.problem, task.first_pairs(1));
  CHECK(worth(task.problem, matching).overlap == size - 1);
}

TEST_CASE("votes make a whole matching from none, on any graphs") {
  for (const Graph& a : degenerate_graphs()) {
    for (const Graph& b : degenerate_graphs()) {
      const Problem problem = make_problem({a, b});
      CHECK(is_whole(refine::spread(problem, Matching(problem.a.size(), no_vertex)), problem));
    }
  }
}

}  // namespace corrmatch::test
