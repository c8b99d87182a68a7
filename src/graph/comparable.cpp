#include "graph/comparable.hpp"

namespace corrmatch {

void make_comparable(Graph& a, Graph& b) {
  const bool directed = a.directed && b.directed;
  const bool layered = std::any_of(a.layers.begin(), a.layers.end(), [&](const Layer& layer) {
    return find_layer(b, layer.name) != nullptr;
  });
  for (Graph* graph : {&a, &b}) {
    if (graph->directed != directed || (!layered && graph->layers.size() > 1)) {
      EdgeList list = edge_list(*graph);
      list.directed = directed;
      if (!layered) list.layers.clear();
      *graph = make_graph(std::move(list));
    }
    if (!layered) graph->layers.front().name.clear();
  }
}

const Layer* find_layer(const Graph& graph, const std::string& name) {
  const auto found = std::find_if(graph.layers.begin(), graph.layers.end(),
                                  [&](const Layer& layer) { return layer.name == name; });
  return found == graph.layers.end() ? nullptr : &*found;
}

}  // namespace corrmatch
