// The user's seeds as evidence, and the evidence about them.
#pragma once

#include <vector>

#include "judge/evidence.hpp"

namespace corrmatch::judge {

/// Whether the edges among the seeds alone agree beyond chance. No search chose those pairs, so
/// they pay for no choice.
bool seeds_agree(const Overlay& overlay);

/// The logarithm of the chance that the user would have named these seeds, were the rest of the
/// overlay's matching true, up to a constant.
double seeds_log_likelihood(const Overlay& overlay, const Weighing& whole);

/// For each seed, the probability that it is right. `confidence` is that of the other rows, whose
/// edges speak against a seed only as far as they can be believed themselves.
std::vector<float> seed_confidences(const Overlay& overlay, const Weighing& whole,
                                    const std::vector<float>& confidence);

}  // namespace corrmatch::judge
