// The worth of a matching. It may be partial.
#pragma once

#include "graph/problem.hpp"

namespace corrmatch {

struct Worth {
  std::int64_t overlap = 0;  ///< (2.28): common edges, or arcs if directed, over all layers.
  double objective = 0;      ///< See `Problem`.
};

Worth worth(const Problem& problem, const Matching& matching);

/// The matching from B to A.
Matching inverse(const Matching& matching, Vertex size_b);

/// The matching that has these pairs and no others.
Matching matching_of(std::span<const Pair> pairs, Vertex size_a);

}  // namespace corrmatch
