// The schedules of seeded matching by votes.
#include "refine/votes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/likeness.hpp"
#include "graph/overlap.hpp"
#include "refine/swaps.hpp"
#include "refine/votes_likeness.hpp"

namespace corrmatch::refine {
namespace {

constexpr double early_growth = 1.15;  // Per round. A match that grows slowly revises its mistakes.
constexpr double late_growth = 1.5;    // A large match has few mistakes, and costly rounds.
constexpr double late_size = 10'000;
constexpr std::size_t least_growth = 10;  // Pairs per round, so that a small match gets going.
constexpr double progress = 1.02;         // A round that grows the match less is idle,
constexpr int patience = 3;               // and so many in a row end the growth.
constexpr int settling_rounds = 3;        // In which doubtful pairs join. More change little.
constexpr std::int64_t climb_steps_per_arc = 100;  // Lets the local search reach every vertex.
constexpr int max_filling_rounds = 12;  // Each reaches one step further from the matched pairs.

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

std::size_t count_pairs(const Matching& matching) {
  return matching.size() - std::ranges::count(matching, no_vertex);
}

Matching first_come(const Problem& problem, std::span<const Pair> pairs) {
  Matching matching(problem.a.size(), no_vertex);
  std::vector<bool> taken(problem.b.size());
  for (const auto [u, v] : pairs) {
    if (matching[u] != no_vertex || taken[v]) continue;
    matching[u] = v;
    taken[v] = true;
  }
  return matching;
}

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
  int round = 0;
  const auto choose = [&](Order order, std::size_t allowed) {
    std::vector<Pair> pairs = likest_pairs(problem, matching, seeds, order, round++, poll);
    pairs.resize(std::min(pairs.size(), allowed));
    matching = seeds;
    for (const Pair pair : pairs) matching[pair.a] = pair.b;
    return static_cast<double>(pairs.size());
  };
  auto record = static_cast<double>(count_pairs(matching) - problem.seeds.size());
  for (int idle = 0; idle < patience;) {
    const double growth = record < late_size ? early_growth : late_growth;
    const double size =
        choose(Order::surest, static_cast<std::size_t>(growth * record) + least_growth);
    idle = size > progress * record ? 0 : idle + 1;
    record = std::max(record, size);
  }
  for (int settling = 0; settling < settling_rounds; ++settling)
    choose(Order::likest, matching.size());
  return matching;
}

Matching complete(const Problem& problem, Matching matching, const std::function<void()>& poll) {
  matching = with_seeds(problem, std::move(matching));
  for (int round = 0; round < max_filling_rounds && count_pairs(matching) < matching.size();
       ++round) {
    const std::vector<Pair> pairs =
        likest_pairs(problem, matching, matching, Order::likest, round, poll);
    if (pairs.empty()) break;
    for (const Pair pair : pairs) matching[pair.a] = pair.b;
  }
  const auto rest_a = unmatched_by_degree(problem.a.skeleton, matching);
  const auto rest_b = unmatched_by_degree(problem.b.skeleton, inverse(matching, problem.b.size()));
  for (std::size_t i = 0; i < rest_a.size(); ++i) matching[rest_a[i]] = rest_b[i];
  return matching;
}

Matching spread(const Problem& problem, Matching matching, const std::function<void()>& poll) {
  if (looks_random(problem.a.skeleton) && looks_random(problem.b.skeleton))
    return complete(problem, percolate(problem, std::move(matching), poll), poll);
  matching = complete(problem, regrow(problem, std::move(matching), poll), poll);
  const std::int64_t steps = climb_steps + climb_steps_per_arc * problem.a.skeleton.arcs();
  return climb(problem, std::move(matching), steps);
}

}  // namespace corrmatch::refine
