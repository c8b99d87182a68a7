#include "judge/trust.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "judge/likelihood.hpp"
#include "judge/trust_weights.hpp"
#include "model/worth.hpp"

namespace corrmatch::judge {
namespace {

/// A row whose pair has this log likelihood ratio beside log n surely has a partner.
constexpr float beyond_doubt = 8;
constexpr int fitting_rounds = 24;

/// "Around" reaches this many common edges away.
constexpr int reach = 3;
/// A leader below this share of the match's objective is a failed run, and its opinion is void.
constexpr double good_leader = 0.9;

/// For each row, the share of the good runners-up that gave it neither a peer nor its rival.
std::vector<float> dissent(const Overlay& overlay, const Peers& peers, const Opinions& opinions) {
  std::vector<float> shares(overlay.matching.size());
  const double needed = good_leader * worth(overlay.problem, overlay.matching).objective;
  int voters = 0;
  for (std::size_t k = 1; k < opinions.leaders.size(); ++k) {
    const Matching& leader = opinions.leaders[k];
    if (worth(overlay.problem, leader).objective <= needed) continue;
    ++voters;
    for (Vertex u = 0; u < std::ssize(leader); ++u) {
      const bool as_rival = opinions.rival != nullptr && opinions.rival->matching[u] == leader[u];
      shares[u] += leader[u] == no_vertex || !(as_rival || peers.contains(u, leader[u])) ? 1 : 0;
    }
  }
  for (float& share : shares) share /= std::max(voters, 1);
  return shares;
}

/// The logarithm of a positive figure, between those of two bounds.
double log_within(double value, double low, double high) {
  return std::log(std::clamp(value, low, high));
}

}  // namespace

// A row is as the sampler says, unless its vertex is missing from the other graph. The share of
// such orphans is fitted by expectation–maximisation.
std::vector<float> trust_in_model(const Finding& finding, const Posterior& posterior) {
  const Weighing& whole = finding.whole;
  const auto size = static_cast<double>(whole.ratios.size());
  std::vector<float> result = posterior.among_peers;
  std::vector<std::pair<std::size_t, double>> doubtful;
  for (std::size_t u = 0; u < result.size(); ++u) {
    // `ratios` credits the pairs that neither graph joins to the common edges. Each row has its
    // share.
    const double own = whole.ratios[u] +
                       std::min(2 * whole.table.both / size - whole.common[u], 1.0 * beyond_doubt);
    // The likelihood ratio of all its partners together.
    if (whole.ratios[u] < std::log(size) + beyond_doubt)
      doubtful.emplace_back(u, std::exp(own) / std::max(result[u], 0.01F));
  }
  double orphans = 0.5;
  for (int round = 0; round < fitting_rounds; ++round) {
    const double unpaired = size * orphans * orphans / (1 - orphans);
    double count = 0.5;
    for (const auto& [u, ratio] : doubtful) {
      count += unpaired / (ratio + unpaired);
      result[u] = static_cast<float>(posterior.among_peers[u] * ratio / (ratio + unpaired));
    }
    orphans = count / (size + 1);
  }
  return result;
}

std::vector<Features> describe_rows(const Overlay& overlay, const Finding& finding,
                                    const Peers& peers, const Posterior& posterior,
                                    const Opinions& opinions) {
  const Adjacency& a = overlay.problem.a.skeleton;
  const Adjacency& b = overlay.problem.b.skeleton;
  const Weighing& whole = finding.whole;
  const Contender& nearby = opinions.nearby;
  const Contender* distant = opinions.distant;
  const Contender& closest =
      distant != nullptr && distant->reach > 0.5 && distant->loss < nearby.loss ? *distant : nearby;
  const double evidence = std::asinh(std::min(whole.evidence() / a.size(), 8.0));
  const double decisive = decisive_share(overlay, whole);
  const double stays =
      std::reduce(posterior.among_peers.begin(), posterior.among_peers.end(), 0.0) / a.size();

  const std::vector<float> dissenting = dissent(overlay, peers, opinions);
  const std::vector<float> dissent_around = spread(overlay, dissenting, reach);
  const std::vector<float> stays_around = spread(overlay, posterior.among_peers, reach);
  const std::vector<float> shares_around = spread(overlay, whole.shares, reach);
  std::vector<float> agreement(a.size());
  for (Vertex u = 0; u < a.size(); ++u) {
    agreement[u] = static_cast<float>(2.0 * whole.common[u] /
                                      (a.degree(u) + b.degree(overlay.matching[u]) + 1));
  }
  const std::vector<float> agreement_around = spread(overlay, agreement, reach);

  std::vector<Features> rows(a.size());
  for (Vertex u = 0; u < a.size(); ++u) {
    double seeds = 0;
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
      seeds += overlay.image[arc] >= 0 && overlay.given[a.targets[arc]] ? 1 : 0;
    }
    const double among = posterior.among_peers[u];
    const std::array<double, feature_count> features{
        // The row: how it fares under swaps, its own edges, and what other searches made of it.
        log_within(among, 1e-3, 1), log_within(1 - among, 1e-3, 1), std::asinh(whole.ratios[u] / 4),
        std::log1p(std::min(whole.common[u], 30)), agreement[u], log_within(peers.count(u), 1, 30),
        std::log1p(std::min(seeds, 8.0)), std::min(overlay.prior.gain(u), 8.0F), dissenting[u],
        distant != nullptr && !distant->differs[u] ? 1.0 : 0.0,
        // Its surroundings.
        stays_around[u], dissent_around[u], std::asinh(shares_around[u]), agreement_around[u],
        // The whole match, and its margin over the closest other one.
        evidence, log_within(decisive, 0.005, 1), stays,
        log_within(1 - whole.table.correlation(), 0.01, 1), log_within(closest.loss, 0.03, 10),
        log_within(closest.nats, 0.1, 10), log_within(closest.deviations, 0.5, 10),
        std::sqrt(std::min(opinions.patchiness, 0.3))};
    std::ranges::copy(features, rows[u].begin());
  }
  return rows;
}

float trust_in_network(const Features& features) {
  const auto sum = [&](const auto& weights) {
    return std::inner_product(features.begin(), features.end(), weights.begin(), weights.back());
  };
  // The row is right unless one of a few things is amiss, each with a logistic chance.
  float chance = 1;
  for (const auto& weights : trust_weights)
    chance /= 1 + std::exp(-std::clamp(sum(weights), -30.0F, 30.0F));
  return chance;
}

}  // namespace corrmatch::judge
