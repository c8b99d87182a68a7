#include "judge/trust.hpp"

#include <cmath>

namespace corrmatch::judge {

namespace {

/// A row whose pair has this log likelihood ratio beside log n surely has a partner.
constexpr float beyond_doubt = 8;
constexpr int fitting_rounds = 24;

/// In the model a row is as the sampler says, unless its vertex is missing from the other graph.
/// The share of such orphans is fitted by expectation–maximisation.
std::vector<float> trust_in_model(const Weighing& whole, const Posterior& posterior) {
  const double size = whole.ratios.size();
  std::vector<std::pair<std::size_t, double>> doubtful;
  for (std::size_t u = 0; u < whole.ratios.size(); ++u) {
    if (whole.ratios[u] > std::log(size) + beyond_doubt) continue;
    // The likelihood ratio of all its partners together.
    doubtful.emplace_back(u, std::exp(whole.ratios[u]) / std::max(posterior.among_peers[u], 0.01F));
  }
  std::vector<float> result(whole.ratios.size(), 1);
  double orphans = 0.5;
  for (int round = 0; round < fitting_rounds; ++round) {
    const double unpaired = size * orphans * orphans / (1 - orphans);
    double count = 0.5;
    for (const auto& [u, ratio] : doubtful) count += 1 - (result[u] = ratio / (ratio + unpaired));
    orphans = count / (size + 1);
  }
  return result;
}

}  // namespace

std::vector<float> trust(const Overlay& overlay, const Finding& finding, const Posterior& posterior,
                         const std::vector<Matching>& /*leaders*/) {
  std::vector<float> result(overlay.matching.size(), 1);
  if (overlay.problem.a.edges() == 0 || overlay.problem.b.edges() == 0) return result;
  if (overlay.traits.model_like) {
    if (finding.verdict != Verdict::no_match) return trust_in_model(finding.whole, posterior);
    result.assign(result.size(), 1.0F / overlay.problem.b.size());
    return result;
  }
  const double best = finding.verdict == Verdict::no_match ? finding.whole.evidence() : 0;
  const float deficit = std::min(best, 0.0) / result.size();
  const std::vector<float> around = spread(overlay, posterior.among_peers, 3);
  for (std::size_t u = 0; u < result.size(); ++u) {
    result[u] =
        1 / (1 + std::exp(1.35F - 3.7F * deficit - 0.86F * std::asinh(finding.whole.ratios[u] / 4) -
                          3.5F * around[u]));
  }
  return result;
}

}  // namespace corrmatch::judge
