#include "model/channels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "control/poll.hpp"
#include "graph/rows.hpp"

namespace corrmatch {
namespace {

constexpr std::size_t most_terms = 4;
/// A matrix that is nearly all edges, or nearly all one weight, is no channel.
constexpr double most_density = 0.98;
constexpr double least_variance = 0.4;

bool terms_are_independent(const Problem& problem) {
  if (problem.objective.terms.size() > most_terms) return false;
  double in_none = 1;
  for (const Term& term : problem.objective.terms) in_none *= 1 - density(term.b);
  return problem.profile.b.density >= 0.9 * (1 - in_none);
}

bool shows_edges(const Term& term) {
  return density(term.a) < most_density && density(term.b) < most_density;
}

Adjacency unweighted(const Adjacency& rows) { return {rows.offsets, rows.targets, {}}; }

/// With mean 0, and with variance 1 but for ties. None if ties leave little.
std::optional<Adjacency> normal_scores(const Adjacency& rows) {
  constexpr std::size_t sampled = 1024;
  std::vector<float> sample;
  for (std::size_t arc = 0; arc < rows.weights.size(); arc += rows.weights.size() / sampled + 1)
    sample.push_back(rows.weights[arc]);
  std::ranges::sort(sample);
  // By the sum of the places below and above a weight. Tukey's lambda law is within 1% of the
  // normal.
  std::vector<float> by_places(2 * sample.size() + 1);
  for (std::size_t places = 0; places < by_places.size(); ++places) {
    const double below =
        (static_cast<double>(places) + 0.5) / static_cast<double>(by_places.size());
    by_places[places] =
        static_cast<float>(4.91 * (std::pow(below, 0.14) - std::pow(1 - below, 0.14)));
  }
  std::vector<float> scores(rows.weights.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t arc = 0; arc < scores.size(); ++arc) {
    poll_at(static_cast<std::int64_t>(arc));
    const auto [first, last] = std::equal_range(sample.begin(), sample.end(), rows.weights[arc]);
    const float score = scores[arc] = by_places[(first - sample.begin()) + (last - sample.begin())];
    sum += score;
    squares += score * score;
  }
  const auto count = static_cast<double>(scores.size());
  if (squares * count - sum * sum <= least_variance * count * count) return std::nullopt;
  for (float& score : scores) score -= static_cast<float>(sum / count);
  return Adjacency{rows.offsets, rows.targets, std::move(scores)};
}

/// The variance of the rows' sums, as a multiple of that with independent weights.
double dispersion(const Adjacency& rows) {
  const double mean = std::accumulate(rows.weights.begin(), rows.weights.end(), 0.0) /
                      static_cast<double>(rows.arcs());
  double of_rows = 0;
  double of_entries = 0;
  for (Vertex u = 0; u < rows.size(); ++u) {
    double sum = 0;
    for_each_arc(rows, u, [&](Vertex, float weight) {
      sum += weight - mean;
      of_entries += (weight - mean) * (weight - mean);
    });
    of_rows += sum * sum;
  }
  return of_entries > 0 ? of_rows / of_entries : 0;
}

}  // namespace

std::size_t count_channels(const Problem& problem) {
  if (!terms_are_independent(problem)) return 1;
  std::size_t count = 0;
  for (const Term& term : problem.objective.terms)
    count += (shows_edges(term) ? 1 : 0) + (term.weighted() ? 1 : 0);
  return std::max<std::size_t>(count, 1);
}

std::vector<Channel> make_channels(const Problem& problem) {
  const Objective& objective = problem.objective;
  const std::size_t together = objective.directed ? 2 : 1;
  std::vector<Channel> channels;
  const auto add = [&](const std::vector<Term>& terms) {
    if (terms.size() < together) return;
    const std::size_t first = channels.size();
    for (std::size_t k = 0; k < together; ++k)
      channels.push_back({terms[k], first + together - 1 - k});
  };
  for (std::size_t first = 0; first < objective.terms.size() && terms_are_independent(problem);
       first += together) {
    std::vector<Term> edges;
    std::vector<Term> weights;
    for (const Term& term : std::span(objective.terms).subspan(first, together)) {
      if (shows_edges(term)) edges.push_back({unweighted(term.a), unweighted(term.b)});
      const auto a = normal_scores(term.a);
      const auto b = normal_scores(term.b);
      if (a && b) weights.push_back({*a, *b});
    }
    add(edges);
    add(weights);
  }
  if (channels.empty()) channels.push_back({{problem.a.skeleton, problem.b.skeleton}, 0});
  return channels;
}

bool nearly_complete(const Problem& problem) {
  return std::ranges::all_of(problem.objective.terms, [](const Term& term) {
    return 2 * mean_degree(term.a) > term.a.size() && 2 * mean_degree(term.b) > term.b.size();
  });
}

bool has_random_weights(const Problem& problem) {
  constexpr double most_dispersion = 1.6;
  constexpr Vertex least_vertices = 64;  // Smaller tables pass by chance.
  const auto is_random = [](const Adjacency& rows) {
    const double spread = rows.weights.empty() ? 0 : dispersion(rows);
    return spread > 1 / most_dispersion && spread < most_dispersion;
  };
  return problem.a.size() > least_vertices && nearly_complete(problem) &&
         terms_are_independent(problem) &&
         std::ranges::all_of(problem.objective.terms, [&](const Term& term) {
           return is_random(term.a) && is_random(term.b);
         });
}

}  // namespace corrmatch
