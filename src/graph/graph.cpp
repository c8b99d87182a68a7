#include "corrmatch/graph.hpp"

#include <cmath>

#include "corrmatch/attributes.hpp"
#include "corrmatch/error.hpp"
#include "graph/edge_rows.hpp"

namespace corrmatch {
namespace {

void check_finite(std::span<const float> weights) {
  if (!std::all_of(weights.begin(), weights.end(), [](float w) { return std::isfinite(w); })) {
    throw InputError("an edge's weight is not finite in single precision");
  }
}

void check(const EdgeList& list) {
  const std::size_t count = list.edges.size();
  if (count > max_arcs / 2) {
    throw InputError("the graph has " + std::to_string(count) + " edges, and the limit is " +
                     std::to_string(max_arcs / 2));
  }
  if (list.vertices < 0 || (!list.weights.empty() && list.weights.size() != count) ||
      (!list.layers.empty() && list.layers.size() != count) ||
      (!list.names.empty() && list.names.offsets.size() != list.vertices + std::size_t{1})) {
    throw InputError("weights and layers need one entry for each edge, and names for each vertex");
  }
  for (const auto [from, to] : list.edges) {
    // As unsigned numbers, negative ones are too large.
    if (std::max<std::uint32_t>(from, to) >= static_cast<std::uint32_t>(list.vertices)) {
      throw InputError("the edge (" + std::to_string(from) + ", " + std::to_string(to) +
                       ") is outside a graph of " + std::to_string(list.vertices) + " vertices");
    }
  }
  for (const auto layer : list.layers) {
    if (layer >= list.layer_names.size()) throw InputError("an edge's layer has no name");
  }
  check_finite(list.weights);
}

}  // namespace

std::int64_t Graph::edges() const {
  std::int64_t arcs = 0;
  for (const Layer& layer : layers) arcs += layer.out.arcs();
  return directed ? arcs : arcs / 2;
}

std::string Graph::name(Vertex u) const {
  return names.empty() ? std::to_string(u) : std::string(names[u]);
}

Graph make_graph(EdgeList list, Dropped* dropped) {
  check(list);
  Graph graph;
  graph.directed = list.directed;
  graph.weighted = !list.weights.empty();
  if (list.layers.empty()) list.layer_names.resize(1);
  for (std::size_t i = 0; i < list.layer_names.size(); ++i) {
    const int layer = list.layers.empty() ? all_layers : static_cast<int>(i);
    const Adjacency out = rows_of(list, layer, true, !list.directed, graph.weighted);
    check_finite(out.weights);
    graph.layers.push_back(
        {list.layer_names[i], out,
         list.directed ? rows_of(list, layer, false, true, graph.weighted) : out});
  }
  const Adjacency& first = graph.layers.front().out;
  graph.skeleton = graph.layers.size() == 1 && !graph.directed
                       ? Adjacency{first.offsets, first.targets, {}}
                       : rows_of(list, all_layers, true, true, false);
  graph.names = std::move(list.names);
  for (Attribute& attribute : list.attributes) set_attribute(graph, std::move(attribute));
  if (dropped != nullptr) {
    dropped->self_loops = std::count_if(list.edges.begin(), list.edges.end(),
                                        [](Edge edge) { return edge.from == edge.to; });
    dropped->repeated_edges = std::ssize(list.edges) - dropped->self_loops - graph.edges();
  }
  return graph;
}

EdgeList edge_list(const Graph& graph) {
  EdgeList list{.vertices = graph.size(), .directed = graph.directed, .names = graph.names};
  list.attributes = graph.attributes;
  list.edges.reserve(graph.edges());
  for (const Layer& layer : graph.layers) {
    for (Vertex u = 0; u < graph.size(); ++u) {
      for (auto arc = layer.out.offsets[u]; arc < layer.out.offsets[u + 1]; ++arc) {
        if (!graph.directed && layer.out.targets[arc] < u) continue;
        list.edges.push_back({u, layer.out.targets[arc]});
        if (graph.weighted) list.weights.push_back(layer.out.weight(arc));
        if (graph.layers.size() > 1) list.layers.push_back(list.layer_names.size());
      }
    }
    list.layer_names.push_back(layer.name);
  }
  return list;
}

}  // namespace corrmatch
