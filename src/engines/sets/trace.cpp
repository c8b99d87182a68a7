// Sets the sizes, (2.16) and the degrees of each round beside their predictions.
#include "engines/sets/trace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engines/sets/directions.hpp"
#include "engines/sets/finish.hpp"
#include "engines/sets/iteration.hpp"
#include "graph/overlap.hpp"

namespace corrmatch::sets {
namespace {

double mean(std::span<const float> values) {
  if (values.empty()) return 0;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double mean_diagonal(const Matrix& square) {
  std::vector<float> diagonal(square.rows());
  for (int k = 0; k < square.rows(); ++k) diagonal[k] = square(k, k);
  return mean(diagonal);
}

SetSizes sizes_of(const Matrix& members) {
  const std::vector<float> shares = column_means(members);
  const double n = members.rows();
  const auto [least, greatest] = std::ranges::minmax(shares);
  return {n * least, n * mean(shares), n * greatest};
}

RoundTrace describe_round(const Parameters& parameters, const Round& round) {
  const Prediction& predicted = round.predicted;
  RoundTrace out;
  out.sets = predicted.phi.rows();
  out.directions = round.eta.rows();
  out.draws = round.draws;
  out.predicted_size = predicted.density * parameters.law.n;
  for (int graph = 0; graph < 2; ++graph) {
    const Side& side = round.sides[graph];
    out.sizes[graph] = sizes_of(side.members);
    out.gram_spectra[graph] = eigenvalues(mean_products(side.standard, side.standard));
  }
  out.phi_spectrum = eigenvalues(predicted.phi);
  out.predicted = {predicted.epsilon, parameters.transfer() * mean(round.signal),
                   eigenvalues(predicted.psi)};
  out.phi_in_band = share_in_band(out.phi_spectrum, 1, parameters.band);
  out.psi_in_band = share_in_band(out.predicted.spectrum, predicted.epsilon, parameters.band);
  return out;
}

Signal measure_signal(const Round& round, std::span<const Pair> truth) {
  const auto& [a, b] = round.sides;
  Matrix p = products_under(truth, a.standard, b.standard);
  for (int k = 0; k < p.rows(); ++k) {
    for (int l = 0; l < k; ++l) p(k, l) = p(l, k) = (p(k, l) + p(l, k)) / 2;
  }
  const double variance = std::sqrt(mean_diagonal(mean_products(a.degrees, a.degrees)) *
                                    mean_diagonal(mean_products(b.degrees, b.degrees)));
  const double covariance = mean_diagonal(products_under(truth, a.degrees, b.degrees));
  return {mean_diagonal(p), variance > 0 ? covariance / variance : 0, eigenvalues(p)};
}

double share_found(const Matching& matching, std::span<const Pair> seeds,
                   std::span<const Pair> truth) {
  const Matching seeded = matching_of(seeds, static_cast<Vertex>(matching.size()));
  double sought = 0;
  double found = 0;
  for (const Pair& pair : truth) {
    if (seeded[pair.a] != no_vertex) continue;
    ++sought;
    if (matching[pair.a] == pair.b) ++found;
  }
  return sought > 0 ? found / sought : 1;
}

}  // namespace

Trace trace(const Problem& problem, const Settings& settings, std::span<const Pair> guessed,
            std::span<const Pair> truth) {
  std::vector<Pair> seeds = problem.seeds;
  seeds.insert(seeds.end(), guessed.begin(), guessed.end());
  Iteration iteration(problem, resolve(problem, settings, static_cast<int>(seeds.size())),
                      settings.seed);
  const Parameters& parameters = iteration.parameters();
  const auto no_poll = [] {};
  const std::vector<Round> rounds = iteration.run(seeds, no_poll);

  Trace result{parameters.remarks, {}, measure_conditions(rounds, truth)};
  Matrix scores;
  for (std::size_t t = 0; t < rounds.size(); ++t) {
    const auto so_far = std::span(rounds).first(t + 1);
    RoundTrace& round = result.rounds.emplace_back(describe_round(parameters, rounds[t]));
    round.log10_delta = log10_delta(so_far, parameters.law.n);
    if (truth.empty()) continue;
    round.measured = measure_signal(rounds[t], truth);
    round.share_right =
        share_found(finish(parameters, so_far, seeds, scores, no_poll), seeds, truth);
  }
  return result;
}

}  // namespace corrmatch::sets
