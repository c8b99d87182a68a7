#pragma once

#include "corrmatch/graph.hpp"

namespace corrmatch {

inline constexpr int all_layers = -1;

/// The edges of one layer as compressed rows, without loops. With `forward` an edge is in the row
/// of its start, and with `backward` in that of its end.
Adjacency rows_of(const EdgeList& list, int layer, bool forward, bool backward, bool weighted);

}  // namespace corrmatch
