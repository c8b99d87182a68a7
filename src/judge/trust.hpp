// The probability that a row lies in a true part of the match at all.
//
// Sampling swaps compares a matching with its neighbours, so it cannot see that a whole region was
// fitted onto a look-alike, or that a vertex has no partner. The evidence around the row can.
#pragma once

#include <vector>

#include "judge/posterior.hpp"
#include "judge/verdict.hpp"

namespace corrmatch::judge {

/// For each row, the factor by which its probabilities from `posterior` are to be believed.
std::vector<float> trust(const Overlay& overlay, const Finding& finding, const Peers& peers,
                         const Posterior& posterior, const std::vector<Matching>& leaders);

}  // namespace corrmatch::judge
