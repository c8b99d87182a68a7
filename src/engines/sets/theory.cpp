// The predictions of Sections 2.1, 2.2 and 2.4. Binomial tails are summed, not approximated.
#include "engines/sets/theory.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "engines/sets/settings.hpp"

namespace corrmatch::sets {
namespace {

/// A distribution on first, first + 1, …, without its negligible tails.
struct Counts {
  int first = 0;
  std::vector<double> mass;

  int end() const { return first + static_cast<int>(mass.size()); }
  double at_least(int count) const {
    return std::accumulate(mass.begin() + std::clamp(count, first, end()) - first, mass.end(), 0.0);
  }
};

Counts binomial(int trials, double p) {
  const double reach = 6 * std::sqrt(trials * p * (1 - p)) + 8;  // Leaves out less than 10⁻⁸.
  const boost::math::binomial_distribution<double> law(trials, std::clamp(p, 0.0, 1.0));
  Counts counts{static_cast<int>(std::max(0.0, trials * p - reach)), {}};
  for (int k = counts.first; k <= std::min<double>(trials, trials * p + reach); ++k) {
    counts.mass.push_back(pdf(law, k));
  }
  return counts;
}

Counts sum(const Counts& x, const Counts& y) {
  Counts total{x.first + y.first, std::vector<double>(x.mass.size() + y.mass.size() - 1)};
  for (std::size_t i = 0; i < x.mass.size(); ++i) {
    for (std::size_t j = 0; j < y.mass.size(); ++j) total.mass[i + j] += x.mass[i] * y.mass[j];
  }
  return total;
}

/// P(X ≥ d, Y ≥ d) for CorBin(trials, trials, q; shared, ρ), given X's part in the shared trials.
double both_at_least(const Law& law, int trials, int shared, int d) {
  const Counts common = binomial(shared, law.q);
  const Counts own = binomial(trials - shared, law.q);
  double total = 0;
  for (int i = common.first; i < common.end(); ++i) {
    const Counts y = sum(sum(binomial(i, law.q + law.rho * (1 - law.q)), own),
                         binomial(shared - i, law.q * (1 - law.rho)));
    total += common.mass[i - common.first] * own.at_least(d - i) * y.at_least(d);
  }
  return total;
}

/// (2.4), in a closed form that needs no whole numbers of trials.
SeedSets next_layer(const Law& law, const SeedSets& layer) {
  const double trials = layer.theta * law.n;
  const double shared = layer.varsigma * law.n;
  const double none = std::pow(1 - law.q, trials);
  const double neither = std::pow((1 - law.q) * (1 - law.q * (1 - law.rho)), shared) *
                         std::pow(1 - law.q, 2 * std::max(0.0, trials - shared));
  return {1, 1 - none, std::clamp(1 - 2 * none + neither, 0.0, 1 - none)};
}

}  // namespace

Law thinned(Law law, double keep) {
  if (keep >= 1) return law;
  return {law.n, keep * law.q, law.rho * keep * (1 - law.q) / (1 - keep * law.q)};
}

Law oriented(Law law) { return {law.n, law.q / 2, law.rho * (1 - law.q) / (2 - law.q)}; }

double SeedSets::correlation() const {
  const double variance = theta - theta * theta;
  return variance > 0 ? std::clamp((varsigma - theta * theta) / variance, 0.0, 1.0) : 0;
}

SeedSets predict_layer(const Law& law, int distance) {
  SeedSets layer{1, 1 / law.n, 1 / law.n};
  for (int a = 0; a < distance; ++a) layer = next_layer(law, layer);
  return layer;
}

SeedSets predict_first_sets(const Law& law, int depth) {
  const SeedSets layer = predict_layer(law, depth);
  const int trials = static_cast<int>(std::lround(layer.theta * law.n));
  const Counts arcs = binomial(trials, law.q);
  // Above density ½, which the paper excludes, its d_χ could exceed the layer and empty every set.
  int d = std::max(1, arcs.first);
  while (d < trials && arcs.at_least(d) >= 0.5) ++d;
  if (d == 1) return next_layer(law, layer);
  const int shared = static_cast<int>(std::lround(layer.varsigma * law.n));
  return {d, arcs.at_least(d), both_at_least(law, trials, shared, d)};
}

int choose_depth(const Law& law, int seeds) {
  if (law.n * law.q <= 1) return 0;  // The layers do not grow.
  int depth = 0;
  for (; depth < max_depth; ++depth) {
    const double share = predict_layer(law, depth + 1).theta;
    if (share * law.n * law.q >= 1 || share * seeds > 0.5) break;
  }
  return depth;
}

double log10_varkappa(const Threshold& threshold, double rho_hat) {
  // ι_ub = 𝔞 − 𝔞², so the two cancel.
  return 30 - 20 * std::log10(rho_hat) - 2 * std::log10(threshold.iota_lower());
}

double log10_seeds_needed(const Threshold& threshold, double rho_hat, const SeedSets& first,
                          double log10_of_varkappa, double slack) {
  const double printed_epsilon = first.correlation() / 2;
  const double loss = -2 * std::log10(threshold.iota_lower() / threshold.iota_upper() * rho_hat *
                                      rho_hat * printed_epsilon / 4);
  return log10_of_varkappa + loss * slack / (slack - 1);
}

}  // namespace corrmatch::sets
