// Confidence and alternatives, against symmetry, brute force and known truths.
#include <algorithm>
#include <cmath>
#include <set>

#include "graph/models.hpp"
#include "graphs.hpp"
#include "refine/refine.hpp"
#include "support/catch.hpp"

using namespace corrmatch;
using namespace corrmatch::testing;

namespace {

constexpr Vertex core = 100;

/// Two noisy views of a rigid core, each with the `extra` edges, which reach up to `size` vertices.
Input decorated(Vertex size, const std::vector<Edge>& extra) {
  Random random(1, 0);
  std::vector<Edge> b = random_edges(core, random, [](int, int) { return 0.15; }).edges;
  std::vector<Edge> a = b;
  std::erase_if(a, [&](Edge) { return random.chance(0.1); });
  std::erase_if(b, [&](Edge) { return random.chance(0.02); });
  a.insert(a.end(), extra.begin(), extra.end());
  b.insert(b.end(), extra.begin(), extra.end());
  return {graph_of(size, a), graph_of(size, b)};
}

/// Twins 100 and 101, and pendant paths 102–103 and 104–105.
const std::vector<Edge> twins_and_paths{{100, 1}, {100, 2}, {100, 3}, {101, 1},   {101, 2},
                                        {101, 3}, {102, 4}, {104, 4}, {102, 103}, {104, 105}};

}  // namespace

TEST_CASE("in an exact copy a row's confidence is one over its orbit") {
  const Vertex n = 7;
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed, 0);
    const Graph graph = make_graph(random_edges(n, random, [](int, int) { return 0.35; }));
    const Problem problem = make_problem({graph, graph});
    std::vector<std::set<Vertex>> orbits(n);
    Matching matching = identity(n);
    do {
      if (worth(problem, matching).overlap < graph.edges()) continue;
      for (Vertex u = 0; u < n; ++u) orbits[u].insert(matching[u]);
    } while (std::next_permutation(matching.begin(), matching.end()));
    const auto confidence = judged({graph, graph}, identity(n)).confidence;
    for (Vertex u = 0; u < n; ++u) CHECK(confidence[u] == Approx(1.0 / orbits[u].size()));
  }
}

TEST_CASE("symmetric vertices of noisy graphs share their probability") {
  std::vector<Edge> extra = twins_and_paths;
  for (const Vertex first : {106, 110}) {
    for (Vertex i = 0; i < 4; ++i) {
      for (Vertex j = 0; j < i; ++j) extra.push_back({first + i, first + j});
    }
  }
  const auto confidence = judged(decorated(124, extra), identity(124)).confidence;
  CHECK(mean({confidence.begin(), confidence.begin() + core}) > 0.97);
  CHECK(confidence[100] == confidence[101]);
  for (Vertex u = 100; u < 106; ++u)
    CHECK(confidence[u] == Approx(0.5).margin(u < 102 ? 0.03 : 0.12));
  for (Vertex u = 106; u < 114; ++u) CHECK(confidence[u] == Approx(0.125).margin(0.04));
  for (Vertex u = 114; u < 124; ++u) CHECK(confidence[u] == Approx(0.1).margin(0.05));
}

TEST_CASE("a regular graph is rigid or symmetric, as the case may be") {
  const Graph rigid = random_pair("regular", 200, 4, 1, 2).a;
  CHECK(mean(judged({rigid, rigid}, identity(200)).confidence) > 0.99);
  std::vector<Edge> edges(200);
  for (Vertex u = 0; u < 200; ++u) edges[u] = {u, (u + 1) % 200};
  const Graph ring = graph_of(200, edges);
  CHECK(mean(judged({ring, ring}, identity(200)).confidence) == Approx(1.0 / 200));
}

TEST_CASE("seeds and similarity break symmetries") {
  Input input = decorated(106, twins_and_paths);
  SECTION("seeds") {
    input.seeds = {{100, 100}};
    const auto confidence = judged(input, identity(106)).confidence;
    CHECK(confidence[100] == 1);
    CHECK(confidence[101] > 0.95);
  }
  SECTION("similarity") {
    for (Vertex u = 0; u < 106; ++u) input.similarity.push_back({u, u, 0.2});
    CHECK(mean(judged(input, identity(106)).confidence) > 0.96);
  }
  SECTION("similarity without edges") {
    input = {graph_of(10, {}), graph_of(10, {})};
    for (Vertex u = 0; u < 6; ++u) input.similarity.push_back({u, u, 3});
    const auto confidence = judged(input, identity(10)).confidence;
    CHECK(confidence[0] > 0.95);
    CHECK(confidence[9] == Approx(0.25).margin(0.02));
  }
}

TEST_CASE("confidence is calibrated on sparse model graphs") {
  double claimed[3] = {};
  double right[3] = {};
  double rows[3] = {};
  for (int seed = 0; seed < 8; ++seed) {
    const Instance pair = correlated_pair(300, 4, 0.78, seed);
    const Result result = match({pair.a, pair.b}, {.threads = 1});
    CHECK(result.judgement.verdict == Verdict::matched);
    for (const auto [u, v, confidence] : result.rows) {
      const int bin = (confidence > 0.1) + (confidence > 0.9);
      claimed[bin] += confidence;
      right[bin] += v == pair.truth[u];
      ++rows[bin];
    }
  }
  CHECK(rows[2] > 0.7 * 8 * 300);
  CHECK(right[2] == Approx(claimed[2]).epsilon(0.01));
  CHECK(right[1] / rows[1] == Approx(claimed[1] / rows[1]).margin(0.15));
}

TEST_CASE("vertices without a partner are doubted") {
  Random random(3, 0);
  const auto parent = random_edges(460, random, [](int, int) { return 0.03; }).edges;
  // The graphs share vertices 0 to 339, and each has 60 of its own.
  const auto view = [&](Vertex absent) {
    std::vector<Edge> edges;
    const auto number = [](Vertex u) { return u < 400 ? u : u - 60; };
    const auto seen = [&](Vertex u) { return u < absent || u >= absent + 60; };
    for (const auto [u, x] : parent) {
      if (seen(u) && seen(x) && random.chance(0.95)) edges.push_back({number(u), number(x)});
    }
    return graph_of(400, edges);
  };
  const Graph a = view(340);
  const Problem problem = make_problem({a, view(400)});
  const Matching found =
      refine::polish(problem, refine::seeded_matching(problem, identity(400)), 1);
  const auto result = assessed(problem, found);
  CHECK(result.judgement.verdict == Verdict::matched);
  CHECK(mean({result.confidence.begin(), result.confidence.begin() + 340}) > 0.95);
  CHECK(mean({result.confidence.begin() + 340, result.confidence.end()}) < 0.15);
}

TEST_CASE("alternatives are distinct, ordered, and agree with the confidence") {
  Input input = decorated(106, twins_and_paths);
  input.seeds = {{0, 0}};
  const auto result = judged(input, identity(106), {.alternatives = 3});
  REQUIRE(result.alternatives.size() == 1 + 3 * 105);
  for (Vertex u = 1; u < 106; ++u) {
    const ScoredPair* row = &result.alternatives[3 * u - 2];
    CHECK(std::set{row[0].a, row[1].a, row[2].a} == std::set{u});
    CHECK(std::set{0, row[0].b, row[1].b, row[2].b}.size() == 4);
    CHECK(row[0] == ScoredPair{u, u, result.confidence[u]});
    CHECK(row[1].score >= row[2].score);
    CHECK(row[0].score + row[1].score + row[2].score <= 1.001);
  }
  CHECK(result.alternatives[3 * 100 - 1] == ScoredPair{100, 101, result.confidence[100]});
}

TEST_CASE("two swapped rows are doubted, and their true partners offered") {
  Matching matching = identity(core);
  std::swap(matching[5], matching[6]);
  const auto result = judged(decorated(core, {}), matching, {.alternatives = 1});
  CHECK(result.confidence[5] < 0.01);
  CHECK(result.alternatives[5].b == 5);
  CHECK(result.alternatives[6].b == 6);
}

TEST_CASE("degenerate graphs get finite figures, the same each time") {
  Random random(0, 0);
  const std::vector<Graph> graphs{
      graph_of(1, {}),
      graph_of(5, {}),
      graph_of(2, {{0, 1}}),
      graph_of(6, {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}),
      make_graph(random_edges(6, random, [](int, int) { return 1; })),
      make_graph(random_edges(40, random, [](int, int) { return 0.2; }))};
  for (const Graph& a : graphs) {
    for (const Graph& b : graphs) {
      const Problem problem = make_problem({a, b});
      const Matching matching = identity(problem.a.size());
      const auto result = assessed(problem, matching, {.alternatives = 100});
      CHECK(result.confidence == assessed(problem, matching, {.alternatives = 100}).confidence);
      CHECK(std::ssize(result.alternatives) == std::int64_t{problem.a.size()} * problem.b.size());
      for (const float confidence : result.confidence) CHECK((0 <= confidence && confidence <= 1));
      for (const ScoredPair& pair : result.alternatives)
        CHECK((0 <= pair.score && pair.score <= 1));
      const Judgement& judgement = result.judgement;
      for (const Estimate e : {judgement.rho, judgement.lost_a, judgement.lost_b}) {
        CHECK((0 <= e.low && e.low <= e.value && e.value <= e.high && e.high <= 1));
      }
      for (const Evidence& evidence : judgement.evidence) CHECK(std::isfinite(evidence.value));
    }
  }
}
