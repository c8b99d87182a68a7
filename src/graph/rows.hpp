// Compressed rows: building them from entries in any order, and the everyday questions.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Sorts each row and merges its repeated targets, adding their weights.
Adjacency merge_rows(std::vector<std::uint32_t> offsets, std::vector<Vertex> targets,
                     std::vector<float> weights);

/// `entries(emit)` calls `emit(row, target, weight)` for each entry. It is called twice.
template <class Entries>
Adjacency make_rows(Vertex rows, bool weighted, const Entries& entries) {
  std::vector<std::uint32_t> offsets(rows + std::size_t{2});
  entries([&](Vertex row, Vertex, float) { ++offsets[row + std::size_t{2}]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Vertex> targets(offsets.back());
  std::vector<float> weights(weighted ? offsets.back() : 0);
  entries([&](Vertex row, Vertex target, float weight) {
    const std::uint32_t slot = offsets[row + 1]++;
    targets[slot] = target;
    if (weighted) weights[slot] = weight;
  });
  offsets.pop_back();
  return merge_rows(std::move(offsets), std::move(targets), std::move(weights));
}

/// Calls `visit(target, weight)` for each entry of a row.
template <class Visit>
void for_each_arc(const Adjacency& rows, Vertex u, const Visit& visit) {
  for (auto arc = rows.offsets[u]; arc < rows.offsets[u + 1]; ++arc) {
    visit(rows.targets[arc], rows.weight(arc));
  }
}

/// The weight at (u, v), or 0.
inline float entry(const Adjacency& rows, Vertex u, Vertex v) {
  const std::int64_t arc = rows.find(u, v);
  return arc < 0 ? 0.0F : rows.weight(arc);
}

inline double mean_degree(const Adjacency& graph) {
  return static_cast<double>(graph.arcs()) / std::max(graph.size(), 1);
}

/// The share of the pairs of vertices that are joined.
inline double density(const Adjacency& graph) {
  return mean_degree(graph) / std::max(graph.size() - 1, 1);
}

/// The vertices that are in none of `pairs`, by falling degree. Ties keep their order.
std::vector<Vertex> by_degree(const Adjacency& graph, std::span<const Pair> pairs = {},
                              Vertex Pair::*side = &Pair::a);

/// The graph among `members`, numbered by their positions there.
Adjacency induced(const Adjacency& graph, const std::vector<Vertex>& members);

/// The neighbours of `pair.a` whose partners are neighbours of `pair.b`.
Vertex common_neighbours(const Adjacency& a, const Adjacency& b, const Matching& matching,
                         Pair pair);

}  // namespace corrmatch
