// A corner of two matched graphs, small enough to draw.
#pragma once

#include <cstdint>
#include <vector>

#include "corrmatch/match.hpp"

namespace corrmatch::store {

struct Aligned {
  struct Edge {
    std::int32_t from = 0;  ///< A position in `rows`.
    std::int32_t to = 0;
    std::int32_t in = 0;  ///< 1: the edge is in A alone, 2: in B alone, 3: in both.
  };

  std::vector<std::int32_t> rows;  ///< Rows of the match, in the order of drawing.
  std::vector<Edge> edges;
};

/// The first rows that a breadth-first search of A meets from its greatest hub, and the edges among
/// them, without direction.
Aligned aligned_corner(const Input& input, const std::vector<ScoredPair>& rows);

}  // namespace corrmatch::store
