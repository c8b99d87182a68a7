// The paper's seeded matching, Section 2.5.
#pragma once

#include "model/problem.hpp"

namespace corrmatch::sets {

/// Algorithm 1, with Δ = `accept` and Δ/10 = `release`, which is at most `accept`. `given` is π̃: it
/// has a partner for every vertex of A. The pairs of `Problem::seeds` are never broken.
Matching algorithm_1(const Problem& problem, const Matching& given, double accept, double release);

}  // namespace corrmatch::sets
