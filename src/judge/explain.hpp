// The verdict as a user gets it: with estimates, evidence and advice.
#pragma once

#include <optional>
#include <vector>

#include "corrmatch/judgement.hpp"
#include "judge/verdict.hpp"

namespace corrmatch::judge {

/// What the judge found beyond the evidence of the edges.
struct Reasons {
  Verdict verdict = Verdict::no_match;
  bool seeds_agree = false;
  bool exact = false;
  bool one_of_many = false;   ///< Many different matches are about as good.
  bool unchallenged = false;  ///< No rival was looked for, though one could matter.
  std::optional<Rival> rival{};
};

/// `common_edges` is the posterior mean on the skeletons.
Judgement explain(const Overlay& overlay, const Finding& finding, const Reasons& reasons,
                  double common_edges, const std::vector<float>& confidence);

}  // namespace corrmatch::judge
