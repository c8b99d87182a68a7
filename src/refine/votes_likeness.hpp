// Greedy choice of pairs by the likeness of their matched neighbours: the Jaccard index, with the
// problem's weights, directions and similarity, in which a hub's vote counts for less.
#pragma once

#include <functional>
#include <vector>

#include "graph/problem.hpp"

namespace corrmatch::refine {

enum class Order {
  likest,  ///< Every pair with a vote.
  surest,  ///< By the margin over a vertex's other partners. Doubtful pairs are left out.
};

/// Scores pairs by the votes of `voters`, and returns one-to-one pairs among the vertices that
/// `fixed` leaves free, best first. `round` breaks ties.
std::vector<Pair> likest_pairs(const Problem& problem, const Matching& voters,
                               const Matching& fixed, Order order, int round,
                               const std::function<void()>& poll);

}  // namespace corrmatch::refine
