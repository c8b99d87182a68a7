// Improving a whole matching by annealing its doubtful part again.
#pragma once

#include "engines/anneal/annealing.hpp"

namespace corrmatch::anneal {

/// Again and again, frees the vertices in whose surroundings the fewest edges are common, anneals
/// them against the rest, and keeps what is better. The objective never falls, and seeds stay.
/// It frees `first_share` of them at first, and costs at most about as much as `effort` runs of
/// `anneal` on the whole problem.
Matching repair(const Problem& problem, Matching matching, Schedule schedule, double effort,
                double first_share, Random& random);

/// Repairs a few hundred vertices of a match that lacks few edges, in a fraction of a second. Any
/// other match stays as it is.
Matching touch_up(const Problem& problem, Matching matching, Random& random);

}  // namespace corrmatch::anneal
