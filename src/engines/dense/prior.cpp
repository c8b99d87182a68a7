#include "engines/dense/prior.hpp"

#include <algorithm>
#include <cmath>

#include "engines/dense/cycles.hpp"
#include "graph/rows.hpp"
#include "numeric/product.hpp"

namespace corrmatch::dense {
namespace {

using numeric::Matrix;

/// Far below any evidence, and small enough that sums with it stay exact to a hundredth.
constexpr float impossible = -1e5F;

/// One row: each vertex's degree, standardised as in the model.
Matrix standard_degrees(const Adjacency& graph) {
  // Kept off 0 and 1, so that empty and complete graphs need no case of their own.
  const auto q = static_cast<float>(std::clamp(density(graph), 1e-6, 1 - 1e-6));
  const auto n = static_cast<float>(graph.size());
  Matrix degrees(1, graph.size());
  for (Vertex u = 0; u < graph.size(); ++u) {
    degrees(0, u) =
        (static_cast<float>(graph.degree(u)) - q * (n - 1)) / std::sqrt(n * q * (1 - q));
  }
  return degrees;
}

/// A row for each seed: its edges, less the part that the degrees have already counted.
Matrix seed_edges(const Adjacency& graph, std::span<const Pair> seeds, Vertex Pair::*side) {
  Matrix edges(static_cast<int>(seeds.size()), graph.size());
  for (int k = 0; k < edges.rows(); ++k) {
    for (Vertex u = 0; u < graph.size(); ++u) {
      edges(k, u) = -static_cast<float>(graph.degree(u)) / static_cast<float>(graph.size());
    }
    for (const Vertex u : graph.neighbours(seeds[k].*side)) edges(k, u) += 1;
  }
  return edges;
}

void add_products(const Matrix& of_a, const Matrix& of_b, float weight, Matrix& prior) {
  numeric::multiply(of_a, of_b, prior, {.scale = weight, .keep = 1, .transpose_left = true});
}

}  // namespace

void set_prior(const Problem& problem, float rho, Matrix& prior) {
  prior.fill(0);
  add_products(standard_degrees(problem.a.skeleton), standard_degrees(problem.b.skeleton),
               rho / (1 - rho * rho), prior);
  const Prior::Weights weights{Noise(problem.profile, rho).nats_per_edge};
  for (Vertex u = 0; u < prior.rows(); ++u)
    problem.prior.add_log_odds(u, weights, prior.entries(u));
  add_seeds(problem, problem.seeds, rho, prior);
}

void add_cycles(const Problem& problem, float rho, Matrix& prior) {
  Matrix of_a = count_cycles(problem.a.skeleton);
  for (int k = 0; k < of_a.rows(); ++k) {
    const float correlation = std::pow(rho, static_cast<float>(shortest_cycle + k));
    for (Vertex u = 0; u < of_a.columns(); ++u)
      of_a(k, u) *= correlation / (1 - correlation * correlation);
  }
  add_products(of_a, count_cycles(problem.b.skeleton), 1, prior);
}

void add_seeds(const Problem& problem, std::span<const Pair> seeds, float rho, Matrix& prior) {
  if (seeds.empty()) return;
  add_products(seed_edges(problem.a.skeleton, seeds, &Pair::a),
               seed_edges(problem.b.skeleton, seeds, &Pair::b),
               Noise(problem.profile, rho).nats_per_edge, prior);
  for (const auto [u, v] : seeds) {
    std::fill_n(prior.row(u), prior.columns(), impossible);
    for (int i = 0; i < prior.rows(); ++i) prior(i, v) = impossible;
    prior(u, v) = 0;
  }
}

}  // namespace corrmatch::dense
