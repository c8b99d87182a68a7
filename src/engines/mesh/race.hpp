// Finding a true start among many guesses. Each grows a tiny patch, and the quarter that fit best
// grow to three times the size, until one is left. So no threshold is needed, and a false guess
// costs a few pairs on average.
#pragma once

#include <span>
#include <vector>

#include "engines/mesh/likeness.hpp"

namespace corrmatch::mesh {

/// A guess is one of the `roots`, with a pair of their neighbours. Returns the winner's patch,
/// which is empty if no root has neighbours.
std::vector<Pair> race(const Problem& problem, const Likeness& likeness,
                       std::span<const ScoredPair> roots);

}  // namespace corrmatch::mesh
