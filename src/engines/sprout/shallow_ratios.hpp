// Likelihood ratios of trees of depth two: from two vertices' degrees and their children's degrees.
#pragma once

#include <span>
#include <vector>

#include "engines/sprout/bethe.hpp"
#include "engines/sprout/tree_model.hpp"

namespace corrmatch::sprout {

/// A vertex's tree of depth two, summarised.
struct Summary {
  Vertex vertex = no_vertex;
  int children = 0;
  Moments moments{};  ///< The sum over its children, made nearly standard normal.
};

/// `parent` is not among the children. A root has `no_vertex`.
Summary summarise(const TreeModel::Side& side, Vertex vertex, Vertex parent);

/// Holds working memory, so each thread needs its own. The model outlives it.
class ShallowRatios {
 public:
  explicit ShallowRatios(const TreeModel& model);

  /// Writes `scale` times the ratio of each pair, but no more than `limit`.
  void fill(std::span<const Summary> in_a, std::span<const Summary> in_b, float scale, float limit,
            const Block& out);

 private:
  float own_term(const Moments& moments) const;

  const TreeModel* model_;
  // The log ratio of moments f and g is constant + Σ cross · f · g − square · (f² + g²).
  Moments cross_{};
  Moments square_{};
  float constant_ = 0;
  std::vector<float> memory_;
};

}  // namespace corrmatch::sprout
