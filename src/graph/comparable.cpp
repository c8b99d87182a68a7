#include "graph/comparable.hpp"

namespace corrmatch {

std::vector<std::string> make_comparable(Graph& a, Graph& b) {
  std::vector<std::string> notes;
  const bool directed = a.directed && b.directed;
  const bool layered = std::any_of(a.layers.begin(), a.layers.end(), [&](const Layer& layer) {
    return find_layer(b, layer.name) != nullptr;
  });
  for (Graph* graph : {&a, &b}) {
    const std::string label = graph == &a ? "A" : "B";
    const bool undirects = graph->directed != directed;
    const bool merges = !layered && graph->layers.size() > 1;
    if (undirects) notes.push_back("Only " + label + " is directed, so its direction was dropped.");
    if (merges)
      notes.push_back("The graphs share no layer, so the layers of " + label + " were merged.");
    if (undirects || merges) {
      EdgeList list = edge_list(*graph);
      list.directed = directed;
      if (!layered) list.layers.clear();
      *graph = make_graph(std::move(list));
    }
    if (!layered) graph->layers.front().name.clear();
  }
  return notes;
}

const Layer* find_layer(const Graph& graph, const std::string& name) {
  const auto found = std::find_if(graph.layers.begin(), graph.layers.end(),
                                  [&](const Layer& layer) { return layer.name == name; });
  return found == graph.layers.end() ? nullptr : &*found;
}

}  // namespace corrmatch
