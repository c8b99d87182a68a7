// Local search on the objective, by swaps.
#pragma once

#include "graph/random.hpp"
#include "refine/swaps.hpp"

namespace corrmatch::refine {

/// Enough steps to finish a climb on a million edges, and a fraction of a second.
inline constexpr std::int64_t climb_steps = 60'000'000;

class LocalSearch : public Swaps<Objective> {
 public:
  LocalSearch(const Problem& problem, Matching matching);

  /// Makes improving swaps until none is left, or until about `more` arcs have been visited.
  void climb(std::int64_t more);

  /// Lets each vertex choose among its swaps with odds exp(gain / temperature). A vertex that has
  /// had no real choice is asked less and less often. It ends early when `steps()` reaches
  /// `limit`, and returns whether any vertex had a choice.
  bool sweep(double temperature, Random& random, std::int64_t limit);

 private:
  bool is_settled(Vertex u) const;
  bool is_before(std::int64_t limit) const { return steps() < limit && !should_end(); }

  const Problem& problem_;
  std::vector<std::uint16_t> rests_;  ///< Sweeps since the vertex last had a choice.
};

/// `matching` after `LocalSearch::climb`.
Matching climb(const Problem& problem, Matching matching, std::int64_t steps = climb_steps);

}  // namespace corrmatch::refine
