#include "engines/sprout/tree_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numeric/balance.hpp"

namespace corrmatch::sprout {
namespace {

constexpr double max_kept = 0.95;     // No child is certain to be common.
constexpr double least_mean = 0.1;    // Keeps the model defined on a graph of lone edges.
constexpr double max_log_ratio = 40;  // Ratios of rare degrees must fit in single precision.

Vertex max_degree(const Adjacency& graph) {
  Vertex greatest = 0;
  for (Vertex u = 0; u < graph.size(); ++u) greatest = std::max(greatest, graph.degree(u));
  return greatest;
}

/// Stieltjes's recurrence for the polynomials that are orthonormal under `shares`.
std::vector<Moments> orthonormal_moments(const std::vector<double>& shares) {
  const std::size_t size = shares.size();
  std::vector<Moments> moments(size);
  std::vector<double> previous(size, 0);
  std::vector<double> current(size, 1);
  double norm = 0;
  for (int order = 0; order < moment_count; ++order) {
    double centre = 0;
    for (std::size_t k = 0; k < size; ++k) centre += shares[k] * k * current[k] * current[k];
    double squares = 0;
    for (std::size_t k = 0; k < size; ++k) {
      previous[k] = (k - centre) * current[k] - norm * previous[k];
      squares += shares[k] * previous[k] * previous[k];
    }
    if (squares < 1e-9) break;  // There are no more distinct degrees.
    norm = std::sqrt(squares);
    current.swap(previous);
    for (std::size_t k = 0; k < size; ++k)
      moments[k][order] = static_cast<float>(current[k] /= norm);
  }
  return moments;
}

TreeModel::Side describe(const Adjacency& graph) {
  TreeModel::Side side{graph, 0, 0, std::vector<double>(max_degree(graph) + 1), {}};
  for (Vertex u = 0; u < graph.size(); ++u) {
    if (graph.degree(u) > 0) side.shares[graph.degree(u) - 1] += graph.degree(u);
  }
  for (std::size_t k = 0; k < side.shares.size(); ++k) {
    side.shares[k] /= static_cast<double>(graph.arcs());
    side.mean += side.shares[k] * k;
  }
  side.mean = std::max(side.mean, least_mean);
  side.moments = orthonormal_moments(side.shares);
  return side;
}

double log_add(double x, double y) {
  return std::max(x, y) + std::log1p(std::exp(-std::abs(x - y)));
}

}  // namespace

TreeModel::TreeModel(const Adjacency& a, const Adjacency& b, double rho,
                     const FeaturePair& features)
    : a_(describe(a)),
      b_(describe(b)),
      common_(std::min(rho * std::sqrt(a_.mean * b_.mean), max_kept * std::min(a_.mean, b_.mean))) {
  a_.features = features.a;
  b_.features = features.b;
  a_.kept = common_ / a_.mean;
  b_.kept = common_ / b_.mean;
  rho_ = std::sqrt(a_.kept * b_.kept);
  log_lost_a_ = std::log1p(-a_.kept);
  log_lost_b_ = std::log1p(-b_.kept);
  pair_weight_ = static_cast<float>(common_ / ((a_.mean - common_) * (b_.mean - common_)));
  tabulate_count_ratios();
}

/// The ratios of the bivariate Poisson law, by its recurrence. They are then scaled to average 1
/// over the degrees that the graphs really have, as a likelihood ratio must.
void TreeModel::tabulate_count_ratios() {
  const std::size_t rows = a_.shares.size();
  const std::size_t columns = b_.shares.size();
  count_ratios_.resize(rows * columns);
  std::vector<double> logs(columns);
  for (std::size_t e = 0; e < columns; ++e) logs[e] = log_base(0, static_cast<int>(e));
  for (std::size_t d = 0; d < rows; ++d) {
    for (std::size_t e = 0; e < columns; ++e) {
      count_ratios_[d * columns + e] =
          static_cast<float>(std::exp(std::clamp(logs[e], -max_log_ratio, max_log_ratio)));
    }
    for (std::size_t e = columns - 1; e > 0; --e) {
      logs[e] = log_add(logs[e] + log_lost_a_, logs[e - 1] + std::log(e * a_.kept / b_.mean));
    }
    logs[0] += log_lost_a_;
  }
  numeric::balance(count_ratios_, a_.shares, b_.shares);
}

}  // namespace corrmatch::sprout
