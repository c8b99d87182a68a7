// The library's `match` on one process: awkward inputs, limits, errors and resuming.
#include "corrmatch/match.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "model/worth.hpp"
#include "search/resources.hpp"
#include "search/selection.hpp"
#include "search/sequences.hpp"
#include "search/stopping.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"
#include "support/shell.hpp"

using namespace corrmatch;
using test::graph_with_hubs;
using test::Task;

namespace {

Graph graph_of(Vertex n, const std::function<bool(Vertex, Vertex)>& joined) {
  EdgeList list{.vertices = n};
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex v = u + 1; v < n; ++v) {
      if (joined(u, v)) list.edges.push_back({u, v});
    }
  }
  return make_graph(list);
}

Graph edgeless(Vertex n) { return make_graph({.vertices = n}); }

std::int64_t plain_overlap(const Graph& a, const Graph& b, const Matching& matching) {
  std::int64_t common = 0;
  for (const auto [u, x] : edge_list(a).edges) {
    common += b.layers[0].out.find(matching[u], matching[x]) >= 0 ? 1 : 0;
  }
  return common;
}

void check_valid(const Result& result, const Input& input) {
  std::set<Vertex> in_a;
  std::set<Vertex> in_b;
  for (const auto& [a, b, confidence] : result.rows) {
    if (a >= 0 && a < input.a.size() && confidence >= 0) in_a.insert(a);
    if (b >= 0 && b < input.b.size() && confidence <= 1) in_b.insert(b);
  }
  CHECK(std::ssize(result.rows) == std::min(input.a.size(), input.b.size()));
  CHECK(in_a.size() == result.rows.size());
  CHECK(in_b.size() == result.rows.size());
  CHECK(std::isfinite(result.judgement.rho.value));
}

std::string refusal(const Input& input, const Settings& settings) {
  try {
    match(input, settings);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

bool says(const std::string& message, const std::string& part) {
  return message.find(part) != std::string::npos;
}

const auto every_engine = {"auto", "anneal", "dense", "grow", "sparse"};

}  // namespace

TEST_CASE("small matches have the overlap that brute force finds") {
  for (int seed = 0; seed < 12; ++seed) {
    const Instance pair = correlated_pair(7, 3, 0.7, seed);
    Matching order(7);
    std::iota(order.begin(), order.end(), 0);
    std::int64_t best = 0;
    do {
      best = std::max(best, plain_overlap(pair.a, pair.b, order));
    } while (std::next_permutation(order.begin(), order.end()));
    CHECK(match({pair.a, pair.b}, {.threads = 1}).common_edges == best);
  }
}

TEST_CASE("the overlap of any matching equals a plain count") {
  for (const Vertex n : {50, 70000}) {
    const Instance pair = correlated_pair(n, n > 50 ? 3 : 35, 0.8, 1);
    const Problem problem = make_problem({pair.a, pair.b});
    Matching matching = problem.swapped ? inverse(pair.truth, n) : pair.truth;
    std::reverse(matching.begin(), matching.begin() + n / 3);
    const Worth value = worth(problem, matching);
    CHECK(value.overlap == plain_overlap(problem.a, problem.b, matching));
    CHECK(value.objective == static_cast<double>(value.overlap));
  }
}

TEST_CASE("every engine gives a valid match of degenerate graphs") {
  const std::vector<Graph> graphs{edgeless(1), edgeless(6),
                                  graph_of(2, [](Vertex, Vertex) { return true; }),
                                  graph_of(9, [](Vertex, Vertex) { return true; }),
                                  graph_of(40, [](Vertex u, Vertex) { return u == 0; })};
  const std::string engine = GENERATE(from_range(every_engine));
  for (const Graph& a : graphs) {
    for (const Graph& b : graphs) {
      INFO(engine << " on " << a.size() << " and " << b.size() << " vertices");
      check_valid(match({a, b}, {.engine = engine, .candidates = 6, .threads = 1}), {a, b});
    }
  }
  CHECK(says(refusal({edgeless(0), edgeless(3)}, {}), "no vertices"));
}

TEST_CASE("swapping graphs of 50 and 80 vertices mirrors the result") {
  const Graph large = correlated_pair(80, 20, 1, 4).a;
  const Graph small =
      graph_of(50, [&](Vertex u, Vertex v) { return large.skeleton.find(u + 9, v + 9) >= 0; });
  const Settings settings{
      .engine = GENERATE(from_range(every_engine)), .candidates = 8, .threads = 1};
  const Result forward = match({small, large}, settings);
  Result backward = match({large, small}, settings);
  check_valid(forward, {small, large});
  for (ScoredPair& row : backward.rows) std::swap(row.a, row.b);
  CHECK(std::is_permutation(forward.rows.begin(), forward.rows.end(), backward.rows.begin(),
                            backward.rows.end()));
}

TEST_CASE("seeds in any order are kept, even wrong ones") {
  const Instance pair = correlated_pair(80, 16, 0.95, 6);
  const Input input{
      pair.a, pair.b, {{70, pair.truth[70]}, {3, pair.truth[41]}, {20, pair.truth[20]}}};
  const Result result =
      match(input, {.engine = GENERATE(from_range(every_engine)), .candidates = 4, .threads = 1});
  check_valid(result, input);
  for (const Pair seed : input.seeds) CHECK(result.rows[seed.a].b == seed.b);
  CHECK(says(refusal({pair.a, pair.b, {{1, 2}, {5, 2}}}, {}), "two seeds use '2'"));
  CHECK(says(refusal({pair.a, pair.b, {{1, 80}}}, {}), "outside"));
}

TEST_CASE("without edges, the rest is the optimal assignment of the similarity") {
  Input input{edgeless(4), edgeless(4), {{0, 3}}};
  input.similarity = {{1, 3, 100}, {1, 0, 5}, {1, 1, 4}, {2, 0, 4}, {3, 2, 0.5}};
  const Result result = match(input, {.engine = GENERATE(from_range(every_engine))});
  std::vector<Vertex> partners;
  std::transform(result.rows.begin(), result.rows.end(), std::back_inserter(partners),
                 std::mem_fn(&ScoredPair::b));
  CHECK(partners == std::vector<Vertex>{3, 1, 0, 2});
  CHECK(result.objective == Approx(8.5));
  input.similarity.push_back({2, 2, std::nan("")});
  CHECK(says(refusal(input, {}), "not finite"));
}

TEST_CASE("what only one graph has is dropped, with a note") {
  const Instance pair = correlated_pair(60, 20, 0.95, 7);
  EdgeList list = edge_list(pair.a);
  list.directed = true;
  list.weights.assign(list.edges.size(), 2);
  const Result result = match({make_graph(list), pair.b}, {.threads = 1});
  CHECK(result.notes.size() == 2);
  CHECK(result.rows == match({pair.a, pair.b}, {.threads = 1}).rows);
}

TEST_CASE("the exhaustive list has each sequence once, and refuses a count too large") {
  const Instance pair = correlated_pair(6, 2, 0.9, 1);
  const search::Sequences sequences(make_problem({pair.a, pair.b}), 3);
  std::set<std::vector<Vertex>> seen;
  for (std::int64_t index = 0; index < sequences.count(); ++index) {
    const auto s = sequences[index];
    if (s[0].b != s[1].b && s[0].b != s[2].b && s[1].b != s[2].b)
      seen.insert({s[0].b, s[1].b, s[2].b});
  }
  CHECK(sequences.count() == 120);
  CHECK(seen.size() == 120);
  CHECK(match({pair.a, pair.b}, {.seed_length = 2, .exhaustive = true}).candidates_tried == 30);
  // 100! / 80! = 1.304·10³⁹
  CHECK(says(refusal({edgeless(100), edgeless(100)}, {.seed_length = 20, .exhaustive = true}),
             "1.30e39"));
  CHECK(says(refusal({pair.a, pair.b}, {.exhaustive = true}), "--exhaustive needs --seed-length"));
  CHECK(says(refusal({pair.a, pair.b}, {.engine = "best"}), "dense"));
}

TEST_CASE("an engine too large for memory is replaced or refused") {
  const Instance pair = correlated_pair(2000, 30, 0.9, 1);
  const Problem problem = make_problem({pair.a, pair.b});
  for (const auto& engine : search::select_engines(problem, {}, 1e8)) {
    CHECK(engine.cost.refusal.empty());
    CHECK(engine.cost.bytes <= 1e8);
  }
  const auto named = search::select_engines(problem, {.engine = "dense"}, 1e8);
  CHECK(says(named.at(0).cost.refusal, "the limit is 0.1 GB"));
}

TEST_CASE("a search that is stopped and resumed equals an unbroken one") {
  const Instance pair = correlated_pair(70, 20, 0.2, GENERATE(1, 2, 3));
  const Input input{pair.a, pair.b};
  const Settings settings{.candidates = 40, .threads = 1};
  const Result whole = match(input, settings, {.keep_state = true});
  CHECK(whole.candidates_tried == 40);
  CHECK(whole.judgement.verdict == Verdict::no_match);
  CHECK(!whole.judgement.advice.empty());

  std::size_t saved = 0;
  const Hooks stopping{
      .cancelled = [&] { return saved >= 9; },
      .checkpoint = [&](const SearchState& state) { saved = state.candidates.size(); },
      .checkpoint_seconds = 0,
      .keep_state = true};
  const Result first = match(input, settings, stopping);
  CHECK(first.ending == Ending::cancelled);
  const Result resumed = match(input, settings, {.keep_state = true, .resume = &first.state});
  CHECK(resumed.rows == whole.rows);
  REQUIRE(resumed.state.candidates.size() == 40);
  for (int k = 0; k < 40; ++k)
    CHECK(resumed.state.candidates[k].seeds == whole.state.candidates[k].seeds);
}

TEST_CASE("a limit that allows no candidate still gives a whole match") {
  const Instance pair = correlated_pair(100, 20, 0.9, 1);
  const Result result = match({pair.a, pair.b}, {.time_limit = 1e-9});
  CHECK(result.ending == Ending::time_limit);
  check_valid(result, {pair.a, pair.b});
  const Hooks failing{.progress = [](const Progress&) { throw std::length_error("mine"); }};
  CHECK_THROWS_AS(match({pair.a, pair.b}, {}, failing), std::length_error);
}

TEST_CASE("a limit keeps the search of a real network going while it improves") {
  const Task task(noisy_copies(graph_with_hubs(200, 5, 4), 0.9, 0.9, 1));
  const search::Stopping usual(task.problem, {}, {});
  const search::Stopping patient(task.problem, {.time_limit = 60}, {});
  CandidateRecord best;
  CHECK_FALSE(usual.settled(best, 3));
  best.standing = Verdict::matched;
  CHECK(usual.settled(best, 0));
  CHECK_FALSE(usual.decisive(best));
  best.round = 1;
  CHECK(usual.decisive(best));
  CHECK_FALSE(patient.decisive(best));
  best.round = 0;
  CHECK_FALSE(patient.settled(best, 0));
  CHECK(patient.settled(best, 1));
  best.overlap = task.problem.a.edges();
  CHECK(patient.decisive(best));
}

TEST_CASE("the table orders the engines by the kind of graph") {
  const auto order = [](const Instance& pair) {
    std::string names;
    for (const EnginePlan& engine : plan({pair.a, pair.b}).engines) names += engine.engine + " ";
    return names;
  };
  CHECK(order(correlated_pair(500, 4, 0.9, 1)) == "sparse ");
  CHECK(order(correlated_pair(500, 15, 0.9, 1)) == "dense sparse ");
  CHECK(order(correlated_pair(4000, 15, 0.9, 1)) == "grow grow sparse dense ");
  CHECK(order(noisy_copies(graph_with_hubs(1000, 5, 1), 0.9, 0.9, 1)) == "sparse anneal ");
  CHECK(order(noisy_copies(graph_with_hubs(4000, 5, 1), 0.9, 0.9, 1)) == "grow sparse anneal ");
}

TEST_CASE("a state from other engines resumes from its best matchings") {
  const Instance pair = correlated_pair(100, 20, 0.3, 1);
  const Input input{pair.a, pair.b};
  SearchState old{.candidates = {{"retired", 0, {}, 0, 1e6, {}, {}}}, .leaders = {{0, pair.truth}}};
  const Result first = match(input, {.candidates = 5}, {.keep_state = true, .resume = &old});
  CHECK(first.engine == "retired");
  CHECK(first.state.inherited == 1);
  const Result second =
      match(input, {.candidates = 9}, {.keep_state = true, .resume = &first.state});
  const Result fresh = match(input, {.candidates = 8}, {.keep_state = true});
  REQUIRE(second.state.candidates.size() == 9);
  for (int k = 0; k < 8; ++k) {
    CHECK(second.state.candidates[k + 1].seeds == fresh.state.candidates[k].seeds);
  }
}

TEST_CASE("the limit of a control group is seen, in either version") {
  const auto [line, file] = GENERATE(table<std::string, std::string>(
      {{"0::/job/step", "job/memory.max"},
       {"4:cpu,memory:/job/step", "memory/job/memory.limit_in_bytes"}}));
  const test::Folder root;
  root.run("mkdir -p proc/self sys/fs/cgroup/job sys/fs/cgroup/memory/job");
  root.write("proc/self/cgroup", "2:pids:/other\n" + line + "\n");
  root.write("sys/fs/cgroup/" + file, "6000\n");
  CHECK(search::memory_for_each_rank(3, root / "") == 2000);
}
