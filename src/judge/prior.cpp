#include "judge/prior.hpp"

#include <algorithm>
#include <cmath>

namespace corrmatch::judge {
namespace {

/// One scale needs no more rows than this.
constexpr Vertex sampled_rows = 128;
/// A typical best score may favour its pair by this many nats more than log n. A match that the
/// scores alone chose would otherwise drive the scale to infinity.
constexpr double most_surplus = 5;
/// The scales tried are the greatest and its multiples by powers of `step`.
constexpr int scales = 16;
constexpr double step = 0.8;

double best_score(const Adjacency& scores, Vertex u) {
  double best = 0;
  for (auto arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
    best = std::max<double>(best, scores.weight(arc));
  }
  return best;
}

double row_gain(const Problem& problem, Vertex u, Vertex v, double scale) {
  const Adjacency& scores = problem.similarity;
  if (v == no_vertex || scores.degree(u) == 0) return 0;
  const double best = best_score(scores, u);
  double total = (problem.b.size() - scores.degree(u)) * std::exp(-scale * best);
  for (auto arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
    total += std::exp(scale * (scores.weight(arc) - best));
  }
  total = std::max(total, 1e-300);
  return scale * (similarity(problem, u, v) - best) - std::log(total / problem.b.size());
}

/// How far the best score of a row lies above the row's mean.
double lead(const Problem& problem, Vertex u) {
  const Adjacency& scores = problem.similarity;
  double sum = 0;
  double best = scores.degree(u) < problem.b.size() ? 0 : scores.weight(scores.offsets[u]);
  for (auto arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
    sum += scores.weight(arc);
    best = std::max<double>(best, scores.weight(arc));
  }
  return best - sum / problem.b.size();
}

}  // namespace

float similarity(const Problem& problem, Vertex u, Vertex v) {
  const auto found = problem.similarity.arcs() == 0 ? -1 : problem.similarity.find(u, v);
  return found < 0 ? 0 : problem.similarity.weight(found);
}

Prior fit_prior(const Problem& problem, const Matching& matching) {
  if (problem.similarity.arcs() == 0) return {};
  std::vector<Vertex> scored;
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    if (problem.similarity.degree(u) > 0) scored.push_back(u);
  }
  std::vector<Vertex> sample;
  double leads = 0;
  for (std::size_t i = 0; i < scored.size(); i += scored.size() / sampled_rows + 1) {
    sample.push_back(scored[i]);
    leads += lead(problem, scored[i]);
  }
  if (leads <= 0) return {};

  Prior prior;
  double best = 0;
  double scale = (std::log(problem.b.size()) + most_surplus) * sample.size() / leads;
  for (int i = 0; i < scales; ++i, scale *= step) {
    double gain = 0;
    for (const Vertex u : sample) gain += row_gain(problem, u, matching[u], scale);
    if (gain > best) prior.scale = scale;
    best = std::max(best, gain);
  }
  if (prior.scale == 0) return {};
  prior.gains.resize(problem.a.size());
  for (const Vertex u : scored) prior.gains[u] = row_gain(problem, u, matching[u], prior.scale);
  return prior;
}

}  // namespace corrmatch::judge
