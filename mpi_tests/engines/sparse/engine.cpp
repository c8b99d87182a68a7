// The engine on planted instances, with each kind of prior knowledge, and on degenerate graphs.
#include "engines/engine.hpp"

#include <cmath>
#include <set>
#include <stdexcept>

#include "corrmatch/match.hpp"
#include "engines/sparse/propagation.hpp"
#include "graph/models.hpp"
#include "graph/random.hpp"
#include "model/worth.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"

namespace corrmatch::sparse {

namespace {

/// The beliefs after some sweeps, with all pairs or with lists, before any seeded matching.
struct Outcome {
  double right = 0;
  double certainty = 0;
  Matching matching;
};

Outcome propagate(const Input& input, const Matching& truth, bool lists, int threads = 1,
                  int sweeps = 10) {
  const Problem problem = make_problem(input);
  const Model model(problem, 0.75, 0);
  Propagation run(model, lists ? Messages(Shortlists(model, 16, 1e6)) : Messages(AllPairs(model)));
  std::vector<Worker> workers(threads, Worker(model));
  for (int sweep = 0; sweep < sweeps; ++sweep) run.sweep(workers);
  Matching matching = run.best_guess();
  if (problem.swapped) matching = inverse(matching, problem.b.size());
  return {share_right(matching, truth), run.certainty(), matching};
}

double right(const Instance& instance, Settings settings = {}) {
  settings.engine = "sparse";
  settings.threads = 1;
  Matching matching(instance.a.size(), no_vertex);
  for (const auto& row : match({instance.a, instance.b}, settings).rows) matching[row.a] = row.b;
  return share_right(matching, instance.truth);
}

Graph graph_of(Vertex n, const std::function<bool(Vertex, Vertex)>& joined) {
  EdgeList list{.vertices = n};
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex v = u + 1; v < n; ++v) {
      if (joined(u, v)) list.edges.push_back({u, v});
    }
  }
  return make_graph(std::move(list));
}

/// Two copies of a regular graph. Without cycle counts, nothing tells its vertices apart.
Instance featureless() { return random_pair("regular", 200, 4, 1, 1); }

TEST_CASE("the engine solves model graphs of low degree with no rho given") {
  CHECK(right(correlated_pair(30, 4, 0.95, 1)) > 0.8);
  CHECK(right(correlated_pair(500, 2, 0.9, 1)) > 0.6);
  CHECK(right(correlated_pair(500, 4, 0.72, 1)) > 0.83);
  CHECK(right(correlated_pair(300, 15, 0.75, 1)) == 1);
  CHECK(right(correlated_pair(10000, 4, 0.9, 1)) > 0.95);
  CHECK(right(random_pair("regular", 500, 10, 0.81, 1)) == 1);
}

TEST_CASE("certainty is high when a run succeeds, and low on unrelated graphs") {
  const bool lists = GENERATE(false, true);
  const Instance related = correlated_pair(400, 4, 0.8, 2);
  const Outcome found = propagate({related.a, related.b}, related.truth, lists);
  CHECK(found.right > 0.85);
  CHECK(found.certainty > 0.7);
  CHECK(found.certainty < found.right + 0.03);
  const Instance unrelated = correlated_pair(400, 4, 0, 2);
  CHECK(propagate({unrelated.a, unrelated.b}, unrelated.truth, lists).certainty < 0.45);
}

TEST_CASE("threads change nothing") {
  const bool lists = GENERATE(false, true);
  const Instance instance = correlated_pair(300, 4, 0.6, 3);
  const Input input{instance.a, instance.b};
  CHECK(propagate(input, instance.truth, lists, 1).matching ==
        propagate(input, instance.truth, lists, 3).matching);
}

TEST_CASE("seeds, similarity and a soft start each break a symmetry") {
  const bool lists = GENERATE(false, true);
  const Instance instance = featureless();
  const Input bare{instance.a, instance.b};
  CHECK(propagate(bare, instance.truth, lists).right < 0.1);
  Input seeded = bare;
  Input similar = bare;
  Input started = bare;
  for (Vertex u = 0; u < 200; u += 10) {
    seeded.seeds.push_back({u, instance.truth[u]});
    similar.similarity.push_back({u, instance.truth[u], 1});
    started.start.push_back({u, instance.truth[u], 0.8});
  }
  for (const Input& input : {seeded, similar, started}) {
    CHECK(propagate(input, instance.truth, lists).right > 0.95);
  }
}

TEST_CASE("a wrong seed is kept, and a wrong start is not") {
  const bool lists = GENERATE(false, true);
  const Instance instance = correlated_pair(200, 6, 0.9, 4);
  const Vertex wrong = instance.truth[1];
  const Outcome seeded = propagate({instance.a, instance.b, {{0, wrong}}}, instance.truth, lists);
  CHECK(seeded.matching[0] == wrong);
  CHECK(seeded.right > 0.9);
  const Input started{.a = instance.a, .b = instance.b, .start = {{0, wrong, 1}}};
  CHECK(propagate(started, instance.truth, lists).matching[0] == instance.truth[0]);
}

TEST_CASE("direction, layers and weights each break a symmetry") {
  const bool lists = GENERATE(false, true);
  const int label = GENERATE(0, 1, 2);
  CAPTURE(lists, label);
  Random random(5, 0);
  EdgeList list = edge_list(featureless().a);
  list.directed = label == 0;
  list.layers.clear();
  if (label == 1) list.layer_names = {"friend", "kin"};
  for (Edge& edge : list.edges) {
    if (random.chance(0.5)) std::swap(edge.from, edge.to);
    if (label == 1) list.layers.push_back(random.below(2));
    if (label == 2) list.weights.push_back(static_cast<float>(random.uniform()));
  }
  const Instance instance = noisy_copies(make_graph(list), 1, 1, 5);
  CHECK(propagate({instance.a, instance.b}, instance.truth, lists).right > 0.95);
}

TEST_CASE("a graph is found inside a larger one") {
  const bool lists = GENERATE(false, true);
  const Instance instance = correlated_pair(300, 6, 0.95, 6);
  const Graph part =
      graph_of(230, [&](Vertex u, Vertex v) { return instance.a.skeleton.find(u, v) >= 0; });
  const Matching truth(instance.truth.begin(), instance.truth.begin() + 230);
  CHECK(propagate({part, instance.b}, truth, lists).right > 0.9);
}

TEST_CASE("degenerate graphs give finite beliefs and a one-to-one matching") {
  const std::vector<Graph> graphs{graph_of(1, [](Vertex, Vertex) { return false; }),
                                  graph_of(7, [](Vertex, Vertex) { return false; }),
                                  graph_of(2, [](Vertex, Vertex) { return true; }),
                                  graph_of(25, [](Vertex, Vertex) { return true; }),
                                  graph_of(150, [](Vertex u, Vertex) { return u == 0; }),
                                  graph_of(40, [](Vertex u, Vertex v) { return v == u + 1; })};
  for (const Graph& a : graphs) {
    for (const Graph& b : graphs) {
      for (const bool lists : {false, true}) {
        CAPTURE(a.size(), b.size(), lists);
        const Outcome outcome = propagate({a, b}, Matching(a.size(), 0), lists, 1, 4);
        CHECK((outcome.certainty >= 0 && outcome.certainty < 1.001));
        const std::multiset<Vertex> used(outcome.matching.begin(), outcome.matching.end());
        CHECK(std::all_of(used.begin(), used.end(),
                          [&](Vertex v) { return v == no_vertex || used.count(v) == 1; }));
      }
      CHECK(std::ssize(match({a, b}, {.engine = "sparse", .candidates = 12}).rows) ==
            std::min(a.size(), b.size()));
    }
  }
}

TEST_CASE("a guess gives the same attempt whatever ran before, and has the length asked for") {
  const Instance instance = correlated_pair(150, 4, 0, 7);
  const Problem problem = make_problem({instance.a, instance.b});
  const Settings settings{.seed_length = GENERATE(1, 3)};
  const auto engine = algorithms::sparse.create(problem, settings);
  const std::vector<Candidate> opening = engine->next_round();
  REQUIRE(opening.size() == 1);
  CHECK(opening[0].seeds.empty());
  const Candidate guess = engine->next_round().at(2);
  CHECK(std::ssize(guess.seeds) == settings.seed_length);

  CHECK_THROWS(test::cut_short(*engine, opening[0], 9));
  const Attempt attempt = test::attempt(*engine, guess);
  CHECK(attempt.matching ==
        test::attempt(*algorithms::sparse.create(problem, settings), guess).matching);
  for (const Pair pair : guess.seeds) CHECK(attempt.matching[pair.a] == pair.b);
}

TEST_CASE("true guesses solve what the seedless run cannot") {
  const Instance instance = correlated_pair(500, 4, 0.62, 7);
  const Problem problem = make_problem({instance.a, instance.b});
  const Matching truth = problem.swapped ? inverse(instance.truth, 500) : instance.truth;
  const Settings settings;
  const auto engine = algorithms::sparse.create(problem, settings);
  CHECK(share_right(test::attempt(*engine).matching, truth) < 0.2);
  Candidate guess;
  for (Vertex u = 0; u < 20; ++u) guess.seeds.push_back({u, truth[u]});
  CHECK(share_right(test::attempt(*engine, guess).matching, truth) > 0.7);
}

TEST_CASE("hubs beyond the limit are refused") {
  EdgeList star{.vertices = 20000};
  for (Vertex v = 1; v < star.vertices; ++v) star.edges.push_back({0, v});
  const Graph graph = make_graph(star);
  CHECK_THROWS_AS(match({graph, graph}, {.engine = "sparse"}), InputError);
}

}  // namespace
}  // namespace corrmatch::sparse
