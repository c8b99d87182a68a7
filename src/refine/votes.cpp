// The schedules of seeded matching by votes.
#include "refine/votes.hpp"

#include <algorithm>
#include <utility>

#include "graph/matching.hpp"
#include "graph/rows.hpp"
#include "refine/local_search.hpp"
#include "refine/stages.hpp"
#include "refine/votes_jaccard.hpp"

namespace corrmatch::refine {
namespace {

constexpr double early_growth = 1.15;  // Per round. A match that grows slowly revises its mistakes.
constexpr double late_growth = 1.5;    // A large match has few mistakes, and costly rounds.
// Hubs make the rounds of a large graph costly, so there a match grows fast while nearly all of its
// pairs stay. On small graphs and meshes that would lose a few common edges in a hundred.
constexpr Vertex large = 50'000;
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

}  // namespace

Matching with_seeds(const Problem& problem, Matching matching) {
  return problem.seeds.empty() ? std::move(matching) : problem.seeded(pairs_of(matching));
}

Matching regrow(const Problem& problem, Matching matching) {
  const Matching seeds = problem.seeded();
  int round = 0;
  double kept = 0;  // The pairs that the last round chose again.
  const auto choose = [&](Order order, std::size_t allowed) {
    ++round;
    return stage("spreading", matching, [&] {
      const auto pairs = agreeing_pairs(problem, matching, seeds, order, round - 1, allowed);
      kept = static_cast<double>(
          std::ranges::count_if(pairs, [&](Pair pair) { return matching[pair.a] == pair.b; }));
      matching = seeds;

      for (const Pair pair : pairs) matching[pair.a] = pair.b;
      return static_cast<double>(pairs.size());
    });
  };
  double record = stage("spreading", matching, [&] {
    matching = with_seeds(problem, std::move(matching));
    return static_cast<double>(count_pairs(matching) - problem.seeds.size());
  });
  const bool costly = problem.a.size() > large && !problem.profile.without_hubs;
  bool clean = false;
  for (int idle = 0; idle < (clean ? 1 : patience);) {
    const double growth = clean ? clean_growth : record < late_size ? early_growth : late_growth;
    const double size =
        choose(Order::surest, static_cast<std::size_t>(growth * record) + least_growth);
    clean = costly && stage("spreading", matching, [&] { return kept; }) > clean_share * record;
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
      if (count_pairs(matching) == matching.size()) return 0.0;
      const auto pairs =
          agreeing_pairs(problem, matching, matching, Order::closest, round, matching.size());
      for (const Pair pair : pairs) matching[pair.a] = pair.b;
      return static_cast<double>(pairs.size());
    });
    if (added == 0) break;
  }
  change("completing", matching, std::bind_front(fill, std::cref(problem)));
  return matching;
}

Matching spread(const Problem& problem, Matching matching) {
  if (problem.profile.random) {
    change("spreading", matching, std::bind_front(percolate, std::cref(problem)));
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
