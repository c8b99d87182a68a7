// Preprocessing in one pass over the edges, and a breadth-first search from all seeds in step.
#include "engines/sets/initialise.hpp"

#include <vector>

#include "graph/random.hpp"
#include "graph/rows.hpp"

namespace corrmatch::sets {
namespace {

/// The arcs that `decide(edge, arcs)` appends, called once for each undirected edge.
template <class Decide>
std::vector<Edge> choose_arcs(const Adjacency& graph, const Decide& decide) {
  std::vector<Edge> arcs;
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (const Vertex v : graph.neighbours(u)) {
      if (u < v) decide(Edge{u, v}, arcs);
    }
  }
  return arcs;
}

Edge reversed(Edge arc) { return {arc.to, arc.from}; }

Adjacency rows_of(Vertex size, const std::vector<Edge>& arcs, bool reverse) {
  return make_rows(size, false, [&](const auto& emit) {
    for (const Edge& given : arcs) {
      const Edge arc = reverse ? reversed(given) : given;
      emit(arc.from, arc.to, 1.0F);
    }
  });
}

/// The vertices outside `explored` with at least `least_arcs` arcs into `layer`.
std::vector<Vertex> next_layer(const Arcs& graph, const std::vector<Vertex>& layer,
                               const std::vector<char>& explored, int least_arcs) {
  std::vector<int> arcs(explored.size());
  std::vector<Vertex> next;
  for (const Vertex u : layer) {
    for (const Vertex v : graph.in.neighbours(u)) {
      if (explored[v] == 0 && ++arcs[v] == least_arcs) next.push_back(v);
    }
  }
  return next;
}

}  // namespace

Adjacency thin(const Adjacency& graph, double keep, Random& random) {
  if (keep >= 1) return graph;
  const auto decide = [&](Edge edge, std::vector<Edge>& arcs) {
    if (random.chance(keep)) arcs.insert(arcs.end(), {edge, reversed(edge)});
  };
  return rows_of(graph.size(), choose_arcs(graph, decide), false);
}

Arcs orient(const Adjacency& graph, Random& random) {
  // Two intervals of length ½ that overlap by q/4.
  const double both = density(graph) / 4;
  const std::vector<Edge> chosen = choose_arcs(graph, [&](Edge edge, std::vector<Edge>& arcs) {
    const double draw = random.uniform();
    if (draw < 0.5) arcs.push_back(edge);
    if (draw >= 0.5 - both && draw < 1 - both) arcs.push_back(reversed(edge));
  });
  return {rows_of(graph.size(), chosen, false), rows_of(graph.size(), chosen, true)};
}

numeric::Matrix first_sets(const Arcs& graph, std::span<const Vertex> seeds, int depth,
                           int least_arcs) {
  std::vector<std::vector<Vertex>> layers;
  layers.reserve(seeds.size());
  for (const Vertex seed : seeds) layers.push_back({seed});
  std::vector<char> explored(graph.out.size());
  for (int a = 0; a <= depth; ++a) {
    for (const auto& layer : layers) {
      for (const Vertex v : layer) explored[v] = 1;
    }
    for (auto& layer : layers)
      layer = next_layer(graph, layer, explored, a < depth ? 1 : least_arcs);
  }
  numeric::Matrix members(graph.out.size(), static_cast<int>(seeds.size()));
  for (int k = 0; k < members.columns(); ++k) {
    for (const Vertex v : layers[k]) members(v, k) = 1;
  }
  return members;
}

}  // namespace corrmatch::sets
