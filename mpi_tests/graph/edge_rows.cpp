// Graphs from edges in any order, against a map.
#include <map>

#include "graph/random.hpp"
#include "graph/rows.hpp"
#include "support/catch.hpp"

using namespace corrmatch;

TEST_CASE("Rows of every length are sorted and merged, across blocks") {
  Random random(3, 0);
  for (const Vertex size : {2, 255, 256, 257, 3000}) {
    EdgeList list{.vertices = size, .directed = true};
    std::map<std::pair<Vertex, Vertex>, float> expected;
    for (Vertex u = 0; u < size; ++u) {
      for (int left = u % 140; left > 0; --left) {
        const Vertex v = random.below(size);
        list.edges.push_back({u, v});
        list.weights.push_back(static_cast<float>(left));
        if (u != v) expected[{u, v}] += static_cast<float>(left);
      }
    }
    const Graph graph = make_graph(list);
    using Entries = std::vector<std::pair<std::pair<Vertex, Vertex>, float>>;
    Entries found;
    for (Vertex u = 0; u < size; ++u) {
      for_each_arc(graph.layers[0].out, u, [&](Vertex v, float weight) {
        found.push_back({{u, v}, weight});
      });
    }
    CHECK((found == Entries(expected.begin(), expected.end())));
  }
}
