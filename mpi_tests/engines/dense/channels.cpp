// Direction, layers and weights in the iteration, a part of a graph, and structure that says
// nothing.
#include "model/channels.hpp"

#include "model/residual.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

Graph changed(const Graph& graph, const std::function<void(EdgeList&)>& change) {
  EdgeList list = edge_list(graph);
  change(list);
  return make_graph(list);
}

double right_in_opening(const Instance& pair) {
  return right(match({pair.a, pair.b}, {.candidates = 3, .threads = 1}), pair);
}

}  // namespace

TEST_CASE("direction solves a correlation that the skeletons cannot") {
  Instance pair = random_pair("er", 300, 40, 0.53, 1, {}, true);
  CHECK(right_in_opening(pair) == 1);
  for (Graph* graph : {&pair.a, &pair.b})
    *graph = changed(*graph, [](EdgeList& list) { list.directed = false; });
  CHECK(right_in_opening(pair) < 0.1);
}

TEST_CASE("weights do so too, and a few wild ones do no harm") {
  Instance pair = random_pair("gaussian", 200, 199, 0.7, 2);
  CHECK(has_random_weights(Task(pair).problem));
  CHECK(right_in_opening(pair) == 1);
  pair.a =
      changed(pair.a, [](EdgeList& list) { std::fill_n(list.weights.begin() + 500, 9, 1e30F); });
  CHECK(right(match({pair.a, pair.b}, {.threads = 1}), pair) == 1);
}

TEST_CASE("kinds of edge that coincide are one channel") {
  Instance pair = correlated_pair(200, 30, 0.8, 3);
  for (Graph* graph : {&pair.a, &pair.b}) {
    *graph = changed(*graph, [](EdgeList& list) {
      list.directed = true;
      for (const Edge edge : std::vector(list.edges)) list.edges.push_back({edge.to, edge.from});
    });
  }
  CHECK(make_channels(Task(pair).problem).size() == 1);
  CHECK(right_in_opening(pair) == 1);
}

TEST_CASE("half of a random graph is found in the whole") {
  CHECK(right_in_opening(drop_vertices(correlated_pair(500, 50, 0.99, 4), 0.5, 0, 4)) == 1);
}

TEST_CASE("a vertex joined to all, and dense blocks, are set aside") {
  const Graph with_hub = changed(correlated_pair(4000, 8, 1, 5).a, [](EdgeList& list) {
    for (Vertex u = 1; u < list.vertices; ++u) list.edges.push_back({0, u});
  });
  const Graph blocks = random_pair("blocks", 200, 51, 1, 5, {4, 0.15}).a;
  for (const Graph& graph : {with_hub, blocks}) {
    const Instance pair = noisy_copies(graph, 0.93, 0.93, 5);
    CHECK(residual(Task(pair).problem).has_value());
    const Result result = match({pair.a, pair.b}, {.threads = 1});
    CHECK(right(result, pair) > 0.99);
    CHECK(result.rows[0].b == pair.truth[0]);
  }
  const Graph network = graph_with_hubs(2000, 4, 5);
  CHECK(!residual(make_problem({network, network})).has_value());
}
