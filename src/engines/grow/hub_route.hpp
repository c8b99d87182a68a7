// The route for networks with hubs: match the hubs alone as a small dense problem, and keep the
// surest pairs, from which votes can spread.
#pragma once

#include <functional>
#include <vector>

#include "graph/problem.hpp"
#include "graph/random.hpp"

namespace corrmatch::grow {

/// Anneals the `core_size` vertices of greatest degree in each graph, and returns the pairs whose
/// neighbourhoods agree best, surest first.
std::vector<Pair> surest_hubs(const Problem& problem, Vertex core_size, Random& random,
                              const std::function<void()>& poll);

}  // namespace corrmatch::grow
