// The route for graphs without hubs: sprout a small match from a root pair, then spread it by
// votes.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engines/grow/roots.hpp"
#include "engines/grow/sprout.hpp"
#include "graph/problem.hpp"

namespace corrmatch::grow {

/// Its matchings are partial, and empty when nothing grew. The problem outlives it.
class TreeRoute {
 public:
  /// Both graphs suit the tree model.
  TreeRoute(const Problem& problem, double rho);
  TreeRoute(const TreeRoute&) = delete;
  TreeRoute& operator=(const TreeRoute&) = delete;

  /// The bytes that a sprout may take.
  static double sprout_bytes(const Problem& problem);

  /// The first `count` guesses, or all that there are.
  std::span<const Pair> guesses(std::size_t count, const std::function<void()>& poll);

  /// Grows from one pair. From a false one it ends within milliseconds, and touches nothing whose
  /// size is the graphs'.
  Matching from_guess(Pair root, const std::function<void()>& poll);

  /// Grows from pairs of which many are true, likeliest first.
  Matching from_hints(std::span<const Pair> hints, const std::function<void()>& poll);

 private:
  std::vector<Pair> sprout_to(std::size_t wanted, double least_log_ratio,
                              const std::function<void()>& poll);
  Matching cultivate(double least_log_ratio, const std::function<void()>& poll);
  bool is_mostly_right(const Matching& matching) const;

  const Problem& problem_;
  TreeModel model_;
  Sprout sprout_;
  std::optional<Roots> roots_;
};

}  // namespace corrmatch::grow
