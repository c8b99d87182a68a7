// A vertex's ego is the graph among its neighbours. Where a piece was cut from a network, its inner
// vertices keep their egos, and an intricate one occurs only once.
#pragma once

#include <vector>

#include "model/problem.hpp"

namespace corrmatch::mesh {

/// The vertices whose egos are the same, and occur once in B, with those of their neighbours that
/// the ego tells apart. The most intricate come first.
std::vector<Pair> same_egos(const Problem& problem);

}  // namespace corrmatch::mesh
