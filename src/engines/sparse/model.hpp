// What belief propagation assumes about a problem, and the indices that it needs. All of it is
// linear in the edges and never changes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "engines/sparse/affinity.hpp"
#include "engines/sparse/panel.hpp"
#include "graph/problem.hpp"

namespace corrmatch::sparse {

struct Model {
  /// `rho` is the assumed edge correlation. The problem outlives the model.
  Model(const Problem& given, double rho, int longest_cycle);

  const Problem& problem;
  const Adjacency& a;
  const Adjacency& b;

  /// A common edge multiplies the likelihood by 1 + `common_edge`.
  float common_edge = 0;
  /// The chance that an edge of A, or of B, at a matched vertex is not common.
  float miss_a = 0;
  float miss_b = 0;
  /// Undoes those two chances, for an edge that is taken out of both graphs.
  float cavity_gain() const { return 1 / (miss_a * miss_b); }

  /// Calls `use(v, log odds)` for what the similarity says of u's partners, and the soft start.
  template <class Use>
  void for_each_prior(Vertex u, bool with_start, const Use& use) const {
    const auto each = [&](const Adjacency& scores, const auto& log_odds) {
      if (scores.arcs() == 0) return;
      for (auto i = scores.offsets[u]; i < scores.offsets[u + 1]; ++i) {
        use(scores.targets[i], log_odds(scores.weight(i)));
      }
    };
    // The objective counts a similarity of 1 as one common edge.
    each(problem.similarity, [&](float score) {
      return std::clamp(score, -most_similarity, most_similarity) * std::log1p(common_edge);
    });
    if (!with_start) return;
    each(problem.start, [&](float p) { return std::log1p(std::clamp(p, 0.0F, 1.0F) * b.size()); });
  }
  /// Keeps fields finite.
  static constexpr float most_similarity = 1e6F;

  Affinity vertices;
  Affinity arcs;
  /// The logarithms of u's ratios in `vertices`, by class of B.
  const float* log_degree_ratios(Vertex u) const {
    return &log_ratios[vertices.class_a[u] * vertices.classes_b];
  }
  std::vector<float> log_ratios;

  std::vector<std::int32_t> edge_a;     ///< For each arc of A, the number of its edge.
  std::vector<std::int32_t> reverse_b;  ///< For each arc of B, the opposite one.
  Panel everyone;                       ///< All vertices of B.
  /// A's vertices, in batches that have no edge inside.
  std::vector<std::vector<Vertex>> batches;
};

/// All vertices of a graph, by falling degree.
std::vector<Vertex> by_degree(const Adjacency& graph);

}  // namespace corrmatch::sparse
