#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// The chances that an edge arose from the degrees, as in the configuration model, or by closing a
/// triangle or a square. `turn_to(u)` comes before any question about an edge (u, x).
class Closure {
 public:
  explicit Closure(const Adjacency& graph)
      : graph_(graph),
        marks_(graph.size(), no_vertex),
        thinning_(graph.arcs() > 2'000'000 ? 4 : 1) {}

  void turn_to(Vertex u) {
    u_ = u;
    for (const Vertex x : graph_.neighbours(u)) marks_[x] = u;
  }
  float by_degree(Vertex x) const { return std::min(product(x) / graph_.arcs(), 1.0F); }
  float by_triangle(Vertex x) const { return common_neighbours(x) / std::sqrt(product(x)); }
  float by_square(Vertex x) const {
    const auto row = graph_.neighbours(x);
    float squares = 0;
    int tested = 0;
    for (std::size_t i = 0; i < row.size();
         i += thinning_ * (row.size() - 1) / sampled_corners + 1) {
      if (row[i] == u_) continue;
      squares += common_neighbours(row[i], x);
      ++tested;
    }
    return squares / std::max(tested, 1) / graph_.degree(u_);
  }

 private:
  /// Neighbours that are tested for a triangle with each edge. This keeps dense graphs linear.
  static constexpr Vertex sampled_neighbours = 32;
  /// And those that are tested as the far corner of a square.
  static constexpr Vertex sampled_corners = 8;

  float product(Vertex x) const { return static_cast<float>(graph_.degree(u_)) * graph_.degree(x); }

  /// Of u and x, other than `but`.
  float common_neighbours(Vertex x, Vertex but = no_vertex) const {
    const auto row = graph_.neighbours(x);
    const std::size_t stride = thinning_ * (row.size() - 1) / sampled_neighbours + 1;
    int tested = 0;
    int found = 0;
    for (std::size_t i = 0; i < row.size(); i += stride, ++tested)
      found += marks_[row[i]] == u_ && row[i] != but;
    return static_cast<float>(found * row.size()) / tested;
  }

  const Adjacency& graph_;
  std::vector<Vertex> marks_;
  std::size_t thinning_;  ///< Divides both samples, where the marks would not stay in cache.
  Vertex u_ = no_vertex;
};

}  // namespace corrmatch
