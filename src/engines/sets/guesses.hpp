// The sequences of Algorithm 2, likeliest first.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "graph/problem.hpp"

namespace corrmatch::sets {

/// A's sequence is its vertices of highest degree. Each ranks the vertices of B by how much they
/// resemble it, and sequences come in the order of the product of their places in those lists.
/// Every sequence of B comes exactly once, and none has a vertex of `Problem::seeds`.
class Guesses {
 public:
  Guesses(const Problem& problem, int length);

  /// The next sequence, or nothing after the last.
  std::optional<std::vector<Pair>> next();

 private:
  /// A sequence, as the positions that do not take their first choice.
  struct Code {
    std::int64_t product = 1;
    std::vector<std::pair<int, int>> skips;  ///< A position, and the free partners that it passes.
    bool operator>(const Code& other) const {
      return product != other.product ? product > other.product : skips > other.skips;
    }
  };

  void enqueue(std::vector<std::pair<int, int>> skips);
  std::vector<Pair> decode(const Code& code) const;

  Vertex size_b_;
  std::vector<Vertex> sequence_;               ///< Of A.
  std::vector<std::vector<Vertex>> partners_;  ///< For each of them, likeliest first.
  std::priority_queue<Code, std::vector<Code>, std::greater<>> queue_;
};

}  // namespace corrmatch::sets
