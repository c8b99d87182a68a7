// Evidence from short cycles, which message passing on trees cannot see. On a regular graph there
// is no other to begin from.
#pragma once

#include "corrmatch/graph.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::dense {

inline constexpr int shortest_cycle = 3;

/// Row k counts the cycles of length `shortest_cycle` + k through each vertex, for lengths 3 to 5.
/// The rows have variance 1, and are orthogonal to each other and to what the degrees explain. The
/// correlation of a row between the two graphs is then ρ to the power of its length.
numeric::Matrix count_cycles(const Adjacency& graph);

}  // namespace corrmatch::dense
