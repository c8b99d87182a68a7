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

/// The mean of each column.
std::vector<float> column_means(const Adjacency& graph) {
  std::vector<float> means(graph.size());
  for (std::size_t arc = 0; arc < graph.targets.size(); ++arc)
    means[graph.targets[arc]] += graph.weight(arc);
  for (float& mean : means) mean /= static_cast<float>(graph.size());
  return means;
}

/// One row: each vertex's degree, standardised as in the model. Weights have mean 0 and variance 1.
Matrix standard_degrees(const Adjacency& graph) {
  // Kept off 0 and 1, so that empty and complete graphs need no case of their own.
  const auto q = static_cast<float>(std::clamp(density(graph), 1e-6, 1 - 1e-6));
  const float mean = graph.weights.empty() ? q : 0;
  const auto n = static_cast<float>(graph.size());
  const std::vector<float> means = column_means(graph);
  Matrix degrees(1, graph.size());
  for (Vertex u = 0; u < graph.size(); ++u)
    degrees(0, u) = (n * means[u] - mean * (n - 1)) / std::sqrt(n * q * (1 - mean));
  return degrees;
}

/// A row for each seed: its edges, less the part that the degrees have already counted.
Matrix seed_edges(const Adjacency& graph, std::span<const Pair> seeds, Vertex Pair::*side) {
  const std::vector<float> means = column_means(graph);
  Matrix edges(static_cast<int>(seeds.size()), graph.size());
  for (int k = 0; k < edges.rows(); ++k) {
    std::ranges::transform(means, edges.row(k), std::negate());
    for_each_arc(graph, seeds[k].*side, [&](Vertex u, float weight) { edges(k, u) += weight; });
  }
  return edges;
}

/// What the product of two entries at a true pair of pairs is worth, in nats.
float nats_per_product(const Channel& channel, float rho) {
  if (channel.weighted()) return rho / (1 - rho * rho);
  const auto shape = [](const Adjacency& graph) {
    return Shape{.mean_degree = mean_degree(graph), .density = density(graph)};
  };
  return Noise({shape(channel.a), shape(channel.b)}, rho).nats_per_edge;
}

void add_products(const Matrix& of_a, const Matrix& of_b, float weight, Matrix& prior) {
  numeric::multiply(of_a, of_b, prior, {.scale = weight, .keep = 1, .transpose_left = true});
}

}  // namespace

void set_prior(const Problem& problem, std::span<const Channel> channels, float rho,
               Matrix& prior) {
  prior.fill(0);
  for (const Channel& channel : channels)
    add_products(standard_degrees(channel.a), standard_degrees(channel.b), rho / (1 - rho * rho),
                 prior);
  const Prior::Weights weights{Noise(problem.profile, rho).nats_per_edge};
  for (Vertex u = 0; u < prior.rows(); ++u)
    problem.prior.add_log_odds(u, weights, prior.entries(u));
  add_seeds(channels, problem.seeds, rho, prior);
}

void add_cycles(std::span<const Channel> channels, float rho, Matrix& prior) {
  for (const Channel& channel : channels) {
    if (&channels[channel.reverse] != &channel) continue;
    Matrix of_a = count_cycles(channel.a);
    for (int k = 0; k < of_a.rows(); ++k) {
      const float correlation = std::pow(rho, static_cast<float>(shortest_cycle + k));
      for (Vertex u = 0; u < of_a.columns(); ++u)
        of_a(k, u) *= correlation / (1 - correlation * correlation);
    }
    add_products(of_a, count_cycles(channel.b), 1, prior);
  }
}

void add_seeds(std::span<const Channel> channels, std::span<const Pair> seeds, float rho,
               Matrix& prior) {
  if (seeds.empty()) return;
  for (const Channel& channel : channels)
    add_products(seed_edges(channel.a, seeds, &Pair::a), seed_edges(channel.b, seeds, &Pair::b),
                 nats_per_product(channel, rho), prior);
  for (const auto [u, v] : seeds) {
    std::fill_n(prior.row(u), prior.columns(), impossible);
    for (int i = 0; i < prior.rows(); ++i) prior(i, v) = impossible;
    prior(u, v) = 0;
  }
}

}  // namespace corrmatch::dense
