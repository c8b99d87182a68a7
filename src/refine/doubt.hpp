#pragma once

#include "model/problem.hpp"

namespace corrmatch::refine {

/// `matching`, less the pairs of the `count` most doubtful vertices. A misplaced piece may fit well
/// inside and badly only at its rim, so doubt spreads to the neighbours in both graphs.
Matching without_doubtful(const Problem& problem, Matching matching, Vertex count);

}  // namespace corrmatch::refine
