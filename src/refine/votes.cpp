// The schedules of seeded matching by votes.
#include "refine/votes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/overlap.hpp"
#include "refine/votes_likeness.hpp"

namespace corrmatch::refine {
namespace {

constexpr double growth = 1.3;  // Per round: a match that grows slowly can revise its mistakes.
constexpr std::size_t least_growth = 20;  // Pairs per round, so that a small match gets going.
constexpr float least_likeness = 0.1F;    // While growing. Pairs below it are mostly wrong.
constexpr int settling_rounds = 4;        // After the growth ends. More change little.
constexpr int max_filling_rounds = 12;    // Each reaches one step further from the matched pairs.

std::size_t count_pairs(const Matching& matching) {
  return matching.size() - std::ranges::count(matching, no_vertex);
}

/// The vertices of `graph` with no partner, greatest degree first.
std::vector<Vertex> unmatched_by_degree(const Adjacency& graph, const Matching& partners) {
  std::vector<Vertex> vertices;
  for (Vertex u = 0; u < graph.size(); ++u) {
    if (partners[u] == no_vertex) vertices.push_back(u);
  }
  std::ranges::stable_sort(vertices, std::greater{}, [&](Vertex u) { return graph.degree(u); });
  return vertices;
}

}  // namespace

Matching with_seeds(const Problem& problem, Matching matching) {
  if (problem.seeds.empty()) return matching;
  std::vector<bool> seeded(problem.b.size());
  for (const Pair seed : problem.seeds) seeded[seed.b] = true;
  for (Vertex& v : matching) {
    if (v != no_vertex && seeded[v]) v = no_vertex;
  }
  for (const Pair seed : problem.seeds) matching[seed.a] = seed.b;
  return matching;
}

Matching regrow(const Problem& problem, Matching matching, const std::function<void()>& poll) {
  matching = with_seeds(problem, std::move(matching));
  const Matching seeds = matching_of(problem.seeds, problem.a.size());
  std::size_t allowed = count_pairs(matching);
  for (int round = 0, settling = 0; settling < settling_rounds; ++round) {
    allowed = static_cast<std::size_t>(growth * static_cast<double>(allowed)) + least_growth;
    auto pairs =
        likest_pairs(problem, matching, seeds, settling > 0 ? 0 : least_likeness, round, poll);
    if (settling > 0 || allowed > matching.size()) ++settling;
    pairs.resize(std::min(pairs.size(), allowed));
    matching = seeds;
    for (const Pair pair : pairs) matching[pair.a] = pair.b;
  }
  return matching;
}

Matching complete(const Problem& problem, Matching matching, const std::function<void()>& poll) {
  matching = with_seeds(problem, std::move(matching));
  for (int round = 0; round < max_filling_rounds && count_pairs(matching) < matching.size();
       ++round) {
    const std::vector<Pair> pairs = likest_pairs(problem, matching, matching, 0, round, poll);
    if (pairs.empty()) break;
    for (const Pair pair : pairs) matching[pair.a] = pair.b;
  }
  const auto rest_a = unmatched_by_degree(problem.a.skeleton, matching);
  const auto rest_b = unmatched_by_degree(problem.b.skeleton, inverse(matching, problem.b.size()));
  for (std::size_t i = 0; i < rest_a.size(); ++i) matching[rest_a[i]] = rest_b[i];
  return matching;
}

Matching spread(const Problem& problem, Matching matching, const std::function<void()>& poll) {
  const auto revise = problem.model_like ? percolate : regrow;
  return complete(problem, revise(problem, std::move(matching), poll), poll);
}

}  // namespace corrmatch::refine
