// Likelihood ratios of pairs from summaries of their vertices. A shallow model summarises a vertex
// by its degree and its children's degrees, and a deep one by its tree features.
#pragma once

#include <span>
#include <vector>

#include "engines/sprout/bethe.hpp"
#include "engines/sprout/tree_model.hpp"

namespace corrmatch::sprout {

/// Of some vertices of one graph.
struct Summaries {
  std::vector<Vertex> vertices;
  std::vector<int> children;
  std::vector<int> grades;  ///< Of how unusual each is.
  std::vector<float>
      moments;  ///< A row for each, nearly standard normal, times the root of its weight.
  std::vector<float> offsets;  ///< What each adds to the log ratio of any pair.

  int size() const { return static_cast<int>(vertices.size()); }
  void clear();
};

/// Holds working memory, so each thread needs its own. The model outlives it.
class LeafRatios {
 public:
  /// Copies are cheaper than new ones.
  explicit LeafRatios(const TreeModel& model);

  /// Adds a vertex of a side of the model. `parent` is not among its children, and is `no_vertex`
  /// for a root. Returns how unusual the vertex is, beyond its number of children.
  float summarise(const TreeModel::Side& side, Vertex vertex, Vertex parent, Summaries& out) const;

  /// Writes `scale` times the ratio of each pair, but no more than `limit`. The block has the
  /// vertices of `in_a` from `first` on, and the first ones of `in_b`.
  void fill(const Summaries& in_a, int first, const Summaries& in_b, float scale, float limit,
            const Block& out);

 private:
  void calibrate();

  const TreeModel* model_;
  // The log ratio of moments f and g is constant + Σ root² · f · g − square · (f² + g²).
  std::vector<float> roots_;
  std::vector<float> squares_;
  float constant_ = 0;
  std::vector<float> corrections_;  ///< Factors, by the grade in A and in B.
  std::vector<float> products_;
  std::vector<float> offsets_;
};

}  // namespace corrmatch::sprout
