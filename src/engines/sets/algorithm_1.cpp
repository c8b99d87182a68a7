// N(u, v) is defined by π̃ and never changes, and a pair that reaches `release` is never broken. The
// vertices that can still move therefore only become fewer, and one pass over them ends step 4.
#include "engines/sets/algorithm_1.hpp"

#include <algorithm>
#include <vector>

#include "control/poll.hpp"
#include "graph/matching.hpp"

namespace corrmatch::sets {
namespace {

/// Step 2: N(u, v) for every v.
void count_row(const Problem& problem, const Matching& given, Vertex u, std::vector<int>& counts) {
  std::ranges::fill(counts, 0);
  for (const Vertex w : problem.a.skeleton.neighbours(u)) {
    for (const Vertex v : problem.b.skeleton.neighbours(given[w])) ++counts[v];
  }
}

/// Step 2: N(u, v).
double count_pair(const Problem& problem, const Matching& given, Vertex u, Vertex v) {
  return static_cast<double>(std::ranges::count_if(problem.a.skeleton.neighbours(u), [&](Vertex w) {
    return problem.b.skeleton.find(v, given[w]) >= 0;
  }));
}

}  // namespace

Matching algorithm_1(const Problem& problem, const Matching& given, double accept, double release) {
  Matching matching = given;
  Matching owner = inverse(given, problem.b.size());
  std::vector<bool> held(problem.b.size());  // Its pair may not be broken.
  const auto pair_up = [&](Vertex u, Vertex v) {
    owner[v] = u;
    held[v] = u != no_vertex && count_pair(problem, given, u, v) >= release;
    if (u != no_vertex) matching[u] = v;
  };
  for (Vertex u = 0; u < problem.a.size(); ++u) pair_up(u, given[u]);
  for (const Pair& seed : problem.seeds) held[seed.b] = true;

  std::vector<int> counts(problem.b.size());
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    const Vertex before = matching[u];
    if (held[before]) continue;
    poll();
    count_row(problem, given, u, counts);
    Vertex best = before;
    for (Vertex v = 0; v < problem.b.size(); ++v) {
      if (!held[v] && counts[v] > counts[best]) best = v;
    }
    if (counts[best] < accept) continue;
    pair_up(owner[best], before);
    pair_up(u, best);
  }
  return matching;
}

}  // namespace corrmatch::sets
