// The engine from seeds to a matching, its guesses, Algorithm 1, and the commands plan and trace.
#include "engines/engine.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "engines/sets/algorithm_1.hpp"
#include "engines/sets/finish.hpp"
#include "engines/sets/guesses.hpp"
#include "engines/sets/trace.hpp"
#include "graph/random.hpp"
#include "model/worth.hpp"
#include "seeded.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/shell.hpp"

using namespace corrmatch;
using namespace corrmatch::sets;
using test::Seeded;

namespace {

double accuracy(const Result& result, const Matching& truth) {
  Matching matching(truth.size(), no_vertex);
  for (const ScoredPair& row : result.rows) matching[row.a] = row.b;
  return share_right(matching, truth);
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

bool is_whole(const Matching& matching) {
  const std::set<Vertex> partners(matching.begin(), matching.end());
  return partners.size() == matching.size() && !partners.contains(no_vertex);
}

/// N(u, v) of Algorithm 1.
int matched_neighbours(const Problem& problem, const Matching& given, Vertex u, Vertex v) {
  int count = 0;
  for (Vertex w = 0; w < problem.a.size(); ++w) {
    if (problem.a.skeleton.find(u, w) >= 0 && problem.b.skeleton.find(v, given[w]) >= 0) ++count;
  }
  return count;
}

Matching with_wrong(Matching matching, int wrong) {
  std::rotate(matching.begin(), matching.begin() + 1, matching.begin() + wrong);
  return matching;
}

}  // namespace

TEST_CASE("eight true seeds solve a dense pair, and a round of iteration helps") {
  const Seeded pair(1000, 200, 0.8, 8, 11);
  const Trace traced = trace(pair.problem, pair.settings, {}, pair.true_pairs);
  REQUIRE(traced.rounds.size() == 2);
  CHECK(traced.rounds[1].share_right > traced.rounds[0].share_right);
  const Result result = match(pair.input, pair.settings);
  CHECK(result.candidates_tried == 1);
  CHECK(accuracy(result, pair.truth) == 1);
}

TEST_CASE("a sparse pair is solved from deeper neighbourhoods") {
  const Seeded pair(2000, 20, 0.9, 12, 12);
  CHECK(resolve(pair.problem, pair.settings, 12).depth == 1);
  CHECK(accuracy(match(pair.input, pair.settings), pair.truth) >= 0.99);
}

TEST_CASE("without seeds, the engine guesses them") {
  const Seeded pair(100, 30, 0.95, 0, 13);
  const Result result = match(pair.input, pair.settings);
  CHECK(accuracy(result, pair.truth) == 1);
  CHECK(result.seeds.size() == 2);
  CHECK(result.candidates_tried < 200);
}

TEST_CASE("the paper's devices all run, given enough seeds") {
  Seeded pair(1000, 300, 0.99, 60, 14);
  SetsSettings& s = pair.settings.sets;
  s.preset = "paper";
  s.per_direction = 3;

  const Trace traced = trace(pair.problem, pair.settings, {}, pair.true_pairs);
  REQUIRE(traced.rounds.size() == 1);  // K_0 is already past (2.23).
  CHECK(traced.rounds[0].directions == 20);
  const double rho_hat = 0.99 * 0.7 / 1.7;
  CHECK(traced.rounds[0].measured.value_or(Signal{}).degrees ==
        Approx(rho_hat * rho_hat / 2).margin(0.03));

  const Attempt attempt = test::attempt(*algorithms::sets.create(pair.problem, pair.settings), {});
  CHECK(attempt.finished);
  CHECK(is_whole(attempt.matching));
}

TEST_CASE("the numbers of sets follow (2.9) and (2.23), or are refused") {
  Seeded pair(1000, 10, 0.9, 0, 15);
  SetsSettings& s = pair.settings.sets;
  s.varkappa = 5;
  CHECK(resolve(pair.problem, pair.settings, 10).counts == std::vector{10, 20, 80});
  CHECK(has(resolve(pair.problem, pair.settings, 5).refusal, "cannot grow"));
  s.rounds = 4;
  CHECK(has(resolve(pair.problem, pair.settings, 10).refusal, "327680 sets in round 4"));
  s = {.preset = "paper"};
  CHECK(has(resolve(pair.problem, pair.settings, 0).refusal, "(2.24)"));
  CHECK(has(resolve(pair.problem, pair.settings, 8).refusal, "are empty"));
  s = {.threshold = std::nan("")};
  CHECK_THROWS_AS(validate(pair.settings), InputError);
}

TEST_CASE("a candidate does not depend on those before it") {
  Seeded pair(200, 40, 0.9, 5, 16);
  pair.settings.sets.orient = true;
  pair.settings.sets.smoothing = 0.5;
  const Candidate candidate{0, {pair.true_pairs[20]}};
  const Matching fresh =
      test::attempt(*algorithms::sets.create(pair.problem, pair.settings), candidate).matching;
  const auto engine = algorithms::sets.create(pair.problem, pair.settings);
  for (const Pair& other : {Pair{20, pair.truth[21]}, Pair{21, pair.truth[20]}}) {
    CHECK(test::attempt(*engine, {0, {other}}).matching != fresh);
    CHECK(test::attempt(*engine, candidate).matching == fresh);
  }
}

TEST_CASE("the guesses are every sequence once, without the user's seeds") {
  const Seeded pair(7, 3, 0.9, 1, 17);
  const auto [length, count] =
      GENERATE(table<int, std::size_t>({{0, 1}, {1, 6}, {3, 120}, {6, 720}, {7, 0}}));

  std::set<std::vector<Vertex>> seen;
  for (const Candidate& candidate : guesses(pair.problem, length).take(1000)) {
    std::vector<Vertex> partners{pair.truth[0]};
    for (const Pair& guess : candidate.seeds) partners.push_back(guess.b);
    REQUIRE(is_whole(partners));
    REQUIRE(seen.insert(partners).second);
  }
  CHECK(seen.size() == count);
}

TEST_CASE("first fit takes the first free column that passes, and fills in the rest") {
  Matrix scores(3, 4);
  scores(0, 1) = 2;
  scores(0, 2) = 9;
  scores(1, 1) = 9;
  scores(2, 0) = 1;
  CHECK(first_fit(scores, 1) == std::vector{1, 2, 0});
}

TEST_CASE("Algorithm 1 repairs 5% with thresholds between the counts, but not with the printed") {
  // A true pair has about 160 matched neighbours, and a false one 40.
  const Seeded pair(1000, 200, 0.8, 0, GENERATE(range(1000, 1010)));
  const Matching given = with_wrong(pair.truth, 50);
  CHECK(algorithm_1(pair.problem, given, 110, 90) == pair.truth);
  const Parameters printed = resolve(pair.problem, pair.settings, 1);
  CHECK(printed.accept_count == Approx(1.28).epsilon(0.02));
  CHECK(algorithm_1(pair.problem, given, printed.accept_count, printed.release_count) == given);
}

TEST_CASE("Algorithm 1 ends only when step 4 finds no pair") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Seeded pair(30, 8, 0.8, 0, seed);
    Random random(seed, 0);
    const Matching given = with_wrong(pair.truth, 2 + random.below(20));
    const int release = 1 + random.below(4);
    const int accept = release + random.below(3);
    const Matching found = algorithm_1(pair.problem, given, accept, release);
    REQUIRE(is_whole(found));
    const auto count = [&](Vertex u, Vertex v) {
      return matched_neighbours(pair.problem, given, u, v);
    };
    for (Vertex u = 0; u < 30; ++u) {
      if (count(u, given[u]) >= release) CHECK(found[u] == given[u]);
      for (Vertex w = 0; w < 30 && count(u, found[u]) < release; ++w) {
        if (count(w, found[w]) < release) CHECK(count(u, found[w]) < accept);
      }
    }
  }
}

TEST_CASE("degenerate graphs give a whole matching") {
  EdgeList star{12};
  EdgeList complete{9};
  for (Vertex u = 1; u < 12; ++u) star.edges.push_back({0, u});
  for (Vertex u = 0; u < 81; ++u) complete.edges.push_back({u / 9, u % 9});
  const std::vector<Graph> graphs{make_graph({1}), make_graph({8}), make_graph(star),
                                  make_graph(complete), correlated_pair(60, 5, 1, 1).a};
  Settings settings;
  settings.sets = {.preset = GENERATE("practical", "paper"), .threshold = 0.01, .counts = {9, 9}};
  settings.sets.depth = GENERATE(0, 2);
  for (const Graph& a : graphs) {
    for (const Graph& b : graphs) {
      const Problem problem = make_problem({a, b, {{0, 0}}});
      if (!algorithms::sets.cost(problem, settings).refusal.empty()) {
        CHECK(problem.b.size() == 1);
        continue;
      }
      const auto engine = algorithms::sets.create(problem, settings);
      const std::vector<Candidate> round = engine->next_round();
      REQUIRE(round.size() == 1);
      const Matching matching = test::attempt(*engine, round[0]).matching;
      CHECK(is_whole(matching));
      CHECK(matching[0] == 0);
      CHECK(std::isfinite(trace(problem, settings, {}, problem.seeds).conditions[0].delta));
    }
  }
}

TEST_CASE("plan, trace and an exhaustive match, from the command line") {
  const test::Folder folder;
  const auto run = [&](const std::string& words) {
    return folder.run(test::program + " " + words);
  };
  REQUIRE(run("generate --n 30 --degree 12 --rho 0.98 --out .").status == 0);
  const std::string sets = " a.edges b.edges --engine sets --threads 1 ";
  const std::string exhaustive = sets + "--exhaustive --seed-length 2 ";

  CHECK(has(run("plan" + exhaustive + "-o unused.tsv").out, "at most 870"));
  CHECK(has(run("plan" + exhaustive + "--json").out, "\"candidates\": 870"));
  CHECK_FALSE(std::filesystem::exists(folder / "unused.tsv"));
  const std::string printed = run("plan" + sets + "--preset paper").out;
  for (const char* part : {"cannot run", "varkappa = 10^", "log10 K_0 = ", "density 1.52e-23"}) {
    CHECK(has(printed, part));
  }
  const test::Outcome refused = run("match" + sets + "--preset paper");
  CHECK(refused.status == 2);
  CHECK(has(refused.err, "(2.24)"));

  const test::Outcome alone = run("match" + exhaustive + "--truth truth.tsv --report report.json");
  CHECK(has(folder.read("report.json"), "\"accuracy\": 1.0"));
  CHECK(folder.run(test::on_ranks(3) + " match" + exhaustive).out == alone.out);

  CHECK(run("trace a.edges b.edges").status == 2);
  folder.run("head -n 7 truth.tsv > seeds.tsv");
  const std::string traced = "trace a.edges b.edges --seeds seeds.tsv";
  CHECK(has(run(traced).out, "Round 1: 200 sets"));
  CHECK_FALSE(has(run(traced).out, "right"));
  CHECK(has(run(traced + " --truth truth.tsv").out, "right, before seeded matching"));
  CHECK(has(run(traced + " --truth truth.tsv --json").out, "measured_signal"));
}
