// How alike the surroundings of two vertices are, by a few counts that a graph with geometry keeps
// under noise: the degree, the triangles, the neighbours' degrees and the sizes of two balls.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch::mesh {

/// Whether A is a piece of a network with hubs. Counts then say little, and a race would be blind.
inline bool is_piece(const Problem& problem) {
  return !problem.profile.without_hubs && problem.b.size() >= 2 * problem.a.size();
}

class Likeness {
 public:
  static constexpr std::size_t counts = 5;
  using Sketch = std::array<float, counts>;

  explicit Likeness(const Problem& problem);

  /// The log likelihood ratio of the pair.
  float operator()(Vertex u, Vertex v) const {
    float sum = constant;
    for (std::size_t k = 0; k < counts; ++k) {
      const float x = a_[u][k];
      const float y = b_[v][k];
      sum += cross * (x * y - correlation / 2 * (x * x + y * y));
    }
    return sum;
  }

  /// The likeliest `count` pairs of the most telling vertices of A, likeliest first.
  std::vector<ScoredPair> likeliest(std::size_t count) const;

 private:
  static constexpr float correlation = 0.7F;
  static constexpr float cross = correlation / (1 - correlation * correlation);
  static constexpr float constant = 0.3367F * counts;  // −log(1 − correlation²) / 2 for each.

  std::vector<Sketch> a_;  ///< Uncorrelated, and of variance 1 in B.
  std::vector<Sketch> b_;
  std::vector<Vertex> telling_;  ///< A's vertices, the best first.
};

}  // namespace corrmatch::mesh
