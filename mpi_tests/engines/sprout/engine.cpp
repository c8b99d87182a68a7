// Whole matches by the grow engine.
#include "engines/engine.hpp"

#include "engines/sprout/growth.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/instances.hpp"
#include "support/shell.hpp"

namespace corrmatch::test {
namespace {

const Settings by_grow{.engine = "grow", .threads = 1};

double accuracy(const Instance& instance, const Input& input) {
  Matching matching(input.a.size(), no_vertex);
  for (const ScoredPair& row : match(input, by_grow).rows) matching[row.a] = row.b;
  return share_right(matching, instance.truth);
}

double accuracy(const Instance& instance) { return accuracy(instance, {instance.a, instance.b}); }

}  // namespace

TEST_CASE("grow matches random graphs of any degree with no seeds") {
  struct Case {
    Vertex size;
    double degree;
    double rho;
    double right;
  };
  const Case c = GENERATE(Case{1000, 10, 0.85, 0.99}, Case{20'000, 10, 0.78, 0.99},
                          Case{20'000, 4, 0.9, 0.9}, Case{10'000, 30, 0.82, 0.999},
                          Case{5000, 120, 0.85, 0.999}, Case{5000, 8, 1, 0.995});
  CAPTURE(c.size, c.degree, c.rho);
  CHECK(accuracy(correlated_pair(c.size, c.degree, c.rho, 1)) >= c.right);
}

TEST_CASE("grow matches directed graphs, and graphs of unequal size or density") {
  EdgeList list = edge_list(correlated_pair(10'000, 14, 1, 2).a);
  SECTION("directed") {
    list.directed = true;
    CHECK(accuracy(noisy_copies(make_graph(list), 0.9, 0.9, 2)) > 0.995);
  }
  SECTION("one is a thinned copy") {
    CHECK(accuracy(noisy_copies(make_graph(list), 1, 0.7, 2)) > 0.995);
  }
  SECTION("one lacks a fifth of the vertices") {
    Instance instance = noisy_copies(make_graph(list), 0.95, 0.95, 2);
    EdgeList part = edge_list(instance.a);
    part.vertices = 8000;
    std::erase_if(part.edges, [](Edge edge) { return std::max(edge.from, edge.to) >= 8000; });
    instance.a = make_graph(part);
    instance.truth.resize(8000);
    CHECK(accuracy(instance) > 0.995);
  }
}

TEST_CASE("hints solve regular graphs, whose degrees say nothing") {
  const Instance instance = random_pair("regular", 5000, 10, 0.9, 3);
  Input input{instance.a, instance.b};
  SECTION("seeds") {
    for (Vertex u = 0; u < 80; ++u) input.seeds.push_back({u, instance.truth[u]});
  }
  SECTION("a soft start that is half wrong") {
    for (Vertex u = 0; u < 200; ++u)
      input.start.push_back({u, instance.truth[u + u % 2 * 200], 0.5});
  }
  SECTION("similarity") {
    for (Vertex u = 0; u < 80; ++u) input.similarity.push_back({u, instance.truth[u], 1});
  }
  CHECK(accuracy(instance, input) > 0.995);
}

TEST_CASE("seeds too few for votes sprout") {
  const Task task(correlated_pair(20'000, 10, 0.85, 4));
  sprout::Growth route(task.problem, 0.76);
  const std::vector<Pair> seeds{{0, task.truth[0]}, {1, task.truth[1]}};
  const Matching matching = route.from_leads(seeds);
  REQUIRE(!matching.empty());
  CHECK(share_right(matching, task.truth) > 0.99);
}

TEST_CASE("a candidate's result does not depend on what ran before it") {
  const Task task(correlated_pair(5000, 10, 0.85, 6));
  const Settings settings{.seed_length = 3};
  const auto fresh = algorithms::sprout.create(task.problem, settings);
  const auto used = algorithms::sprout.create(task.problem, settings);
  REQUIRE(fresh->next_round().size() == 1);
  REQUIRE(used->next_round().size() == 1);
  CHECK_THROWS(cut_short(*used, {}, 40));
  const std::vector<Candidate> round = fresh->next_round();
  REQUIRE(round.at(0).seeds.size() == 3);
  REQUIRE(std::ranges::equal(round, used->next_round(), {}, &Candidate::seeds, &Candidate::seeds));
  const Matching matching = attempt(*used).matching;
  CHECK(share_right(matching, task.truth) > 0.99);
  CHECK(attempt(*fresh).matching == matching);
}

TEST_CASE("grow finds no match in unrelated graphs") {
  const Instance instance = correlated_pair(5000, GENERATE(4, 10), 0, 7);
  CHECK(match({instance.a, instance.b}, by_grow).judgement.verdict == Verdict::no_match);
}

TEST_CASE("grow survives degenerate graphs") {
  for (const Graph& a : degenerate_graphs()) {
    for (const Graph& b : degenerate_graphs()) {
      const Result result = match({a, b}, {.engine = "grow", .candidates = 6, .threads = 1});
      CHECK(std::ssize(result.rows) == std::min(a.size(), b.size()));
    }
  }
}

TEST_CASE("a large match is grow's by default, and the same on any ranks and threads") {
  const Folder folder;
  REQUIRE(folder.run(program + " generate --n 20000 --degree 10 --rho 0.8 --out .").status == 0);
  const std::string command = " match a.edges b.edges -o ";
  const Outcome alone = folder.run(program + command + "1.tsv --threads 2");
  REQUIRE(alone.status == 0);
  CHECK((alone.out + alone.err).find("by grow") != std::string::npos);
  REQUIRE(folder.run(on_ranks(2) + command + "2.tsv --threads 1").status == 0);
  const bool same = folder.read("1.tsv") == folder.read("2.tsv");
  CHECK(same);
}

}  // namespace corrmatch::test
