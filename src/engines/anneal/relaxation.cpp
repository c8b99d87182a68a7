#include "engines/anneal/relaxation.hpp"

#include <algorithm>
#include <cmath>

#include "graph/overlap.hpp"
#include "graph/rows.hpp"
#include "refine/gains.hpp"

namespace corrmatch::anneal {
namespace {

using refine::for_each_arc;

// A greater score settles a pair no more surely, and would swamp the field's precision.
constexpr float decisive = 1e4F;

/// Breadth first, so that rows which are multiplied one after another share their neighbours.
std::vector<Vertex> free_vertices(const Adjacency& graph, const Matching& partners) {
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

/// The graph on the vertices `free`, numbered by their `positions` there.
Adjacency induced(const Adjacency& graph, const std::vector<Vertex>& free,
                  const Matching& positions) {
  return make_rows(static_cast<Vertex>(free.size()), true, [&](const auto& emit) {
    for (const Vertex u : free) {
      for_each_arc(graph, u, [&](Vertex x, float weight) {
        if (positions[x] != no_vertex) emit(positions[u], positions[x], weight);
      });
    }
  });
}

}  // namespace

Relaxation relax(const Problem& problem, const Matching& kept, const Schedule& schedule,
                 Random& random) {
  Problem weighted = problem;
  const auto degrees_a = reweight(weighted.terms, &Term::a, problem.a.skeleton, schedule);
  const auto degrees_b = reweight(weighted.terms, &Term::b, problem.b.skeleton, schedule);
  Relaxation result;
  result.rows = free_vertices(problem.a.skeleton, kept);
  result.columns = free_vertices(problem.b.skeleton, inverse(kept, problem.b.size()));
  const Matching row_of = inverse(result.rows, problem.a.size());
  const Matching column_of = inverse(result.columns, problem.b.size());
  for (const Term& term : weighted.terms) {
    result.terms.push_back(
        {induced(term.a, result.rows, row_of), induced(term.b, result.columns, column_of)});
  }

  const auto columns = static_cast<int>(result.columns.size());
  result.bias = numeric::Matrix(static_cast<int>(result.rows.size()), columns);
  const auto unit_a = static_cast<float>(1 + mean_degree(problem.a.skeleton));
  const auto unit_b =
      schedule.relative_degrees ? unit_a : static_cast<float>(1 + mean_degree(problem.b.skeleton));
  std::vector<float> roots;
  for (const Vertex v : result.columns) roots.push_back(std::sqrt(unit_b * degrees_b[v]));
  // Each row reads one list of random numbers from a place of its own.
  std::vector<float> noise(std::size_t{8} * columns);
  for (float& value : noise) value = schedule.noise * static_cast<float>(random.normal());
  for (const Vertex u : result.rows) {
    float* row = result.bias.row(row_of[u]);
    const float* draws = noise.data() + random.below(noise.size() - columns);
    const float root = std::sqrt(unit_a * degrees_a[u]);
    for (int j = 0; j < columns; ++j) {
      row[j] = draws[j] - schedule.degree_prior * (root - roots[j]) * (root - roots[j]);
    }
    const auto add = [&](Vertex v, float amount) {
      if (column_of[v] != no_vertex) row[column_of[v]] += std::clamp(amount, -decisive, decisive);
    };
    refine::for_each_gain(weighted, &Term::a, &Term::b, kept, u, add);
    if (problem.similarity.arcs() > 0) for_each_arc(problem.similarity, u, add);
  }
  return result;
}

}  // namespace corrmatch::anneal
