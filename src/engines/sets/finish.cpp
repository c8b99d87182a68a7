// Each term of (2.26) is the product of a feature of u and a feature of v, so all scores are one
// BLAS product. The practical preset weighs the terms so that a score is a log likelihood ratio,
// scales those to beliefs, and lets the surest vertices choose first.
#include "engines/sets/finish.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "control/poll.hpp"
#include "graph/matching.hpp"
#include "numeric/sinkhorn.hpp"

namespace corrmatch::sets {
namespace {

/// Degrees are only nearly normal, so no feature is trusted further than this.
constexpr double max_correlation = 0.95;
/// The scores already allow for how common each vertex's features are, so little scaling is left.
constexpr int sinkhorn_sweeps = 3;

/// One term of the score: a column of a matrix in each graph.
struct Feature {
  std::array<const Matrix*, 2> source;
  int column;
  double correlation;  ///< Between the graphs, for a true pair.
  double weight;
};

struct Terms {
  std::vector<Feature> features;
  double level = 0;  ///< The right side of (2.26), weighted like the left.
};

/// The weight of the product of two standardised indicators in their log likelihood ratio.
double membership_weight(double density, double correlation) {
  const double variance = density * (1 - density);
  if (variance <= 0) return 0;
  const double differ = variance * (1 - correlation);
  return variance * std::log((density - differ) * (1 - density - differ) / (differ * differ));
}

Terms choose_terms(const Parameters& parameters, std::span<const Round> rounds) {
  Terms terms;
  const Round& first = rounds.front();
  for (int j = 0; parameters.membership && j < first.eta.rows(); ++j) {
    const double r = std::min(first.predicted.epsilon, max_correlation);
    terms.features.push_back({{&first.sides[0].combined, &first.sides[1].combined},
                              j,
                              r,
                              membership_weight(first.predicted.density, r)});
  }
  if (rounds.size() > 1 && rounds.back().signal.empty()) rounds = rounds.first(rounds.size() - 1);
  const bool printed = parameters.first_fit && !parameters.all_rounds;
  const double variance = 1 + parameters.smoothing * parameters.smoothing;
  for (const Round& round : parameters.all_rounds ? rounds : rounds.last(1)) {
    const double total_signal = round.eta.columns() * round.predicted.epsilon;  // Kₜ εₜ.
    for (int j = 0; j < round.eta.rows(); ++j) {
      const double r = std::min(parameters.transfer() * round.signal[j], max_correlation);
      const double weight = printed ? 1 : r / (1 - r * r) / variance;
      terms.features.push_back({{&round.sides[0].degrees, &round.sides[1].degrees}, j, r, weight});
      terms.level += parameters.fit_level * total_signal * weight / round.eta.rows();
    }
  }
  return terms;
}

/// The left side of (2.26). With `likelihood`, one more term completes the log likelihood ratio of
/// normal features, up to a constant in each row.
void score_pairs(const std::vector<Feature>& features, const std::vector<Vertex>& rows,
                 const std::vector<Vertex>& columns, bool likelihood, Matrix& scores) {
  const int count = static_cast<int>(features.size());
  Matrix left(scores.rows(), count + 1);
  Matrix right(scores.columns(), count + 1);
  for (int i = 0; i < left.rows(); ++i) {
    for (int j = 0; j < count; ++j) {
      const Feature& feature = features[j];
      left(i, j) =
          static_cast<float>(feature.weight * (*feature.source[0])(rows[i], feature.column));
    }
    left(i, count) = likelihood ? 1 : 0;
  }
  for (int i = 0; i < right.rows(); ++i) {
    for (int j = 0; j < count; ++j) {
      const Feature& feature = features[j];
      const float y = right(i, j) = (*feature.source[1])(columns[i], feature.column);
      right(i, count) -= static_cast<float>(feature.weight * feature.correlation * y * y / 2);
    }
  }
  numeric::multiply(left, right, scores, {.transpose_right = true});
}

/// The greatest belief of a row among the columns whose `open` is 1, and its first column.
std::pair<float, int> best_open(const float* beliefs, const std::vector<float>& open) {
  const int size = static_cast<int>(open.size());
  float best = 0;
#pragma omp simd reduction(max : best)
  for (int v = 0; v < size; ++v) best = std::max(best, beliefs[v] * open[v]);
  int column = 0;
  while (column + 1 < size && (beliefs[column] < best || open[column] == 0)) ++column;
  return {best, column};
}

/// The rows take their likeliest free column, in the order of their greatest belief.
std::vector<int> surest_first(Matrix& scores) {
  numeric::Sinkhorn(scores.rows(), scores.columns()).scale(scores, scores, sinkhorn_sweeps);
  poll();
  std::vector<float> open(scores.columns(), 1);
  std::vector<float> sureness(scores.rows());
  std::vector<int> choice(scores.rows());
#pragma omp parallel for if (scores.rows() > 256)
  for (int u = 0; u < scores.rows(); ++u) {
    std::tie(sureness[u], choice[u]) = best_open(scores.row(u), open);
  }
  std::vector<int> order(scores.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int u) { return sureness[u]; });
  for (const int u : order) {
    if (open[choice[u]] == 0) choice[u] = best_open(scores.row(u), open).second;
    open[choice[u]] = 0;
  }
  return choice;
}

}  // namespace

std::vector<int> first_fit(const Matrix& scores, double level) {
  std::vector<int> open(scores.columns());  // CAND.
  std::iota(open.begin(), open.end(), 0);
  std::vector<int> choice(scores.rows(), no_vertex);
  for (int u = 0; u < scores.rows(); ++u) {
    const auto found = std::ranges::find_if(open, [&](int v) { return scores(u, v) >= level; });
    if (found == open.end()) continue;
    choice[u] = *found;
    open.erase(found);
  }
  auto left_over = open.begin();
  for (int& column : choice) {
    if (column == no_vertex) column = *left_over++;
  }
  return choice;
}

Matching finish(const Parameters& parameters, std::span<const Round> rounds,
                std::span<const Pair> seeds, Matrix& scores) {
  const auto& [a, b] = rounds.front().sides;
  Matching matching = matching_of(seeds, a.members.rows());
  const std::vector<Vertex> rows = free_vertices(a.members.rows(), seeds, &Pair::a);
  const std::vector<Vertex> columns = free_vertices(b.members.rows(), seeds, &Pair::b);
  if (rows.empty()) return matching;
  if (scores.rows() != std::ssize(rows) || scores.columns() != std::ssize(columns)) {
    scores = Matrix(static_cast<int>(rows.size()), static_cast<int>(columns.size()));
  }
  const Terms terms = choose_terms(parameters, rounds);
  score_pairs(terms.features, rows, columns, !parameters.first_fit, scores);
  poll();
  const std::vector<int> choice =
      parameters.first_fit ? first_fit(scores, terms.level) : surest_first(scores);
  for (std::size_t i = 0; i < rows.size(); ++i) matching[rows[i]] = columns[choice[i]];
  return matching;
}

}  // namespace corrmatch::sets
