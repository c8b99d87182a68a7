// Taking the better parts of two whole matchings.
#pragma once

#include "model/problem.hpp"

namespace corrmatch::refine {

/// `base`, with the pairs of `donor` in each region where those are worth more. The objective is
/// at least that of `base`. Time is nearly linear in the edges.
Matching recombine(const Problem& problem, Matching base, Matching donor);

}  // namespace corrmatch::refine
