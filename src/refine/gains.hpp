// What a vertex would add to the objective with each possible partner, the other pairs unchanged.
#pragma once

#include <cstddef>

#include "graph/problem.hpp"

namespace corrmatch::refine {

/// The term whose matrices are the transposes of this one's.
inline const Term& transposed(const Problem& problem, std::size_t term) {
  return problem.terms[problem.a.directed ? term ^ 1U : term];
}

/// Calls `visit(target, weight)` for each entry of a row.
template <class Visit>
void for_each_arc(const Adjacency& graph, Vertex u, const Visit& visit) {
  const Vertex* targets = graph.targets.data();
  const std::uint32_t last = graph.offsets[u + 1];
  if (graph.weights.empty()) {
    for (std::uint32_t arc = graph.offsets[u]; arc < last; ++arc) visit(targets[arc], 1.0F);
  } else {
    const float* weights = graph.weights.data();
    for (std::uint32_t arc = graph.offsets[u]; arc < last; ++arc) visit(targets[arc], weights[arc]);
  }
}

/// Calls `add(v, amount)` once for each edge of `u` that the partner v would make common.
/// `partners` leads from the side of `u`, which is `from`, to the side `to`.
template <class Add>
void for_each_gain(const Problem& problem, Adjacency Term::*from, Adjacency Term::*to,
                   const Matching& partners, Vertex u, const Add& add) {
  for (std::size_t term = 0; term < problem.terms.size(); ++term) {
    const Adjacency& back = transposed(problem, term).*to;
    for_each_arc(problem.terms[term].*from, u, [&](Vertex x, float first) {
      if (partners[x] == no_vertex) return;
      for_each_arc(back, partners[x], [&](Vertex v, float second) { add(v, first * second); });
    });
  }
}

/// The entry (u, v) of a sparse matrix, which may have no rows at all.
inline float entry(const Adjacency& matrix, Vertex u, Vertex v) {
  const std::int64_t arc = matrix.arcs() == 0 ? -1 : matrix.find(u, v);
  return arc < 0 ? 0.0F : matrix.weight(arc);
}

}  // namespace corrmatch::refine
