// What kind of graphs these are, from their skeletons. Every choice that depends on it asks here.
#pragma once

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Of one graph.
struct Shape {
  double mean_degree = 0;
  double density = 0;
  double squared_degrees = 0;  ///< Their sum.
  Vertex greatest_degree = 0;
  /// The variance of the degrees, as a multiple of a random graph's.
  double dispersion = 0;
  /// It is clustered without triangles, as two-mode networks and lattices are.
  bool clusters_by_squares = false;
};

/// A vertex with more neighbours is a hub.
double hub_degree(const Shape& shape);

struct Profile {
  Shape a;
  Shape b;
  /// Neither graph has more spread of degrees, triangles or squares than an Erdős–Rényi graph of
  /// its density might. Regular graphs pass.
  bool random = false;
  /// And their sizes are about equal, so they could be two draws of the correlated random model.
  bool like_model = false;
  /// Both have edges, and no degree is far above the mean.
  bool without_hubs = false;

  double mean_degree() const { return (a.mean_degree + b.mean_degree) / 2; }
};

/// `a` is no larger than `b`. Clusters are sampled, so the time is linear in the vertices.
Profile make_profile(const Adjacency& a, const Adjacency& b);

/// What two views with a given edge correlation do to an edge.
struct Noise {
  Noise(const Profile& profile, double rho);

  /// The chance that an edge of A, or of B, at a matched vertex is not common.
  float miss_a;
  float miss_b;
  /// A common edge multiplies the likelihood by 1 + `common_edge`.
  float common_edge;
  /// The logarithm of that factor.
  float nats_per_edge;
};

}  // namespace corrmatch
