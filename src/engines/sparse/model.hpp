// What belief propagation assumes about a problem, and the indices that it needs. All of it is
// linear in the edges and never changes.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/sparse/affinity.hpp"
#include "engines/sparse/panel.hpp"
#include "model/problem.hpp"

namespace corrmatch::sparse {

struct Model : Noise {
  /// `rho` is the assumed edge correlation. The problem outlives the model.
  Model(const Problem& given, double rho, int longest_cycle);

  const Problem& problem;
  const Adjacency& a;
  const Adjacency& b;

  /// Undoes the two chances of a miss, for an edge that is taken out of both graphs.
  float cavity_gain() const { return 1 / (miss_a * miss_b); }

  Affinity vertices;
  Affinity arcs;
  /// The logarithms of u's ratios in `vertices`, by class of B.
  const float* log_degree_ratios(Vertex u) const {
    return &log_ratios[vertices.class_a[u] * std::int64_t{vertices.classes_b}];
  }
  std::vector<float> log_ratios;

  std::vector<std::int32_t> edge_a;     ///< For each arc of A, the number of its edge.
  std::vector<std::int32_t> reverse_b;  ///< For each arc of B, the opposite one.
  Panel everyone;                       ///< All vertices of B.
  /// A's vertices, in batches that have no edge inside.
  std::vector<std::vector<Vertex>> batches;
};

}  // namespace corrmatch::sparse
