// The probability that a row's true partner is one of its peers.
//
// Sampling swaps compares a matching with its neighbours, so it cannot see that a whole region was
// fitted onto a look-alike, or that a vertex has no partner. The evidence around the row can, and
// so can the other matches that the search found.
#pragma once

#include <array>
#include <vector>

#include "judge/posterior.hpp"
#include "judge/rivals.hpp"
#include "judge/verdict.hpp"

namespace corrmatch::judge {

/// For graphs like the model, whose likelihood is known.
std::vector<float> trust_in_model(const Finding& finding, const Posterior& posterior);

/// What is known of a row of a network. trust.cpp says what each is.
inline constexpr std::size_t feature_count = 22;
using Features = std::array<float, feature_count>;

/// What the search found beside the match.
struct Opinions {
  const std::vector<Matching>& leaders;
  const Contender& nearby;
  const Contender* distant;  ///< The best that is no rival, if there is one.
  const Contender* rival;
  double patchiness;
};

std::vector<Features> describe_rows(const Overlay& overlay, const Finding& finding,
                                    const Peers& peers, const Posterior& posterior,
                                    const Opinions& opinions);

/// A regression that `bench/fit_trust.py` fits. It takes for granted that the match, and not its
/// rival, is the true one.
float trust_in_network(const Features& features);

}  // namespace corrmatch::judge
