// From root pairs to a large match: sprouting, and then votes.
#pragma once

#include <optional>
#include <span>

#include "engines/sprout/roots.hpp"
#include "engines/sprout/sprout.hpp"
#include "model/problem.hpp"

namespace corrmatch::sprout {

/// Its matchings are partial, and empty when nothing grew. The problem outlives it. In a
/// team, the first member sprouts and all share the votes.
class Growth {
 public:
  /// Neither graph has hubs.
  Growth(const Problem& problem, double rho, const FeaturePair& features = {});
  Growth(const Growth&) = delete;
  Growth& operator=(const Growth&) = delete;

  /// The bytes that a sprout may take.
  static double sprout_bytes(const Problem& problem);

  /// The first `count` guesses, or all that there are.
  std::span<const Pair> guesses(std::size_t count);

  /// Grows from guessed pairs. From a false first one it ends within milliseconds, and touches
  /// nothing whose size is the graphs'.
  Matching from_guess(std::span<const Pair> roots);

  /// Grows from the first of these guesses from which anything grows.
  Matching from_any(std::span<const Pair> guesses);

  /// Grows from pairs of which many are true, likeliest first.
  Matching from_leads(std::span<const Pair> leads);

 private:
  std::vector<Pair> sprout_to(std::size_t wanted, double least_log_ratio);
  double plant_guess(std::span<const Pair> roots);
  std::size_t first_try() const;
  Matching cultivate(double least_log_ratio);
  bool is_mostly_right(const Matching& matching) const;

  const Problem& problem_;
  TreeModel model_;
  Sprout sprout_;
  std::optional<Roots> roots_;
};

}  // namespace corrmatch::sprout
