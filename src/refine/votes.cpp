// The schedules of seeded matching by votes.
#include "refine/votes.hpp"

#include <algorithm>
#include <utility>

#include "graph/matching.hpp"
#include "graph/rows.hpp"
#include "numeric/steps.hpp"
#include "refine/local_search.hpp"
#include "refine/stages.hpp"
#include "refine/votes_jaccard.hpp"

namespace corrmatch::refine {
namespace {

constexpr double early_growth = 1.15;  // Per round. A match that grows slowly revises its mistakes.
constexpr double late_growth = 1.5;    // A large match has few mistakes, and costly rounds.
// Where hubs make a round cost this many votes, a match grows fast while nearly all of its pairs
// stay, and firm pairs are not chosen again. Elsewhere that would lose a few common edges in a
// hundred.
constexpr double costly_votes = 1e7;
constexpr double clean_growth = 2.5;
constexpr double clean_share = 0.95;
constexpr double late_size = 10'000;
constexpr std::size_t least_growth = 10;  // Pairs per round, so that a small match gets going.
constexpr double progress = 1.02;         // A round that grows the match less is idle,
constexpr int patience = 3;               // and so many in a row end the growth.
constexpr int settling_rounds = 3;        // In which doubtful pairs join. More change little.
constexpr std::int64_t climb_steps_per_arc = 100;  // Lets the local search reach every vertex.
constexpr std::int64_t most_climb_steps = 200'000'000;
constexpr int max_filling_rounds = 12;  // Each reaches one step further from the matched pairs.

/// The seeds, and the pairs that have so many of their edges in common that no round would part
/// them.
Matching firm_pairs(const Problem& problem, const Matching& matching) {
  constexpr Vertex least_common = 3;
  constexpr std::int64_t step = 4096;
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  Matching firm(matching.size(), no_vertex);
  numeric::in_steps(0, a.size(), step, [&](std::int64_t first, std::int64_t last) {
    for (auto u = static_cast<Vertex>(first); u < last; ++u) {
      const Vertex v = matching[u];
      if (v == no_vertex || a.degree(u) < least_common) continue;
      const Vertex common = common_neighbours(a, b, matching, {u, v});
      if (common >= least_common && 2 * common > std::max(a.degree(u), b.degree(v))) firm[u] = v;
    }
  });
  return with_seeds(problem, std::move(firm));
}

}  // namespace

Matching with_seeds(const Problem& problem, Matching matching) {
  return problem.seeds.empty() ? std::move(matching) : problem.seeded(pairs_of(matching));
}

Matching regrow(const Problem& problem, Matching matching) {
  const Matching seeds = problem.seeded();
  int round = 0;
  bool clean = false;
  // Its figures are the pairs, and those of them that it chose again.
  const auto choose = [&](Order order, std::size_t allowed) {
    ++round;
    return stage("spreading", matching, [&] {
      Matching next = clean ? firm_pairs(problem, matching) : seeds;
      const std::size_t firm = count_pairs(next) - problem.seeds.size();
      for (const Pair pair :
           agreeing_pairs(problem, matching, next, order, round - 1, allowed - firm))
        next[pair.a] = pair.b;
      Figures figures{};
      for (Vertex u = 0; u < problem.a.size(); ++u) {
        if (next[u] == no_vertex || seeds[u] != no_vertex) continue;
        ++figures[0];
        figures[1] += next[u] == matching[u] ? 1 : 0;
      }
      matching = std::move(next);
      return figures;
    });
  };
  double record =
      stage("spreading", matching, [&] {
        matching = with_seeds(problem, std::move(matching));
        return Figures{static_cast<double>(count_pairs(matching) - problem.seeds.size())};
      }).front();
  const bool costly =
      problem.profile.a.squared_degrees > costly_votes && !problem.profile.without_hubs;
  for (int idle = 0; idle < (clean ? 1 : patience);) {
    const double growth = clean ? clean_growth : record < late_size ? early_growth : late_growth;
    const auto [size, kept] =
        choose(Order::surest, static_cast<std::size_t>(growth * record) + least_growth);
    clean = costly && kept > clean_share * record;
    idle = size > progress * record ? 0 : idle + 1;
    record = std::max(record, size);
  }
  for (int settling = 0; settling < settling_rounds; ++settling)
    choose(Order::closest, seeds.size());
  return matching;
}

Matching fill(const Problem& problem, Matching matching) {
  const std::vector<Pair> pairs = pairs_of(matching);
  const auto rest_a = by_degree(problem.a.skeleton, pairs, &Pair::a);
  const auto rest_b = by_degree(problem.b.skeleton, pairs, &Pair::b);
  for (std::size_t i = 0; i < rest_a.size(); ++i) matching[rest_a[i]] = rest_b[i];
  return matching;
}

Matching complete(const Problem& problem, Matching matching) {
  for (int round = 0; round < max_filling_rounds; ++round) {
    const double added = stage("completing", matching, [&] {
                           if (round == 0) matching = with_seeds(problem, std::move(matching));
                           if (count_pairs(matching) == matching.size()) return Figures{};
                           const auto pairs = agreeing_pairs(
                               problem, matching, matching, Order::closest, round, matching.size());
                           for (const Pair pair : pairs) matching[pair.a] = pair.b;
                           return Figures{static_cast<double>(pairs.size())};
                         }).front();
    if (added == 0) break;
  }
  change("completing", matching, std::bind_front(fill, std::cref(problem)));
  return matching;
}

Matching spread(const Problem& problem, Matching matching) {
  if (problem.profile.random) {
    stage("spreading", matching, [&] {
      matching = percolate(problem, std::move(matching));
      return Figures{};
    });
    return complete(problem, std::move(matching));
  }
  matching = complete(problem, regrow(problem, std::move(matching)));
  const std::int64_t steps =
      climb_steps + std::min(climb_steps_per_arc * problem.a.skeleton.arcs(), most_climb_steps);
  change("exchanging", matching,
         [&](Matching whole) { return climb(problem, std::move(whole), steps); });
  return matching;
}

}  // namespace corrmatch::refine
