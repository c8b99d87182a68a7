// The likeliest partners of each row.
#pragma once

#include <vector>

#include "judge/posterior.hpp"

namespace corrmatch::judge {

/// `count` partners for each row, or all of B if it has fewer, likeliest first. A row's own partner
/// wins ties. A seed has no other. `trust` is for all of a row's peers together, and `contested`
/// has the partners of a rival, by row.
std::vector<ScoredPair> list_alternatives(const Overlay& overlay, const Peers& peers,
                                          const Posterior& posterior,
                                          const std::vector<float>& trust,
                                          const std::vector<float>& confidence,
                                          const std::vector<ScoredPair>& contested, Vertex count);

}  // namespace corrmatch::judge
