#include "judge/trust.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "model/worth.hpp"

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

/// The weights of a logistic regression, fitted on true and false matches of real networks.
/// docs/trust.md gives the error on pairs that the fit did not see.
namespace weight {
constexpr float constant = -0.27F;
constexpr float own_ratio = 0.67F;    ///< Of asinh(the row's log likelihood ratio / 4).
constexpr float support = 2.16F;      ///< Of the mean posterior around the row.
constexpr float dissent = -2.50F;     ///< Of the share of good leaders that chose otherwise.
constexpr float clarity = 1.49F;      ///< If proven: of log(0.2 / (1.01 − ρ)), where positive.
constexpr float shortfall = -1.54F;   ///< If not: of the credit's distance below 1.
constexpr float indecision = -2.85F;  ///< If not: of the lack of decisive rows.
}  // namespace weight

/// "Around" reaches this many common edges away.
constexpr int reach = 3;
/// Most true matches have at least this share of decisive rows.
constexpr double enough_decisive = 0.04;
/// A leader below this share of the match's objective is a failed run, and its opinion is void.
constexpr double good_leader = 0.9;

/// For each row, the share of the good runners-up that gave it none of its peers.
std::vector<float> dissent(const Overlay& overlay, const Peers& peers,
                           const std::vector<Matching>& leaders) {
  std::vector<float> shares(overlay.matching.size());
  if (leaders.size() < 2) return shares;
  const double needed = good_leader * worth(overlay.problem, overlay.matching).objective;
  int voters = 0;
  for (const Matching& leader : std::span(leaders).subspan(1)) {
    if (worth(overlay.problem, leader).objective <= needed) continue;
    ++voters;
    for (Vertex u = 0; u < std::ssize(leader); ++u) {
      shares[u] += leader[u] == no_vertex || !peers.contains(u, leader[u]);
    }
  }
  for (float& share : shares) share /= std::max(voters, 1);
  return shares;
}

std::vector<float> trust_in_network(const Overlay& overlay, const Finding& finding,
                                    const Posterior& posterior,
                                    const std::vector<float>& dissenting) {
  const Weighing& whole = finding.whole;
  float shared = weight::constant;
  if (finding.proven) {
    shared += weight::clarity * std::max(std::log(0.2 / (1.01 - whole.table.correlation())), 0.0);
  } else {
    shared += weight::shortfall * std::max(1 - finding.credit(), 0.0) +
              weight::indecision * std::max(1 - finding.decisive / enough_decisive, 0.0);
  }

  const std::vector<float> support = spread(overlay, posterior.among_peers, reach);
  std::vector<float> result(dissenting.size());
  for (std::size_t u = 0; u < result.size(); ++u) {
    const float log_odds = shared + weight::own_ratio * std::asinh(whole.ratios[u] / 4) +
                           weight::support * support[u] + weight::dissent * dissenting[u];
    result[u] = 1 / (1 + std::exp(-log_odds));
  }
  return result;
}

}  // namespace

std::vector<float> trust(const Overlay& overlay, const Finding& finding, const Peers& peers,
                         const Posterior& posterior, const std::vector<Matching>& leaders) {
  const Problem& problem = overlay.problem;
  // Without edges there is nothing to fit falsely, and the similarity decides alone.
  const bool edgeless = problem.a.edges() == 0 || problem.b.edges() == 0;
  if (edgeless || (overlay.like_model() && !finding.proven)) {
    std::vector<float> alike(problem.a.size(), edgeless ? 1 : 1.0F / problem.b.size());
    return alike;
  }
  if (overlay.like_model()) return trust_in_model(finding.whole, posterior);
  return trust_in_network(overlay, finding, posterior, dissent(overlay, peers, leaders));
}

}  // namespace corrmatch::judge
