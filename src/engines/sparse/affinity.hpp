// Likelihood ratios from what two vertices or two arcs look like, before any message is passed.
#pragma once

#include <cstdint>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch::sparse {

/// Items of A and of B in classes, and for each two classes how much likelier partners are to have
/// them than strangers are. The ratio's mean over the items of either graph is 1.
struct Affinity {
  std::vector<std::int32_t> class_a;
  std::vector<std::int32_t> class_b;
  int classes_a = 1;
  int classes_b = 1;
  std::vector<float> ratios;

  /// All items look alike.
  bool flat() const { return classes_a == 1 || classes_b == 1; }
  /// The ratios of an item of A, by class of B.
  const float* row(std::size_t item) const {
    return ratios.data() + class_a[item] * std::ptrdiff_t{classes_b};
  }
  float operator()(std::size_t a, std::size_t b) const { return row(a)[class_b[b]]; }
};

/// Of vertices, by their degrees.
Affinity degree_affinity(const Problem& problem, double rho);

/// Of the skeletons' arcs: by direction, layer and weight, and by the cycles through them of up to
/// `longest_cycle` edges, which is at most 5.
Affinity arc_affinity(const Problem& problem, double rho, int longest_cycle);

/// For each arc, the number of cycles of 3, 4 or 5 edges through it.
std::vector<float> cycle_counts(const Adjacency& graph, int length);

}  // namespace corrmatch::sparse
