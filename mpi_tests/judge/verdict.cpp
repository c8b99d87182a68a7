// Verdicts and estimates, against closed forms, brute force and known models.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "graph/models.hpp"
#include "graphs.hpp"
#include "judge/evidence.hpp"
#include "support/catch.hpp"

using namespace corrmatch;
using namespace corrmatch::testing;

namespace {

Result annealed(const Graph& a, const Graph& b) {
  return match({a, b}, {.engine = "anneal", .candidates = 2, .threads = 1});
}

double mean_confidence(const Result& result) {
  double sum = 0;
  for (const ScoredPair& row : result.rows) sum += row.score;
  return sum / result.rows.size();
}

/// Moves the partners of all rows from `first` on round by one.
Matching spoiled(Matching matching, Vertex first) {
  std::rotate(matching.begin() + first, matching.begin() + first + 1, matching.end());
  return matching;
}

}  // namespace

TEST_CASE("the evidence is the model's log likelihood ratio less log n!") {
  const Vertex n = 100;
  const Instance pair = correlated_pair(n, 30, 0.7, 1);
  double cells[2][2] = {};
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex x = 0; x < u; ++x) {
      const bool in_b = pair.b.skeleton.find(pair.truth[u], pair.truth[x]) >= 0;
      cells[pair.a.skeleton.find(u, x) >= 0][in_b] += 2.0 / n / (n - 1);
    }
  }
  double information = 0;
  for (const int i : {0, 1}) {
    for (const int j : {0, 1}) {
      information += cells[i][j] * std::log(cells[i][j] / (cells[i][0] + cells[i][1]) /
                                            (cells[0][j] + cells[1][j]));
    }
  }
  const Problem problem = make_problem({pair.a, pair.b});
  const Matching rows = problem.swapped ? inverse(pair.truth, n) : pair.truth;
  const judge::Weighing weighing = judge::weigh(judge::Overlay(problem, rows));
  CHECK(weighing.log_ratio == Approx(information * n * (n - 1) / 2).epsilon(0.005));
  CHECK(weighing.log_choices == Approx(std::lgamma(n + 1)));
  CHECK(mean(weighing.shares) * n == Approx(weighing.evidence()).epsilon(1e-4));
}

TEST_CASE("the best of all matchings of independent graphs is no match") {
  for (int seed = 0; seed < 10; ++seed) {
    const Instance pair = correlated_pair(8, 3.5, 0, seed);
    const Problem problem = make_problem({pair.a, pair.b});
    Matching matching = identity(8);
    std::pair<std::int64_t, Matching> best{-1, {}};
    do {
      const auto overlap = worth(problem, matching).overlap;
      if (overlap > best.first) best = {overlap, matching};
    } while (std::next_permutation(matching.begin(), matching.end()));
    judge::SharedTraits traits;
    CHECK(judge::standing(problem, best.second, best.first, traits) == Verdict::no_match);
  }
}

TEST_CASE("the truth stands, and a tenth of it does not") {
  using Case = std::tuple<const char*, Vertex, double, double>;
  for (const auto& [model, n, degree, rho] :
       {Case{"er", 30, 8, 0.9}, Case{"er", 500, 4, 0.68}, Case{"er", 500, 80, 0.5},
        Case{"er", 20000, 10, 0.8}, Case{"regular", 500, 10, 0.75}}) {
    CAPTURE(model, n, degree, rho);
    const Instance pair = random_pair(model, n, degree, rho, 2);
    CHECK(standing_of({pair.a, pair.b}, pair.truth) == Verdict::matched);
    CHECK(standing_of({pair.a, pair.b}, spoiled(pair.truth, n / 10)) == Verdict::no_match);
  }
}

TEST_CASE("a true quarter is a partial match, and only its rows are believed") {
  const Instance pair = correlated_pair(2000, 60, 0.9, 3);
  const Problem problem = make_problem({pair.a, pair.b});
  const Matching truth = problem.swapped ? inverse(pair.truth, 2000) : pair.truth;
  const auto result = assessed(problem, spoiled(truth, 500));
  CHECK(result.judgement.verdict == Verdict::partial);
  CHECK(result.judgement.rho.value == Approx(0.9).margin(0.03));
  CHECK(mean({result.confidence.begin(), result.confidence.begin() + 500}) > 0.9);
  CHECK(mean({result.confidence.begin() + 500, result.confidence.end()}) < 0.05);
}

TEST_CASE("graphs that share a shape but no vertices are not matched") {
  Random random(4, 0);
  const auto check = [&](const auto& draw) {
    const Graph a = make_graph(draw());
    const Result result = annealed(a, make_graph(draw()));
    CHECK(result.judgement.verdict == Verdict::no_match);
    CHECK_FALSE(result.judgement.advice.empty());
    CHECK(mean_confidence(result) < 0.15);
  };
  SECTION("hubs") {
    check([&] {
      return random_edges(200, random,
                          [](int u, int x) { return 6 / std::pow((u + 1.0) * (x + 1), 0.6); });
    });
  }
  SECTION("clusters") {
    check([&] {
      return random_edges(200, random, [](int u, int x) { return u / 20 == x / 20 ? 0.6 : 0.01; });
    });
  }
  SECTION("clusters without triangles") {
    check([&] {
      return random_edges(240, random, [](int u, int x) {
        return u / 24 == x / 24 && (u + x) % 2 == 1 ? 0.8 : 0.0;
      });
    });
  }
}

TEST_CASE("any two cubic graphs may share a long cycle") {
  const Vertex n = 100;
  Random random(5, 0);
  const auto draw = [&] {
    std::vector<Edge> edges;
    const auto order = random.permutation(n);
    for (Vertex u = 0; u < n; ++u) {
      edges.push_back({u, (u + 1) % n});
      if (u % 2 == 0) edges.push_back({order[u], order[u + 1]});
    }
    return edges;
  };
  auto a = draw();
  auto b = draw();
  // A search would add some chords to the cycle.
  for (std::size_t i = 1; i < 60; i += 3) b[i] = a[i];
  CHECK(standing_of({graph_of(n, a), graph_of(n, b)}, identity(n)) == Verdict::no_match);
}

TEST_CASE("reciprocal arcs are no more evidence than their edge") {
  const Instance pair = correlated_pair(500, 4, 0.5, 6);
  const auto both_ways = [](const Graph& graph) {
    EdgeList list = edge_list(graph);
    for (const Edge edge : std::vector(list.edges)) list.edges.push_back({edge.to, edge.from});
    list.directed = true;
    return make_graph(list);
  };
  CHECK(standing_of({both_ways(pair.a), both_ways(pair.b)}, pair.truth) == Verdict::no_match);
}

TEST_CASE("weights alone can show a match") {
  Random random(7, 0);
  EdgeList a = random_edges(60, random, [](int, int) { return 1; });
  EdgeList b = a;
  for (std::size_t i = 0; i < a.edges.size(); ++i) {
    a.weights.push_back(random.uniform());
    b.weights.push_back(a.weights.back() + 0.3 * random.uniform());
  }
  const Input input{make_graph(a), make_graph(b)};
  const auto result = judged(input, identity(60));
  CHECK(result.judgement.verdict == Verdict::matched);
  CHECK(mean(result.confidence) > 0.95);
  const auto wrong = judged(input, random.permutation(60));
  CHECK(wrong.judgement.verdict == Verdict::no_match);
  CHECK(mean(wrong.confidence) < 0.1);
}

TEST_CASE("the distances between unrelated points are no match") {
  const Vertex n = 80;
  Random random(10, 0);
  const auto distances = [&] {
    std::vector<double> points(n);
    for (double& point : points) point = random.uniform();
    std::sort(points.begin(), points.end());
    EdgeList list = random_edges(n, random, [](int, int) { return 1; });
    for (const auto [u, x] : list.edges) list.weights.push_back(points[u] - points[x]);
    return make_graph(list);
  };
  const auto result = judged({distances(), distances()}, identity(n));
  CHECK(result.judgement.verdict == Verdict::no_match);
  CHECK(mean(result.confidence) < 0.1);
}

TEST_CASE("seeds and similarity make a match cheaper to believe") {
  const Instance pair = correlated_pair(500, 4, 0.45, 8);
  Input input{pair.a, pair.b};
  REQUIRE(standing_of(input, pair.truth) == Verdict::no_match);
  SECTION("seeds") {
    for (Vertex u = 0; u < 350; ++u) input.seeds.push_back({u, pair.truth[u]});
    CHECK(standing_of(input, pair.truth) == Verdict::matched);
  }
  SECTION("similarity, which is no evidence without the edges") {
    for (Vertex u = 0; u < 500; ++u) {
      for (int k = 0; k < 5; ++k) input.similarity.push_back({u, pair.truth[(u + k) % 500], 0.01});
    }
    CHECK(standing_of(input, pair.truth) == Verdict::matched);
    CHECK(standing_of(input, spoiled(pair.truth, 0)) == Verdict::no_match);
  }
}

TEST_CASE("the intervals cover the truth about 19 times in 20") {
  const auto covers = [](Estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
  };
  int rho = 0;
  int lost = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const Instance pair = correlated_pair(101, 20, 0.75, seed);
    const Judgement judgement = judged({pair.a, pair.b}, pair.truth).judgement;
    rho += covers(judgement.rho, 0.75);
    lost += covers(judgement.lost_a, (1 - 0.75) * (1 - 0.2));
  }
  CHECK(rho == Approx(190).margin(8));
  CHECK(lost == Approx(190).margin(8));
}

TEST_CASE("each graph gets its own share of lost edges") {
  const Graph whole = correlated_pair(300, 20, 1, 9).a;
  EdgeList thinned = edge_list(whole);
  Random random(9, 0);
  std::erase_if(thinned.edges, [&](Edge) { return random.chance(0.3); });
  const Judgement judgement = judged({make_graph(thinned), whole}, identity(300)).judgement;
  CHECK(judgement.lost_a.value == Approx(0.3).margin(0.03));
  CHECK(judgement.lost_b.value == Approx(0).margin(0.001));
}
