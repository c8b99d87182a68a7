// Greedy choice of pairs by the likeness of their matched neighbours: the Jaccard index, with the
// problem's weights, directions and similarity, in which a hub's vote counts for less.
#pragma once

#include <functional>
#include <vector>

#include "graph/problem.hpp"

namespace corrmatch::refine {

/// Scores pairs by the votes of `voters`, and returns one-to-one pairs among the vertices that
/// `fixed` leaves free, likest first. Pairs no more alike than `least`, in [0, 1), are left out.
/// `round` breaks ties.
std::vector<Pair> likest_pairs(const Problem& problem, const Matching& voters,
                               const Matching& fixed, float least, int round,
                               const std::function<void()>& poll);

}  // namespace corrmatch::refine
