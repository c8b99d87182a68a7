// The probability that a vertex has no counterpart, apart from doubt about who that would be.
//
// The rows that are beyond doubt stay. Each other vertex is either absent or the partner of some
// other such vertex, in proportion to how well their edges to the match agree. Belief propagation
// sums over those partial matchings, and the number of absences is fitted along with it.
#pragma once

#include <vector>

#include "judge/evidence.hpp"

namespace corrmatch::judge {

struct Absences {
  std::vector<float> a;
  std::vector<float> b;
};

/// `trusted` is each row's probability that its true partner is one of its peers.
Absences find_absences(const Overlay& overlay, std::vector<float> trusted);

/// Without a match, any number of A's vertices is as likely to be in B as any other.
Absences unknown_absences(const Problem& problem);

}  // namespace corrmatch::judge
