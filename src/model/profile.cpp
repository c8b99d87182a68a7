#include "model/profile.hpp"

#include <cmath>

#include "graph/random.hpp"
#include "graph/rows.hpp"
#include "model/closure.hpp"

namespace corrmatch {
namespace {

/// Graphs whose sizes differ by more than this factor are not two draws of the model.
constexpr double most_size_ratio = 1.1;
/// Standard deviations that a statistic may exceed its mean by. The model passes nearly always.
constexpr double deviations = 4;
/// The excess that is allowed at any size, since the engines for the model bear it well.
constexpr double slack = 1.2;
/// In small graphs those deviations would let real hubs pass, so the mean dispersion has a bound.
constexpr double most_dispersion = 1.4;
constexpr int sampled_wedges = 4000;
constexpr Vertex sampled_edges = 128;

bool triangles_are_few(const Adjacency& graph, const Shape& shape) {
  Random random(0, 0);
  double wedges = 0;
  double closed = 0;
  for (int sample = 0; sample < sampled_wedges; ++sample) {
    const auto around = graph.neighbours(graph.targets[random.below(graph.arcs())]);
    const Vertex x = around[random.below(around.size())];
    const Vertex y = around[random.below(around.size())];
    wedges += x != y ? 1 : 0;
    closed += graph.find(x, y) >= 0 ? 1 : 0;
  }
  // A small graph has few triangles, and the sample meets each many times.
  const double repeats = 1 + 6 * wedges / (static_cast<double>(graph.arcs()) * shape.mean_degree);
  const double expected = wedges * shape.density;
  return closed <= slack * expected + deviations * std::sqrt(repeats * (expected + repeats));
}

bool clusters_by_squares(const Adjacency& graph) {
  // Triangles bring squares along, so squares must be this many times as common to be the cause.
  constexpr double squares_per_triangle = 10;
  // What chance may add to the sum over the sampled edges: once, and for each edge.
  constexpr double chance_in_all = 2;
  constexpr double chance_each = 0.02;

  Closure closure(graph);
  double excess = -chance_in_all;
  for (Vertex u = 0; u < graph.size(); u += graph.size() / sampled_edges + 1) {
    if (graph.degree(u) == 0) continue;
    const Vertex x = graph.neighbours(u)[u % graph.degree(u)];
    closure.turn_to(u);
    excess += closure.by_square(x) - closure.by_degree(x) -
              squares_per_triangle * closure.by_triangle(x) - chance_each;
  }
  return excess > 0;
}

Shape shape_of(const Adjacency& graph) {
  Shape shape{.mean_degree = mean_degree(graph), .density = density(graph)};
  double spread = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    const double degree = graph.degree(u);
    shape.greatest_degree = std::max(shape.greatest_degree, graph.degree(u));
    shape.squared_degrees += degree * degree;
    spread += (degree - shape.mean_degree) * (degree - shape.mean_degree);
  }
  if (spread > 0) shape.dispersion = spread / (graph.arcs() * (1 - shape.density));
  shape.clusters_by_squares = clusters_by_squares(graph);
  return shape;
}

bool looks_random(const Adjacency& graph, const Shape& shape) {
  if (graph.arcs() == 0 || shape.density >= 1 || shape.clusters_by_squares) return false;
  const double error = std::sqrt((2 + 1 / shape.mean_degree) / graph.size());
  return shape.dispersion <= slack + deviations * error && triangles_are_few(graph, shape);
}

bool is_without_hubs(const Shape& shape) {
  return shape.mean_degree > 0 && shape.greatest_degree <= hub_degree(shape);
}

}  // namespace

// A Poisson degree exceeds this bound less than once in 10¹⁵.
double hub_degree(const Shape& shape) {
  return shape.mean_degree + 8 * std::sqrt(shape.mean_degree) + 12;
}

Profile make_profile(const Adjacency& a, const Adjacency& b) {
  Profile profile{shape_of(a), shape_of(b)};
  profile.random = profile.a.dispersion + profile.b.dispersion < 2 * most_dispersion &&
                   looks_random(a, profile.a) && looks_random(b, profile.b);
  profile.like_model = profile.random && b.size() <= most_size_ratio * a.size();
  profile.without_hubs = is_without_hubs(profile.a) && is_without_hubs(profile.b);
  return profile;
}

// The constants follow from the 2 × 2 table of a pair of vertices having an edge in A and in B.
Noise::Noise(const Profile& profile, double rho) {
  // However much sparser one graph is, some of its edges are assumed to be noise.
  constexpr double most_kept = 0.9;
  // A graph without edges, or with all of them, gets finite constants.
  constexpr double least = 1e-9;
  constexpr double most_density = 0.99;

  const double degree_a = std::max(profile.a.mean_degree, least);
  const double degree_b = std::max(profile.b.mean_degree, least);
  const double shared =
      std::min(rho * std::sqrt(degree_a * degree_b), most_kept * std::min(degree_a, degree_b));
  const double q = std::clamp(profile.b.density, least, most_density);
  miss_a = static_cast<float>(1 - shared / degree_a);
  miss_b = static_cast<float>(1 - shared / degree_b);
  common_edge = static_cast<float>(shared / degree_a / (q * (1 - q) * miss_a * miss_b));
  nats_per_edge = std::log1p(common_edge);
}

}  // namespace corrmatch
