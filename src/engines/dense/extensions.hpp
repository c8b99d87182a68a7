// How a run tells every rank which pairs to guess next.
#pragma once

#include <span>
#include <vector>

#include "engines/frontier.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::dense {

/// The `count` greatest beliefs outside the rows of `seeds`, as a candidate's note: the position
/// and the belief of each, likeliest first.
std::vector<double> likeliest_pairs(const numeric::Matrix& beliefs, std::span<const Pair> seeds,
                                    std::size_t count);

/// The pairs of that note, for a sequence of this length. Each belief is weighed by the chance that
/// a true sequence with one pair more succeeds.
Frontier::Ranking extensions(const Problem& problem, std::span<const double> note,
                             std::size_t length);

}  // namespace corrmatch::dense
