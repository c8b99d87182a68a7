// Sets are columns of a matrix, so intersections and combinations are BLAS products. Degrees are
// linear in the sets, so after round 0 the sets are combined by η first, and the graph multiplies
// one column for each direction instead of one for each set.
#include "engines/sets/iteration.hpp"

#include <cmath>
#include <utility>

#include "control/poll.hpp"
#include "corrmatch/error.hpp"
#include "engines/sets/directions.hpp"
#include "graph/random.hpp"
#include "graph/rows.hpp"
#include "numeric/sparse_product.hpp"

namespace corrmatch::sets {
namespace {

/// Far from the streams of the candidates, which count up from 0.
constexpr std::uint64_t preprocessing_stream = 0x5e75'0000'0000'0000;
constexpr std::uint64_t iteration_stream = preprocessing_stream + 1;

/// 0 for no variance, so that empty and complete graphs and sets give degrees of 0.
float inverse_deviation(double variance) {
  return variance > 0 ? static_cast<float>(1 / std::sqrt(variance)) : 0;
}

Arcs preprocess(const Adjacency& graph, const Parameters& parameters, Random& random) {
  const Adjacency kept = thin(graph, parameters.keep, random);
  return parameters.orient ? orient(kept, random) : Arcs{kept, kept};
}

/// (1_Γ − 𝔞) / √(𝔞 − 𝔞²), as in (2.11) and (2.16). With `measured`, 𝔞 is each set's own density.
Side make_side(Matrix members, double predicted_density, bool measured) {
  const std::vector<float> means =
      measured ? column_means(members)
               : std::vector(members.columns(), static_cast<float>(predicted_density));
  double variance = 0;
  for (const float mean : means) variance += mean * (1 - mean) / static_cast<double>(means.size());
  const float scale = inverse_deviation(variance);
  Matrix standard = members;
  for (int v = 0; v < standard.rows(); ++v) {
    float* row = standard.row(v);
    for (std::size_t k = 0; k < means.size(); ++k) row[k] = (row[k] - means[k]) * scale;
  }
  return {std::move(members), std::move(standard), {}, {}};
}

/// (2.10) and (2.11), for each column of standardised sets or of their combinations.
Matrix normalised_degrees(const Adjacency& graph, const Matrix& columns) {
  Matrix degrees(columns.rows(), columns.columns());
  if (columns.columns() == 0) return degrees;
  const double q = density(graph);
  const double n = graph.size();
  const float scale = inverse_deviation(n * q * (1 - q));
  std::vector<float> centre = column_means(columns);
  for (float& entry : centre) entry *= static_cast<float>(-n * q * scale);
  for (int v = 0; v < degrees.rows(); ++v) std::ranges::copy(centre, degrees.row(v));
  numeric::multiply(graph, columns, degrees, scale, 1);
  return degrees;
}

/// Adds W of (2.22).
void smooth(Matrix& degrees, double deviation, Random& random) {
  if (deviation == 0) return;
  for (int v = 0; v < degrees.rows(); ++v) {
    for (int j = 0; j < degrees.columns(); ++j) {
      degrees(v, j) += static_cast<float>(deviation * random.normal());
    }
  }
}

/// (2.22). By (2.14), ⟨σₖ, D⟩ is the sum of the βₖ(j) ⟨ηⱼ, D⟩, scaled to variance 1.
Matrix next_sets(const Matrix& degrees, const Matrix& beta, const Parameters& parameters) {
  const double variance = beta.columns() * (1 + parameters.smoothing * parameters.smoothing);
  const auto level = static_cast<float>(parameters.threshold.level());
  Matrix members =
      product(degrees, beta, {.scale = inverse_deviation(variance), .transpose_right = true});
  for (int v = 0; v < members.rows(); ++v) {
    for (float& x : std::span(members.row(v), beta.rows())) x = std::abs(x) >= level ? 1.0F : 0.0F;
  }
  return members;
}

Matrix combine(const Matrix& columns, const Matrix& eta) {
  return product(columns, eta, {.transpose_right = true});
}

}  // namespace

Iteration::Iteration(const Problem& problem, Parameters parameters, std::uint64_t seed)
    : parameters_(std::move(parameters)), seed_(seed) {
  if (!parameters_.refusal.empty()) {
    throw InputError("the sets engine cannot run: " + parameters_.refusal);
  }
  Random random(seed, preprocessing_stream);
  graphs_[0] = preprocess(problem.a.skeleton, parameters_, random);
  graphs_[1] = preprocess(problem.b.skeleton, parameters_, random);
}

const Iteration::Start& Iteration::start(int graph, std::span<const Pair> seeds) {
  std::vector<Vertex> own(parameters_.counts[0]);
  for (std::size_t k = 0; k < own.size(); ++k) own[k] = graph == 0 ? seeds[k].a : seeds[k].b;
  if (own != starts_[graph].seeds) {
    const SeedSets& first = parameters_.first;
    Side side = make_side(first_sets(graphs_[graph], own, parameters_.depth, first.least_arcs),
                          first.theta, parameters_.measured);
    Matrix degrees = normalised_degrees(graphs_[graph].out, side.standard);
    starts_[graph] = {std::move(own), std::move(side), std::move(degrees)};
  }
  return starts_[graph];
}

Round Iteration::first_round(std::span<const Pair> seeds, Random& random) {
  Round round;
  round.predicted = predict_first(parameters_);
  round.sides = {start(0, seeds).side, start(1, seeds).side};
  choose_directions(parameters_, {}, random, round);
  for (int graph = 0; graph < 2; ++graph) {
    Side& side = round.sides[graph];
    side.combined = combine(side.standard, round.eta);
    side.degrees = combine(starts_[graph].degrees, round.eta);
  }
  return round;
}

Round Iteration::next_round(std::span<const Round> earlier, Random& random) const {
  const Round& last = earlier.back();
  Round round;
  const Matrix beta =
      draw_beta(parameters_, last.signal, parameters_.counts[earlier.size()], random, round);
  for (int graph = 0; graph < 2; ++graph) {
    round.sides[graph] = make_side(next_sets(last.sides[graph].degrees, beta, parameters_),
                                   round.predicted.density, parameters_.measured);
  }
  choose_directions(parameters_, earlier, random, round);
  for (int graph = 0; graph < 2; ++graph) {
    Side& side = round.sides[graph];
    side.combined = combine(side.standard, round.eta);
    side.degrees = normalised_degrees(graphs_[graph].out, side.combined);
  }
  return round;
}

std::vector<Round> Iteration::run(std::span<const Pair> seeds) {
  Random random(seed_, iteration_stream);
  std::vector<Round> rounds;
  do {
    rounds.push_back(rounds.empty() ? first_round(seeds, random) : next_round(rounds, random));
    for (Side& side : rounds.back().sides) smooth(side.degrees, parameters_.smoothing, random);
    poll();
  } while (rounds.size() < parameters_.counts.size() && !rounds.back().signal.empty());
  return rounds;
}

}  // namespace corrmatch::sets
