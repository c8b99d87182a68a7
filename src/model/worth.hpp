// The worth of a matching. It may be partial.
#pragma once

#include "model/problem.hpp"

namespace corrmatch {

struct Worth {
  std::int64_t overlap = 0;  ///< (2.28): common edges, or arcs if directed, over all layers.
  double objective = 0;
};

Worth worth(const Problem& problem, const Matching& matching);

}  // namespace corrmatch
