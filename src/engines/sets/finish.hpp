// Section 2.4: from the degrees of the rounds to a whole matching.
#pragma once

#include <span>

#include "engines/sets/parameters.hpp"
#include "engines/sets/round.hpp"

namespace corrmatch::sets {

/// (2.26) and its pairing, for the vertices that are not seeds. The seeds are kept.
/// `scores` is room for a number for each pair, which one call leaves to the next.
Matching finish(const Parameters& parameters, std::span<const Round> rounds,
                std::span<const Pair> seeds, Matrix& scores);

/// The rule below (2.26): each row in turn takes the first free column that reaches `level`, and
/// the rows that fail take the columns left over, in order.
std::vector<int> first_fit(const Matrix& scores, double level);

}  // namespace corrmatch::sets
