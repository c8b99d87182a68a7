// A match, a store and a study on all ranks, against the same on one process.
#include <numeric>
#include <thread>

#include "corrmatch/store.hpp"
#include "graph/models.hpp"
#include "parallel/message.hpp"
#include "parallel/world.hpp"
#include "study/workload.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

using namespace corrmatch;
using test::world;

namespace {

Input pair_of(Vertex n, double degree, double rho) {
  const Instance pair = correlated_pair(n, degree, rho, 3);
  return {pair.a, pair.b};
}

void check_equal(const Result& together, const Result& alone) {
  CHECK((together.rows == alone.rows));
  CHECK(together.common_edges == alone.common_edges);
  CHECK(together.candidates_tried == alone.candidates_tried);
  CHECK(together.engine == alone.engine);
  CHECK(together.ending == alone.ending);
  CHECK(together.judgement.verdict == alone.judgement.verdict);
  CHECK(together.judgement.rho.value == alone.judgement.rho.value);
}

/// A budget that is spent in full, because the graphs are independent.
const Settings spent{.engine = "dense", .candidates = 23, .threads = 1};

}  // namespace

TEST_CASE("the result is that of one process") {
  const auto check = [](const Input& input, const Settings& settings) {
    Result together = match(input, settings, {}, &world());
    check_equal(together, match(input, settings));
    return together;
  };
  SECTION("when the first candidate solves it") {
    CHECK(check(pair_of(80, 20, 0.95), {.threads = 1}).judgement.verdict == Verdict::matched);
  }
  SECTION("when the budget is spent") {
    CHECK(check(pair_of(50, 15, 0), spent).candidates_tried == 23);
  }
  SECTION("with more ranks than candidates") {
    CHECK(check(pair_of(50, 15, 0), {.candidates = 1, .threads = 1}).candidates_tried == 1);
  }
  SECTION("near the threshold, with every engine") {
    for (const char* engine : {"auto", "sets", "dense", "sparse", "anneal", "grow"}) {
      INFO(engine);
      check(pair_of(60, 8, 0.8), {.engine = engine, .candidates = 7, .threads = 1});
    }
  }
}

TEST_CASE("teams of any size give the result of one process") {
  const auto check = [](const Input& input, Settings settings) {
    const Result alone = match(input, settings);
    for (const int team : {2, 64}) {
      settings.team = team;
      check_equal(match(input, settings, {}, &world()), alone);
    }
    return alone.judgement.verdict;
  };
  CHECK(check(pair_of(500, 30, 0.85), {.engine = "stream", .threads = 1}) == Verdict::matched);
  check(pair_of(200, 20, 0), {.engine = "stream", .candidates = 4, .threads = 1});
  CHECK(check(pair_of(4000, 8, 0.9), {.threads = 1}) == Verdict::matched);
  const Instance network = random_pair("power-law", 400, 8, 0.95, 1);
  check({network.a, network.b}, {.engine = "grow", .candidates = 1, .threads = 1});
}

TEST_CASE("one member can stop its team at any moment, and the ranks can go on") {
  const Input input = pair_of(300, 20, 0);
  const Settings endless{.engine = "stream", .candidates = 1'000'000, .threads = 1, .team = 64};
  for (int polls = 1; polls < 200; polls *= 3) {
    int left = polls;
    const bool breaks = polls == 9 || polls == 81;
    Hooks hooks;
    hooks.cancelled = [&] {
      const bool now = world().rank() == polls % world().size() && --left < 0;
      if (now && breaks) throw std::runtime_error("a member broke");
      return now;
    };
    if (breaks) {
      CHECK_THROWS_WITH(match(input, endless, hooks, &world()), "a member broke");
    } else {
      CHECK(match(input, endless, hooks, &world()).ending == Ending::cancelled);
    }
  }
}

TEST_CASE("an error on one rank ends the match on all, and the ranks can go on") {
  const Input input = pair_of(50, 15, 0);
  Hooks hooks;
  hooks.cancelled = [] {
    if (world().rank() == world().size() - 1) throw std::runtime_error("the last rank broke");
    return false;
  };
  const Settings endless{.engine = "dense", .candidates = 1'000'000, .threads = 1};
  CHECK_THROWS_WITH(match(input, endless, hooks, &world()), "the last rank broke");
  CHECK(match(input, spent, {}, &world()).candidates_tried == 23);
}

TEST_CASE("the ranks of a node share out its cores") {
  const auto shares = parallel::all_gather(world(), world().cores());
  CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) <=
        std::thread::hardware_concurrency() + 0.01);
  CHECK(world().cores() > 0);
}

TEST_CASE("one rank can cancel the match") {
  Hooks hooks;
  hooks.cancelled = [] { return world().rank() == world().size() - 1; };
  const Settings endless{.engine = "dense", .candidates = 1'000'000, .threads = 1};
  CHECK(match(pair_of(50, 15, 0), endless, hooks, &world()).ending == Ending::cancelled);
}

TEST_CASE("all ranks continue a store that one process began") {
  const Input input = pair_of(50, 15, 0);
  const test::Folder folder;  // Only rank 0's is used.
  const auto run = [&](const Settings& settings, Communicator* ranks) {
    Store store({.path = folder / "run.h5", .resume = true}, input, settings, ranks);
    const Result result = match(input, settings, store.hooks(), ranks);
    store.save(result);
    return std::pair(store.resumed_candidates(), result);
  };
  parallel::on_rank_zero(world(),
                         [&] { run({.engine = "dense", .candidates = 9, .threads = 1}, nullptr); });
  const auto [resumed, result] = run(spent, &world());
  CHECK(resumed == 9);
  check_equal(result, match(input, spent));
}

TEST_CASE("the ranks of a study run each trial once, with the outcome that it has alone") {
  study::Workload workload;
  for (int repetition = 0; repetition < 6; ++repetition) {
    // Cheap and dear trials alternate, so that some ranks run out and the rest is dealt again.
    for (const double rho : {0.95, 0.0}) {
      workload.trials.push_back({{"er", "dense", 50, 15, rho}, repetition});
    }
  }
  workload.trials.push_back({{"er", "grow", 10'000, 6, 0.95}, 0});  // It runs on a team.
  workload.settings = {.candidates = 8, .threads = 1};
  workload.cancelled = [] { return false; };
  workload.on_meeting = [] {};
  study::Harvest harvest;
  CHECK(study::run_trials(workload, harvest, world()));
  if (world().rank() != 0) return;
  CHECK(harvest.ended == workload.trials.size());
  for (const study::Trial& trial : workload.trials) {
    const auto alone =
        run_trial(trial, workload.settings, {}, Communicator()).value_or(study::Outcome{});
    CHECK(harvest.outcomes[trial].common_edges == alone.common_edges);
    CHECK(harvest.outcomes[trial].accuracy == alone.accuracy);
  }
}
