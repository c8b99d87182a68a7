// Greedy choice of pairs by the agreement of their matched neighbours: the Jaccard index, with the
// problem's weights, directions and evidence, in which a hub's vote counts for less.
#pragma once

#include <vector>

#include "model/problem.hpp"

namespace corrmatch::refine {

enum class Order {
  closest,  ///< Every pair with a vote.
  surest,   ///< By the margin over a vertex's other partners. Doubtful pairs are left out.
};

/// Scores pairs by the votes of `voters`, and returns one-to-one pairs among the vertices that
/// `fixed` leaves free, best first. `round` breaks ties.
std::vector<Pair> agreeing_pairs(const Problem& problem, const Matching& voters,
                                 const Matching& fixed, Order order, int round, std::size_t wanted);

}  // namespace corrmatch::refine
