// The score S³, against its definition and brute force.
#include "refine/symmetric_score.hpp"

#include "support/catch.hpp"
#include "support/instances.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

double by_definition(const Graph& a, const Graph& b, const Matching& matching) {
  double both = 0;
  double either = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    for (Vertex x = 0; x < u; ++x) {
      const int edges = (a.skeleton.find(u, x) >= 0 ? 1 : 0) +
                        (b.skeleton.find(matching[u], matching[x]) >= 0 ? 1 : 0);
      both += edges == 2 ? 1 : 0;
      either += edges > 0 ? 1 : 0;
    }
  }
  return both / either;
}

}  // namespace

TEST_CASE("the objective s3 reaches the greatest score that any match has") {
  const int seed = GENERATE(range(0, 6));
  const Graph a = correlated_pair(6, 2.5, 1, seed).a;
  const Graph b = correlated_pair(8, 4.5, 1, seed + 100).a;
  Matching order{0, 1, 2, 3, 4, 5, 6, 7};
  double best = 0;
  do {
    best = std::max(best, by_definition(a, b, order));
  } while (std::ranges::next_permutation(order).found);
  const Result result = match({a, b}, {.threads = 1, .objective = "s3"});
  Matching found;
  for (const ScoredPair& row : result.rows) found.push_back(row.b);
  CHECK(by_definition(a, b, found) == Approx(best));
  CHECK(result.objective == Approx(best));
}

TEST_CASE("annealing keeps seeds and a whole matching, and raises the score") {
  const Problem problem =
      make_problem({graph_with_hubs(150, 3, 1), graph_with_hubs(400, 6, 2), {{3, 77}}});
  Matching start(150);
  std::iota(start.begin(), start.end(), 74);
  Random random(1, 0);
  const Matching end = refine::anneal_symmetric_score(problem, start, 300'000, 1, random);
  CHECK(is_whole(end, problem));
  CHECK(end[3] == 77);
  CHECK(refine::symmetric_score(problem, end) == Approx(by_definition(problem.a, problem.b, end)));
  CHECK(refine::symmetric_score(problem, end) > 5 * refine::symmetric_score(problem, start));
}
