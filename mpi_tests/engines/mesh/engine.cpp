// Graphs with geometry: whole ones, a part of one, and from seeds.
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"

using namespace corrmatch;
using namespace corrmatch::test;

namespace {

Graph small_world(Vertex size, std::uint64_t seed) {
  Random random(seed, 0);
  EdgeList list{.vertices = size};
  for (Vertex u = 0; u < size; ++u) {
    for (Vertex step = 1; step <= 4; ++step)
      list.edges.push_back({u, random.chance(0.08) ? random.below(size) : (u + step) % size});
  }
  return make_graph(list);
}

double share_of_true_overlap(const Result& result, const Instance& pair) {
  const Task task(pair);
  return static_cast<double>(result.common_edges) /
         static_cast<double>(worth(task.problem, task.truth).overlap);
}

}  // namespace

TEST_CASE("a default run matches graphs with geometry by guessed neighbours") {
  const Instance pair = GENERATE(random_pair("geometric", 1500, 11, 0.9, 1),
                                 noisy_copies(small_world(800, 2), 0.9, 0.9, 2));
  const Result result = match({pair.a, pair.b}, {.threads = 1});
  CHECK(result.engine == "mesh");
  CHECK(share_of_true_overlap(result, pair) > 0.99);
  CHECK(right(result, pair) > 0.8);
}

TEST_CASE("mesh keeps seeds and grows from them, on any number of threads") {
  const Instance pair = noisy_copies(small_world(500, 3), 0.9, 0.9, 3);
  Input input{pair.a, pair.b};
  for (Vertex u = 0; u < 6; ++u) input.seeds.push_back({u, pair.truth[u]});
  const Result result = match(input, {.engine = "mesh", .candidates = 1, .threads = 1});
  CHECK(share_of_true_overlap(result, pair) > 0.99);
  CHECK(result.rows[5].b == pair.truth[5]);
  const auto guessed = [&](int threads) {
    return match({pair.a, pair.b}, {.engine = "mesh", .candidates = 1, .threads = threads}).rows;
  };
  CHECK((guessed(1) == guessed(2)));
}

TEST_CASE("mesh gives every vertex of a degenerate graph a partner") {
  for (const Graph& graph : degenerate_graphs()) {
    const Graph path = degenerate_graphs().back();
    CHECK(std::ssize(match({graph, path}, {.engine = "mesh", .candidates = 2}).rows) ==
          std::min(graph.size(), path.size()));
  }
}
