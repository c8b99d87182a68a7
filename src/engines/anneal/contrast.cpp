#include "engines/anneal/contrast.hpp"

#include <algorithm>
#include <cmath>

#include "graph/rows.hpp"

namespace corrmatch::anneal {
namespace {

// Standard deviations from the mean that make a pair unusual. Under 1, so that a graph without
// weights always keeps its edges or their complement.
constexpr double unusual = 0.9;

/// Adds the heavy pairs of `rows` to the layer `heavy` of `list`, and the light ones to the next.
void add_unusual(const Adjacency& rows, std::uint16_t heavy, EdgeList& list) {
  const double pairs = rows.size() * (rows.size() - 1.0);
  double mean = 0;
  double square = 0;
  for (std::int64_t arc = 0; arc < rows.arcs(); ++arc) {
    mean += rows.weight(arc) / pairs;
    square += std::pow(rows.weight(arc), 2) / pairs;
  }
  const double deviation = std::sqrt(std::max(square - mean * mean, 1e-9));
  for (Vertex u = 0; u < rows.size(); ++u) {
    for (Vertex x = list.directed ? 0 : u; x < rows.size(); ++x) {
      const double score = (entry(rows, u, x) - mean) / deviation;
      if (x == u || std::abs(score) < unusual) continue;
      list.edges.push_back({u, x});
      list.weights.push_back(static_cast<float>(std::abs(score)));
      list.layers.push_back(score > 0 ? heavy : heavy + 1);
    }
  }
}

Graph contrasted(const Problem& problem, Adjacency Term::*side) {
  EdgeList list{.vertices = (problem.objective.terms.front().*side).size(),
                .directed = problem.a.directed};
  for (std::size_t term = 0; term < problem.objective.terms.size(); term += list.directed ? 2 : 1) {
    add_unusual(problem.objective.terms[term].*side,
                static_cast<std::uint16_t>(list.layer_names.size()), list);
    for (const char* name : {"heavy ", "light "}) {
      list.layer_names.push_back(name + std::to_string(term));
    }
  }
  return make_graph(std::move(list));
}

}  // namespace

Problem contrasted(const Problem& problem) {
  Problem result = problem;
  result.a = contrasted(problem, &Term::a);
  result.b = contrasted(problem, &Term::b);
  result.profile = make_profile(result.a.skeleton, result.b.skeleton);
  result.profile.like_model = false;
  result.objective = make_objective(result.a, result.b, default_weight_power);
  return result;
}

}  // namespace corrmatch::anneal
