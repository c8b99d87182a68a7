// Paired features of the vertices: one for each small rooted tree. In two correlated random graphs,
// the features of a true pair for a tree of s vertices have about the correlation rho^s, and all
// others are uncorrelated. No feature depends on rho, or on the other graph.
//
// The feature of a tree sums, over a vertex's neighbours, a product of Hermite polynomials of the
// features of the tree's branches. The tree of one vertex gives the degree.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch {

class TreeFeatures {
 public:
  /// For the trees of up to `largest` vertices. A team shares the work.
  TreeFeatures(const Adjacency& graph, int largest);

  int count() const { return static_cast<int>(sizes_.size()); }
  /// The number of vertices of each tree, which does not fall.
  const std::vector<int>& sizes() const { return sizes_; }

  /// Writes the first features of `vertex`, as they would be without its neighbour `parent`, which
  /// may be `no_vertex`. Given the degree they are about standard normal, or 0 if the graph has no
  /// variety for them.
  void describe(Vertex vertex, Vertex parent, std::span<float> features) const;

 private:
  class Builder;

  Adjacency graph_;
  std::vector<int> sizes_;
  float mean_degree_;
  std::vector<std::int8_t> values_;  ///< By vertex and tree.
  std::vector<std::int8_t> parts_;   ///< What a vertex adds to each neighbour's, times √degree.
};

struct FeaturePair {
  std::shared_ptr<const TreeFeatures> a;
  std::shared_ptr<const TreeFeatures> b;
};

/// Of the skeletons, for the 200 trees of up to 8 vertices.
FeaturePair pair_features(const Problem& problem);

/// What that costs, on one core.
double feature_bytes(const Problem& problem);
double feature_seconds(const Problem& problem);

}  // namespace corrmatch
