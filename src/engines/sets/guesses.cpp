#include "engines/sets/guesses.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/rows.hpp"

namespace corrmatch::sets {
namespace {

void standardise(std::vector<double>& values) {
  const auto size = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
  for (double& value : values) value -= mean;
  const double variance =
      std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / size;
  for (double& value : values) value = variance > 0 ? value / std::sqrt(variance) : 0;
}

/// What is known of a vertex without seeds: its degree, and the sum of its neighbours' degrees.
struct Degrees {
  std::vector<double> degree;
  std::vector<double> around;

  explicit Degrees(const Adjacency& graph) : degree(graph.size()), around(graph.size()) {
    for (Vertex u = 0; u < graph.size(); ++u) degree[u] = graph.degree(u);
    standardise(degree);
    for (Vertex u = 0; u < graph.size(); ++u) {
      for (const Vertex w : graph.neighbours(u)) around[u] += degree[w];
    }
    standardise(around);
  }
};

/// The sums have correlation ρ² where the degrees have ρ, so about twice the noise.
double distance(const Degrees& a, Vertex u, const Degrees& b, Vertex v) {
  return std::pow(a.degree[u] - b.degree[v], 2) + std::pow(a.around[u] - b.around[v], 2) / 2;
}

}  // namespace

Frontier guesses(const Problem& problem, int length) {
  const std::vector<Vertex> sequence = by_degree(problem.a.skeleton, problem.seeds, &Pair::a);
  if (length > std::ssize(sequence)) return {};
  const Degrees a(problem.a.skeleton);
  const Degrees b(problem.b.skeleton);
  std::vector<Frontier::Ranking> rankings;
  for (const Vertex u : std::span(sequence).first(length)) {
    Frontier::Ranking& ranking = rankings.emplace_back();
    for (const Vertex v : free_vertices(problem.b.size(), problem.seeds, &Pair::b)) {
      ranking.push_back({u, v, -distance(a, u, b, v)});
    }
    sort_by_score(ranking);
  }
  return {std::move(rankings), static_cast<std::size_t>(length)};
}

}  // namespace corrmatch::sets
