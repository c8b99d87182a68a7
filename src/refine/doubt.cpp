#include "refine/doubt.hpp"

#include <algorithm>
#include <numeric>

#include "control/poll.hpp"
#include "graph/rows.hpp"

namespace corrmatch::refine {
namespace {

// Steps that doubt spreads. Pieces that are misplaced whole are rarely wider.
constexpr int radius = 4;

}  // namespace

Matching without_doubtful(const Problem& problem, Matching matching, Vertex count) {
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const Matching owners = inverse(matching, b.size());
  // An edge that the sparser graph loses says more than one that the denser graph loses.
  const double weight_a = b.arcs() * static_cast<double>(b.arcs());
  const double weight_b = a.arcs() * static_cast<double>(a.arcs());
  const double share_a = weight_a / std::max(weight_a + weight_b, 1.0);
  std::vector<double> doubt(a.size());
  for (Vertex u = 0; u < a.size(); ++u) {
    const Vertex v = matching[u];
    const double common = common_neighbours(a, b, matching, {u, v});
    doubt[u] = 1 - common / (share_a * a.degree(u) + (1 - share_a) * b.degree(v) + 0.5);
  }
  std::vector<double> next(a.size());
  for (int step = 0; step < radius; ++step) {
    poll();
    for (Vertex u = 0; u < a.size(); ++u) {
      double sum = 0;
      for (const Vertex x : a.neighbours(u)) sum += doubt[x];
      for (const Vertex y : b.neighbours(matching[u])) {
        sum += owners[y] == no_vertex ? 1 : doubt[owners[y]];
      }
      next[u] = (doubt[u] + (sum + doubt[u]) / (a.degree(u) + b.degree(matching[u]) + 1)) / 2;
    }
    doubt.swap(next);
  }
  std::vector<Vertex> order(a.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](Vertex u) { return doubt[u]; });
  for (Vertex i = 0; i < count; ++i) matching[order[i]] = no_vertex;
  for (const Pair seed : problem.seeds) matching[seed.a] = seed.b;
  return matching;
}

}  // namespace corrmatch::refine
