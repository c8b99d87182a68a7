// Pairs of graphs that the random models do not make.
#pragma once

#include <vector>

#include "corrmatch/match.hpp"
#include "graph/models.hpp"
#include "graph/random.hpp"
#include "model/problem.hpp"
#include "model/worth.hpp"

namespace corrmatch::test {

/// Preferential attachment: each vertex joins `links` earlier ones, chosen by their degrees.
inline Graph graph_with_hubs(Vertex size, int links, std::uint64_t seed) {
  Random random(seed, 0);
  EdgeList list{.vertices = size, .edges = {{0, 1}}};
  for (Vertex u = 2; u < size; ++u) {
    const std::size_t earlier = list.edges.size();
    for (int link = 0; link < links; ++link) {
      const Edge edge = list.edges[random.below(earlier)];
      list.edges.push_back({u, random.chance(0.5) ? edge.from : edge.to});
    }
  }
  return make_graph(list);
}

/// A problem, and the truth in its orientation.
struct Task {
  Problem problem;
  Matching truth;

  explicit Task(const Instance& instance, const std::vector<Pair>& seeds = {})
      : problem(make_problem({instance.a, instance.b, seeds})),
        truth(problem.swapped ? inverse(instance.truth, instance.b.size()) : instance.truth) {}

  /// The true pairs of the first vertices.
  Matching first_pairs(Vertex count) const {
    Matching some(truth.begin(), truth.begin() + count);
    some.resize(truth.size(), no_vertex);
    return some;
  }
};

inline bool is_whole(const Matching& matching, const Problem& problem) {
  std::vector<bool> taken(problem.b.size());
  for (const Vertex v : matching) {
    if (v < 0 || v >= problem.b.size() || taken[v]) return false;
    taken[v] = true;
  }
  return std::ssize(matching) == problem.a.size();
}

/// Graphs with no edges, one vertex, every edge, one hub, or a path.
inline std::vector<Graph> degenerate_graphs() {
  std::vector<EdgeList> lists{
      {.vertices = 1},  {.vertices = 5},  {.vertices = 2, .edges = {{0, 1}}},
      {.vertices = 12}, {.vertices = 60}, {.vertices = 40}};
  for (Vertex u = 0; u < 12; ++u) {
    for (Vertex x = 0; x < u; ++x) lists[3].edges.push_back({u, x});
  }
  for (Vertex u = 1; u < 60; ++u) lists[4].edges.push_back({0, u});
  for (Vertex u = 1; u < 40; ++u) lists[5].edges.push_back({u - 1, u});
  std::vector<Graph> graphs;
  graphs.reserve(lists.size());
  for (const EdgeList& list : lists) graphs.push_back(make_graph(list));
  return graphs;
}

}  // namespace corrmatch::test
