// Identical graphs of every shape, and graphs that only look identical.
#include "support/catch.hpp"
#include "support/instances.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

/// Copies of a ring in which each vertex is joined to those that are `steps` ahead.
EdgeList rings(Vertex copies, Vertex length, const std::vector<Vertex>& steps) {
  EdgeList list{.vertices = copies * length};
  for (Vertex u = 0; u < list.vertices; ++u) {
    for (const Vertex step : steps)
      list.edges.push_back({u, u / length * length + (u + step) % length});
  }
  return list;
}

std::vector<EdgeList> symmetric_graphs() {
  std::vector lists{rings(1, 300, {1}),
                    rings(7, 9, {1}),
                    rings(1, 225, {1, 15}),
                    rings(3, 13, {1, 3, 4}),
                    edge_list(random_pair("regular", 250, 3, 1, 1).a),
                    edge_list(correlated_pair(900, 1.5, 1, 1).a)};
  EdgeList& tree = lists.emplace_back(EdgeList{.vertices = 511});
  for (Vertex u = 1; u < tree.vertices; ++u) tree.edges.push_back({u, (u - 1) / 2});
  for (const Graph& graph : degenerate_graphs()) lists.push_back(edge_list(graph));
  return lists;
}

}  // namespace

TEST_CASE("identical graphs are matched exactly, with direction, weights, layers and seeds") {
  const int labels = GENERATE(range(0, 5));
  for (EdgeList list : symmetric_graphs()) {
    list.directed = labels == 1;
    if (labels == 3) list.layer_names = {"x", "y"};
    for (std::size_t i = 0; i < list.edges.size(); ++i) {
      if (labels == 2) list.weights.push_back(i % 3 == 0 ? 4 : 1);
      if (labels == 3) list.layers.push_back(i % 3 == 0 ? 1 : 0);
    }
    const Instance pair = noisy_copies(make_graph(list), 1, 1, 3);
    Input input{pair.a, pair.b};
    if (labels == 4) input.seeds = {{0, pair.truth[0]}};
    const Result result = match(input, {.threads = 1});
    INFO(labels << " on " << list.vertices << " vertices");
    CHECK(result.common_edges == pair.a.edges());
    CHECK((result.engine == "exact") == !list.edges.empty());
    const Task task(pair);
    CHECK(result.objective == Approx(worth(task.problem, task.truth).objective));
    if (labels == 4) CHECK(result.rows[0].b == pair.truth[0]);
  }
}

TEST_CASE("graphs that hashing cannot tell apart go on to the other engines") {
  const Graph two = make_graph(rings(2, 30, {1}));
  const Graph one = make_graph(rings(1, 60, {1}));
  const Result result = match({two, one}, {.threads = 1});
  CHECK(result.engine != "exact");
  CHECK(result.common_edges >= 54);  // Each ring loses an edge at best.
  CHECK(result.common_edges <= 58);
}
