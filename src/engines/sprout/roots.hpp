// Guesses of one true pair. The partner of a rare vertex is rare too, so a true pair ranks high
// among the pairs of the rarest vertices, ordered by their shallow ratios.
#pragma once

#include <cstddef>
#include <vector>

#include "engines/sprout/leaf_ratios.hpp"

namespace corrmatch::sprout {

class Roots {
 public:
  /// The model outlives it.
  Roots(const TreeModel& model, LeafRatios ratios);

  /// Lists more pairs, until there are `count` or all pairs of the rarest vertices are listed.
  void extend(std::size_t count);

  /// No pair recurs.
  const std::vector<Pair>& pairs() const { return pairs_; }

 private:
  LeafRatios ratios_;
  Summaries rare_a_;  ///< Rarest first.
  Summaries rare_b_;
  std::vector<Pair> pairs_;
};

}  // namespace corrmatch::sprout
