// Whole runs on pairs that fit in more than one way, and on seeds that are partly wrong.
#include <algorithm>
#include <cmath>
#include <complex>

#include "graph/models.hpp"
#include "graphs.hpp"
#include "support/catch.hpp"

using namespace corrmatch;
using namespace corrmatch::testing;

namespace {

/// Two views that each keep a share of the edges. B's vertices are shuffled.
Instance views(const EdgeList& whole, double keep, Random& random) {
  const Matching truth = random.permutation(whole.vertices);
  std::vector<Edge> a;
  std::vector<Edge> b;
  for (const auto [u, x] : whole.edges) {
    if (random.chance(keep)) a.push_back({u, x});
    if (random.chance(keep)) b.push_back({truth[u], truth[x]});
  }
  return {graph_of(whole.vertices, a), graph_of(whole.vertices, b), truth};
}

EdgeList geometric(Vertex size, double radius, Random& random) {
  std::vector<std::complex<double>> points(size);
  for (auto& point : points) point = {random.uniform(), random.uniform()};
  return random_edges(size, random,
                      [&](int u, int x) { return std::abs(points[u] - points[x]) < radius; });
}

/// Vertices 2k and 2k + 1 are each other's mirror images.
EdgeList mirrored(Vertex size, Random& random) {
  const auto chance = [](int u, int x) { return 2.5 / std::sqrt((u + 2.0) * (x + 2)) + 0.01; };
  EdgeList whole{.vertices = size};
  for (const auto [u, x] : random_edges(size / 2, random, chance).edges) {
    const Vertex across = random.chance(0.2) ? 1 : 0;
    whole.edges.push_back({2 * u, 2 * x + across});
    whole.edges.push_back({2 * u + 1, 2 * x + 1 - across});
  }
  return whole;
}

std::ptrdiff_t sure_rows(const Result& result) {
  return std::ranges::count_if(result.rows, [](ScoredPair row) { return row.score >= 0.9; });
}

}  // namespace

TEST_CASE("unrelated graphs with the same geometry are no match, and related ones are") {
  const int seed = GENERATE(0, 1, 2);
  const double radius = GENERATE(0.15, 0.3);
  CAPTURE(seed, radius);
  Random random(seed, 0);
  const Instance pair = views(geometric(150, radius, random), 0.95, random);
  const Result unrelated = match({pair.a, make_graph(geometric(150, radius, random))});
  CHECK(unrelated.judgement.verdict == Verdict::no_match);
  CHECK(unrelated.ending != Ending::solved);
  CHECK(sure_rows(unrelated) == 0);
  CHECK(match({pair.a, pair.b}).judgement.verdict == Verdict::matched);
}

TEST_CASE("a mirror image is a rival, until a seed decides") {
  const Vertex n = 160;
  Random random(GENERATE(0, 1, 2), 0);
  const Instance pair = views(mirrored(n, random), 0.9, random);
  const Result torn = match({pair.a, pair.b}, {.alternatives = 2});
  const Rival rival = torn.judgement.rival.value_or(Rival());
  REQUIRE(rival.rows > 0.9 * n);
  CHECK(sure_rows(torn) == 0);
  const auto listed = std::ranges::count_if(torn.alternatives, [&](ScoredPair row) {
    return row.score > 0.1 && (row.b == pair.truth[row.a] || row.b == pair.truth[row.a ^ 1]);
  });
  CHECK(listed > 1.7 * n);

  const Result decided =
      match({.a = pair.a, .b = pair.b, .seeds = {{rival.check, pair.truth[rival.check]}}});
  CHECK_FALSE(decided.judgement.rival);
  const auto sure_and_right = std::ranges::count_if(
      decided.rows, [&](ScoredPair row) { return row.score >= 0.9 && row.b == pair.truth[row.a]; });
  CHECK(sure_and_right > 0.8 * n);
  CHECK(sure_and_right >= sure_rows(decided) - 2);
}

TEST_CASE("an exact symmetry is no rival") {
  Random random(3, 0);
  const Instance pair = views(mirrored(160, random), 1, random);
  const Result result = match({pair.a, pair.b});
  CHECK(result.judgement.verdict == Verdict::matched);
  CHECK_FALSE(result.judgement.rival);
  CHECK(sure_rows(result) == 0);
}

TEST_CASE("wrong seeds are kept, and doubted") {
  Random random(4, 0);
  const Instance pair = GENERATE(true, false) ? correlated_pair(200, 12, 0.85, 4)
                                              : views(geometric(200, 0.15, random), 0.95, random);
  Input input{pair.a, pair.b};
  for (Vertex u = 0; u < 20; ++u) input.seeds.push_back({u, pair.truth[u < 4 ? u + 100 : u]});
  const Result result = match(input);
  CHECK(result.judgement.doubtful_seeds ==
        std::vector(input.seeds.begin(), input.seeds.begin() + 4));
  for (const auto [u, v] : input.seeds) {
    CHECK(result.rows[u].b == v);
    CHECK((result.rows[u].score > 0.5) == (u >= 4));
  }
}

TEST_CASE("seeds whose edges agree are a match, however little else does") {
  const Instance pair = correlated_pair(60, 10, 0.3, 5);
  Input input{pair.a, pair.b};
  for (Vertex u = 0; u < 60; ++u) input.seeds.push_back({u, pair.truth[u]});
  CHECK(match(input).judgement.verdict == Verdict::matched);
}

TEST_CASE("a few enormous weights do not hide a match") {
  const Instance pair = correlated_pair(200, 20, 0.9, 6);
  const auto weighted = [](const Graph& graph) {
    EdgeList list = edge_list(graph);
    list.weights.assign(list.edges.size(), 1);
    std::fill_n(list.weights.begin(), 9, 1e30F);
    return make_graph(list);
  };
  const Result result = match({weighted(pair.a), weighted(pair.b)});
  CHECK(result.judgement.verdict == Verdict::matched);
  CHECK(std::ranges::count_if(result.rows,
                              [&](ScoredPair row) { return row.b == pair.truth[row.a]; }) > 190);
}

TEST_CASE("the paper's preset returns its best candidate as it is") {
  const Instance pair = correlated_pair(100, 20, 0.9, 7);
  Input input{pair.a, pair.b};
  for (Vertex u = 0; u < 5; ++u) input.seeds.push_back({u, pair.truth[u]});
  const Result result = match(input,
                              {.engine = "sets",
                               .candidates = 1,
                               .sets = {.preset = "paper", .threshold = 1, .counts = {24}}},
                              {.keep_state = true});
  const auto best = std::ranges::max(result.state.candidates, {}, &CandidateRecord::overlap);
  CHECK(result.common_edges == best.overlap);
}
