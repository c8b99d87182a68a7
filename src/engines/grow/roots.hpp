// Guesses of one true pair. The partner of a rare vertex is rare too, so a true pair ranks high
// among the pairs of the rarest vertices, ordered by their shallow ratios.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "engines/grow/shallow_ratios.hpp"

namespace corrmatch::grow {

class Roots {
 public:
  /// The model outlives it.
  explicit Roots(const TreeModel& model);

  /// Lists more pairs, until there are `count` or all pairs of the rarest vertices are listed.
  void extend(std::size_t count, const std::function<void()>& poll);

  /// No pair recurs.
  const std::vector<Pair>& pairs() const { return pairs_; }

 private:
  ShallowRatios ratios_;
  std::vector<Summary> rare_a_;  ///< Rarest first.
  std::vector<Summary> rare_b_;
  std::vector<Pair> pairs_;
};

}  // namespace corrmatch::grow
