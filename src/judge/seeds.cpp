#include "judge/seeds.hpp"

#include <algorithm>
#include <cmath>

#include "judge/likelihood.hpp"
#include "judge/verdict.hpp"

namespace corrmatch::judge {
namespace {

/// Before it sees the graphs, the judge takes this many seeds of so many to be wrong.
constexpr double prior_wrong = 0.1;
constexpr double prior_seeds = 5;
constexpr int fitting_rounds = 8;
/// A network's edges are not independent, so its log odds count only this much against a seed.
constexpr double network_temper = 0.6;
/// A seed with less doubt keeps the confidence of 1 that the user gave it.
constexpr double least_doubt = 0.01;
/// The chance of a seed that the rest contradicts, against one that it confirms.
constexpr double slip = 0.01;
/// In nats. Swaps that lose more do not count, and those that gain more all count alike.
constexpr double extreme = 50;

/// For each seed, the odds of all other partners against its own, by the edges alone. `temper(u)`
/// multiplies the log odds.
std::vector<double> odds_against(const Overlay& overlay, const Weighing& whole,
                                 const auto& temper) {
  if (overlay.problem.seeds.empty()) return {};
  const Problem unseeded = overlay.problem.without_seeds();

  const Likelihood likelihood(overlay, whole);
  auto swaps = likelihood.swaps(unseeded);
  std::vector<double> all;
  for (const Pair seed : overlay.problem.seeds) {
    const double factor = temper(seed.a);
    double& odds = all.emplace_back();
    for (const auto [partner, gain] : swaps.options(seed.a, extreme, true)) {
      odds += std::exp(std::min(gain > 0 ? factor * gain : gain, extreme));
    }
  }
  return all;
}

}  // namespace

bool seeds_agree(const Overlay& overlay) {
  return !overlay.problem.seeds.empty() &&
         weigh(overlay, overlay.given).table.log_likelihood_ratio() >= significance;
}

double seeds_log_likelihood(const Overlay& overlay, const Weighing& whole) {
  double sum = 0;
  for (const double odds : odds_against(overlay, whole, [](Vertex) { return 1; })) {
    sum += std::log(slip + 1 / (1 + odds));
  }
  return sum;
}

std::vector<float> seed_confidences(const Overlay& overlay, const Weighing& whole,
                                    const std::vector<float>& confidence) {
  const Problem& problem = overlay.problem;
  const auto temper = [&](Vertex u) {
    double sum = 0;
    for (const Vertex x : problem.a.skeleton.neighbours(u))
      sum += overlay.given[x] ? 1 : confidence[x];
    const Vertex degree = problem.a.skeleton.degree(u);
    return (degree > 0 ? sum / degree : 1) * (overlay.like_model() ? 1 : network_temper);
  };
  // A wrong seed names any vertex of B. One that shares no edge may have no partner at all.
  std::vector<double> odds = odds_against(overlay, whole, temper);
  for (std::size_t k = 0; k < odds.size(); ++k) {
    const Vertex u = problem.seeds[k].a;
    odds[k] /= problem.b.size();
    if (whole.common[u] == 0)
      odds[k] += std::exp(std::min(-temper(u) * whole.ratios[u], extreme)) / 2;
  }
  std::vector<float> result(odds.size());
  double wrong = prior_wrong / prior_seeds;
  for (int round = 0; round < fitting_rounds; ++round) {
    double count = prior_wrong;
    for (std::size_t k = 0; k < odds.size(); ++k) {
      const double doubt = wrong * odds[k] / (wrong * odds[k] + 1 - wrong);
      result[k] = doubt < least_doubt ? 1 : static_cast<float>(1 - doubt);
      count += doubt;
    }
    wrong = count / (prior_seeds + static_cast<double>(odds.size()));
  }
  return result;
}

}  // namespace corrmatch::judge
