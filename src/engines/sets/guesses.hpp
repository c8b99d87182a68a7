// The sequences of Algorithm 2, likeliest first.
#pragma once

#include "engines/frontier.hpp"

namespace corrmatch::sets {

/// A's sequence is its vertices of highest degree. Each ranks the vertices of B by how much they
/// resemble it. Every sequence of B comes exactly once, and none has a vertex of `Problem::seeds`.
Frontier guesses(const Problem& problem, int length);

}  // namespace corrmatch::sets
