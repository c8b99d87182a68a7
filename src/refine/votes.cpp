// The schedules of seeded matching by votes.
#include "refine/votes.hpp"

#include <algorithm>
#include <utility>

#include "graph/matching.hpp"
#include "graph/rows.hpp"
#include "refine/local_search.hpp"
#include "refine/votes_jaccard.hpp"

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

}  // namespace

Matching with_seeds(const Problem& problem, Matching matching) {
  return problem.seeds.empty() ? std::move(matching) : problem.seeded(pairs_of(matching));
}

Matching regrow(const Problem& problem, Matching matching) {
  matching = with_seeds(problem, std::move(matching));
  const Matching seeds = problem.seeded();
  int round = 0;
  const auto choose = [&](Order order, std::size_t allowed) {
    std::vector<Pair> pairs = agreeing_pairs(problem, matching, seeds, order, round++);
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
    choose(Order::closest, matching.size());
  return matching;
}

Matching complete(const Problem& problem, Matching matching) {
  matching = with_seeds(problem, std::move(matching));
  for (int round = 0; round < max_filling_rounds && count_pairs(matching) < matching.size();
       ++round) {
    const std::vector<Pair> pairs =
        agreeing_pairs(problem, matching, matching, Order::closest, round);
    if (pairs.empty()) break;
    for (const Pair pair : pairs) matching[pair.a] = pair.b;
  }
  const std::vector<Pair> pairs = pairs_of(matching);
  const auto rest_a = by_degree(problem.a.skeleton, pairs, &Pair::a);
  const auto rest_b = by_degree(problem.b.skeleton, pairs, &Pair::b);
  for (std::size_t i = 0; i < rest_a.size(); ++i) matching[rest_a[i]] = rest_b[i];
  return matching;
}

Matching spread(const Problem& problem, Matching matching) {
  if (problem.profile.random) return complete(problem, percolate(problem, std::move(matching)));
  matching = complete(problem, regrow(problem, std::move(matching)));
  const std::int64_t steps = climb_steps + climb_steps_per_arc * problem.a.skeleton.arcs();
  return climb(problem, std::move(matching), steps);
}

}  // namespace corrmatch::refine
