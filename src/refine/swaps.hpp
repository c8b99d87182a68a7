// Local search on a whole matching. A move gives a vertex of A another partner, whose owner, if it
// has one, receives the old partner in exchange.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/problem.hpp"

namespace corrmatch::refine {

/// Makes improving moves until none is left, or until about `steps` arcs have been visited.
/// Seeds stay. Memory is linear in the vertices.
Matching climb(const Problem& problem, Matching matching, std::int64_t steps);

}  // namespace corrmatch::refine
