#include "engines/anneal/relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/matching.hpp"
#include "graph/rows.hpp"

namespace corrmatch::anneal {
namespace {

/// The free vertices. Rows that are multiplied one after another then share their neighbours.
std::vector<Vertex> breadth_first(const Adjacency& graph, const Matching& partners) {
  std::vector<Vertex> order;
  std::vector<bool> listed(graph.size());
  const auto list = [&](Vertex u) {
    if (partners[u] == no_vertex && !listed[u]) order.push_back(u);
    listed[u] = true;
  };
  std::size_t next = 0;
  for (Vertex root = 0; root < graph.size(); ++root) {
    for (list(root); next < order.size(); ++next) {
      for (const Vertex x : graph.neighbours(order[next])) list(x);
    }
  }
  return order;
}

/// Reweights one graph in every term, and returns its degrees, weighted and over their mean.
std::vector<float> reweight(std::vector<Term>& terms, Adjacency Term::*side,
                            const Adjacency& skeleton, const Schedule& schedule) {
  std::vector<float> degrees(skeleton.size(), 1);
  for (const Term& term : terms) {
    for (Vertex u = 0; u < skeleton.size(); ++u) {
      for_each_arc(term.*side, u, [&](Vertex, float weight) { degrees[u] += std::abs(weight); });
    }
  }
  const double mean = std::accumulate(degrees.begin(), degrees.end(), 0.0) / skeleton.size();
  std::vector<float> discounts;
  for (float& degree : degrees) {
    degree /= static_cast<float>(mean);
    const float capped = std::min(degree, schedule.degree_cap);
    discounts.push_back(std::pow(capped, -schedule.hub_discount) * std::sqrt(capped / degree));
  }
  for (Term& term : terms) {
    std::vector<float> weights;
    for (Vertex u = 0; u < skeleton.size(); ++u) {
      for_each_arc(term.*side, u, [&](Vertex x, float weight) {
        weights.push_back(weight * discounts[u] * discounts[x]);
      });
    }
    (term.*side).weights = std::move(weights);
  }
  return degrees;
}

}  // namespace

Relaxation relax(const Problem& problem, const Matching& kept, const Schedule& schedule,
                 Random& random) {
  Objective weighted = problem.objective;
  const auto degrees_a = reweight(weighted.terms, &Term::a, problem.a.skeleton, schedule);
  const auto degrees_b = reweight(weighted.terms, &Term::b, problem.b.skeleton, schedule);
  Relaxation result;
  result.rows = breadth_first(problem.a.skeleton, kept);
  result.columns = breadth_first(problem.b.skeleton, inverse(kept, problem.b.size()));
  result.objective = weighted;
  for (auto& [a, b] : result.objective.terms) {
    a = induced(a, result.rows);
    b = induced(b, result.columns);
  }

  const auto columns = static_cast<int>(result.columns.size());
  result.bias = numeric::Matrix(static_cast<int>(result.rows.size()), columns);
  result.start = numeric::Matrix(result.bias.rows(), columns);
  const auto unit = static_cast<float>(1 + problem.profile.a.mean_degree);
  std::vector<float> roots;
  for (const Vertex v : result.columns) roots.push_back(std::sqrt(unit * degrees_b[v]));
  // Each row reads one list of random numbers from a place of its own.
  std::vector<float> noise(std::size_t{8} * columns);
  for (float& value : noise) value = schedule.noise * static_cast<float>(random.normal());
  std::vector<float> all(problem.b.size());  // One row, by vertex of B.
  const auto take_free_columns = [&](float* row) {
    for (int j = 0; j < columns; ++j) row[j] += std::exchange(all[result.columns[j]], 0);
  };
  for (int i = 0; i < result.bias.rows(); ++i) {
    const Vertex u = result.rows[i];
    float* row = result.bias.row(i);
    const float* draws = noise.data() + random.below(noise.size() - columns);
    const float root = std::sqrt(unit * degrees_a[u]);
    for (int j = 0; j < columns; ++j) {
      row[j] = draws[j] - schedule.degree_prior * (root - roots[j]) * (root - roots[j]);
    }
    weighted.for_each_gain(kept, u, [&](Vertex v, float amount) { all[v] += amount; });
    problem.prior.evidence.add_row(u, {}, all);
    take_free_columns(row);
    if (!schedule.from_hints) continue;
    problem.prior.hints.add_row(u, {}, all);
    take_free_columns(result.start.row(i));
  }
  return result;
}

}  // namespace corrmatch::anneal
