// What the engine learns of the two graphs from its own beliefs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch::guided {

class Statistics {
 public:
  explicit Statistics(const Problem& problem);

  /// From each vertex's likeliest partner, or `no_vertex`, and its belief in it.
  void learn(const Matching& likeliest, const std::vector<float>& beliefs);

  /// The log likelihood ratio of the degrees of two partners.
  float of_degrees(Vertex in_a, Vertex in_b) const {
    return degree_nats_[level(in_a)][level(in_b)];
  }

  float kept_a = 0.6F;  ///< The share of the edges among matched vertices of A that are common.
  float kept_b = 0.5F;
  double placed = 0;  ///< The sum of the beliefs.

 private:
  static constexpr std::size_t levels = 20;
  using Table = std::array<std::array<float, levels>, levels>;

  /// Each small degree has its own, and larger ones share them by ratio.
  static std::size_t level(Vertex degree);
  void set_degree_nats(const Table& counts);

  const Problem& problem_;
  std::array<float, levels> shares_b_{};
  Table guessed_{};  ///< For each level of A, the distribution of its partners' levels.
  Table degree_nats_{};
};

}  // namespace corrmatch::guided
