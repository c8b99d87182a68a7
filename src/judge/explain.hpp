// The verdict as a user gets it: with estimates, evidence and advice.
#pragma once

#include <vector>

#include "corrmatch/judgement.hpp"
#include "judge/verdict.hpp"

namespace corrmatch::judge {

/// `common_edges` is the posterior mean on the skeletons.
Judgement explain(const Overlay& overlay, const Finding& finding, double common_edges,
                  const std::vector<float>& confidence);

}  // namespace corrmatch::judge
