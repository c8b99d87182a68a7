// Sets the sizes, (2.16) and the degrees of each round beside their predictions.
#include "engines/sets/trace.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engines/sets/directions.hpp"
#include "engines/sets/finish.hpp"
#include "engines/sets/iteration.hpp"
#include "graph/matching.hpp"
#include "graph/models.hpp"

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

double correlation_under(std::span<const Pair> truth, const Matrix& a, const Matrix& b) {
  double products = 0;
  std::array<double, 2> squares{};
  for (const auto& [u, v] : truth) {
    products += std::inner_product(a.row(u), a.row(u) + a.columns(), b.row(v), 0.0);
    squares[0] += std::inner_product(a.row(u), a.row(u) + a.columns(), a.row(u), 0.0);
    squares[1] += std::inner_product(b.row(v), b.row(v) + b.columns(), b.row(v), 0.0);
  }
  return products == 0 ? 0 : products / std::sqrt(squares[0] * squares[1]);
}

/// A seed's degree into its own neighbourhood is about √n, so the degrees count only in `sought`.
Signal measure_signal(const Round& round, std::span<const Pair> truth,
                      std::span<const Pair> sought) {
  const auto& [a, b] = round.sides;
  Matrix p = products_under(truth, a.standard, b.standard);
  for (int k = 0; k < p.rows(); ++k) {
    for (int l = 0; l < k; ++l) p(k, l) = p(l, k) = (p(k, l) + p(l, k)) / 2;
  }
  return {mean_diagonal(p), correlation_under(sought, a.degrees, b.degrees), eigenvalues(p)};
}

/// The true pairs that have no vertex of a seed.
std::vector<Pair> sought_pairs(const Problem& problem, std::span<const Pair> seeds,
                               std::span<const Pair> truth) {
  const Matching forward = matching_of(seeds, problem.a.size());
  const Matching back = inverse(forward, problem.b.size());
  std::vector<Pair> sought;
  for (const Pair& pair : truth) {
    if (forward[pair.a] == no_vertex && back[pair.b] == no_vertex) sought.push_back(pair);
  }
  return sought;
}

}  // namespace

Trace trace(const Problem& problem, const Settings& settings, std::span<const Pair> guessed,
            std::span<const Pair> truth) {
  std::vector<Pair> seeds = problem.seeds;
  seeds.insert(seeds.end(), guessed.begin(), guessed.end());
  Iteration iteration(problem, resolve(problem, settings, static_cast<int>(seeds.size())),
                      settings.seed);
  const Parameters& parameters = iteration.parameters();

  const std::vector<Round> rounds = iteration.run(seeds);

  Trace result{parameters.remarks, {}, measure_conditions(rounds, truth)};
  const std::vector<Pair> sought = sought_pairs(problem, seeds, truth);
  Matrix scores;
  for (std::size_t t = 0; t < rounds.size(); ++t) {
    const auto so_far = std::span(rounds).first(t + 1);
    RoundTrace& round = result.rounds.emplace_back(describe_round(parameters, rounds[t]));
    round.log10_delta = log10_delta(so_far, parameters.law.n);
    if (truth.empty()) continue;
    round.measured = measure_signal(rounds[t], truth, sought);
    if (sought.empty()) continue;
    round.share_right = share_right(finish(parameters, so_far, seeds, scores),
                                    matching_of(sought, problem.a.size()));
  }
  return result;
}

}  // namespace corrmatch::sets
