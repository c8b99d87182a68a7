#include "model/prior_fit.hpp"

#include <algorithm>
#include <cmath>

#include "graph/random.hpp"
#include "model/resemblance.hpp"

namespace corrmatch {
namespace {

/// One scale needs no more rows than this.
constexpr std::size_t sampled_rows = 128;
/// Partners that stand for all those which are not nominated.
constexpr Vertex sampled_partners = 16;
/// A typical best score may favour its pair by this many nats more than log n. A match that the
/// scores alone chose would otherwise drive the scale to infinity.
constexpr double most_surplus = 5;
/// The scales tried are the greatest and its multiples by powers of `step`.
constexpr int scales = 16;
constexpr double step = 0.8;

/// The distribution of one row's scores over B.
class Row {
 public:
  Row(const PairScores& evidence, Vertex size, Vertex u, Vertex partner) {
    std::vector<Vertex> listed;
    evidence.nominate(u, listed);
    std::ranges::sort(listed);
    for (const Vertex v : listed) scores_.emplace_back(evidence.score(u, v), 1.0 / size);
    std::vector<Vertex> others;
    for (auto v = static_cast<Vertex>(scramble(u) % size), seen = 0;
         seen < size && std::ssize(others) < sampled_partners; ++seen, v = (v + 1) % size) {
      if (!std::ranges::binary_search(listed, v)) others.push_back(v);
    }
    for (const Vertex v : others) {
      scores_.emplace_back(evidence.score(u, v), (1 - 1.0 * listed.size() / size) / others.size());
    }
    best_ = std::ranges::max(scores_).first;
    own_ = evidence.score(u, partner);
  }

  /// How far the best score lies above the mean.
  double lead() const {
    double sum = 0;
    for (const auto& [score, share] : scores_) sum += share * (best_ - score);
    return sum;
  }

  double gain(double scale) const {
    double mean = 0;
    for (const auto& [score, share] : scores_) mean += share * std::exp(scale * (score - best_));
    return scale * (std::min(own_, best_) - best_) - std::log(mean);
  }

 private:
  std::vector<std::pair<double, double>> scores_;  ///< With the share of B that each stands for.
  double best_;
  double own_;
};

PriorFit fit_scores(const Problem& problem, const PairScores& evidence, const Matching& matching) {
  const auto row_of = [&](Vertex u) { return Row(evidence, problem.b.size(), u, matching[u]); };
  std::vector<Vertex> scored;
  for (Vertex u = 0; u < problem.a.size() && !evidence.empty(); ++u) {
    if (matching[u] != no_vertex && row_of(u).lead() > 0) scored.push_back(u);
  }
  if (scored.empty()) return {};
  std::vector<Row> sample;
  double leads = 0;
  for (std::size_t i = 0; i < scored.size(); i += scored.size() / sampled_rows + 1) {
    leads += sample.emplace_back(row_of(scored[i])).lead();
  }

  PriorFit fit;
  double best = 0;
  double scale = (std::log(problem.b.size()) + most_surplus) * sample.size() / leads;
  for (int i = 0; i < scales; ++i, scale *= step) {
    double gain = 0;
    for (const Row& row : sample) gain += row.gain(scale);
    if (gain > best) fit.scale = scale;
    best = std::max(best, gain);
  }
  if (fit.scale == 0) return {};
  fit.gains.resize(problem.a.size());
  for (const Vertex u : scored) fit.gains[u] = row_of(u).gain(fit.scale);
  return fit;
}

}  // namespace

// The attributes are probabilities already, and their scale was not fitted to this match.
PriorFit fit_prior(const Problem& problem, const Matching& matching) {
  const Resemblance* attributes = problem.prior.attributes.get();
  PriorFit fit = fit_scores(problem, problem.prior.evidence.without(attributes), matching);
  if (attributes == nullptr) return fit;
  const float certain = std::log(static_cast<float>(problem.b.size()));
  fit.scale = fit.scale > 0 ? std::min<double>(fit.scale, attributes->nats_per_edge())
                            : attributes->nats_per_edge();
  fit.gains.resize(problem.a.size());
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    if (matching[u] == no_vertex) continue;
    const float nats = attributes->nats_per_edge() * attributes->score(u, matching[u]);
    fit.gains[u] = std::clamp(fit.gains[u] + nats, -certain, certain);
  }
  return fit;
}

}  // namespace corrmatch
