// Limits and stops, on a clock that ticks whenever it is read.
#include <algorithm>
#include <set>

#include "corrmatch/store.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matches.hpp"
#include "support/shell.hpp"

using namespace corrmatch;

namespace {

constexpr double tick = 0.01;

Hooks ticking(double& now) {
  return {.clock = [&now] { return now += tick; }};
}

Instance network() { return noisy_copies(test::graph_with_hubs(300, 4, 1), 0.9, 0.9, 1); }

Settings two_of(const std::string& engine) {
  return {.engine = engine, .candidates = 2, .threads = 1};
}

}  // namespace

TEST_CASE(
    "a run ends soon after its limit or a stop, in whichever phase, and claims no more than it "
    "has") {
  const Instance pair = network();
  Settings settings = two_of(GENERATE("grow", "anneal"));
  double whole = 0;
  match({pair.a, pair.b}, settings, ticking(whole));
  const bool by_limit = GENERATE(true, false);
  for (const double share : {0.01, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.97}) {
    const double moment = share * whole;
    CAPTURE(settings.engine, by_limit, share);
    double now = 0;
    Hooks hooks = ticking(now);
    if (by_limit) settings.time_limit = moment;
    hooks.cancelled = [&] { return !by_limit && now > moment; };
    const Result result = match({pair.a, pair.b}, settings, hooks);
    CHECK(now < (by_limit ? 1.1 : 1) * moment + 1);
    REQUIRE(result.rows.size() == 300);
    CHECK(std::ranges::count_if(result.rows, [&](ScoredPair row) {
            return row.score >= 0.9 && row.b != pair.truth[row.a];
          }) < 15);
  }
}

TEST_CASE("a candidate that outlasts every launch is continued, to the result of an unbroken run") {
  const Instance pair = network();
  const Input input{pair.a, pair.b};
  Settings settings = two_of("grow");
  settings.candidates = 1;
  const Result whole = match(input, settings, {.keep_state = true});

  const test::Folder folder;
  int cut_short = 0;
  double best_so_far = 0;
  for (int launch = 0; launch < 100; ++launch) {
    Store store({.path = folder / "run.h5", .resume = true}, input, settings);
    if (store.resumed_candidates() == 1) break;
    double now = 0;
    double spreading_since = 1e9;
    Hooks hooks = ticking(now);
    hooks.progress = [&](const Progress& progress) {
      if (progress.pairs > 0) spreading_since = std::min(spreading_since, now);
    };
    hooks.cancelled = [&] { return now > spreading_since + 3 * tick * (launch + 1); };
    const Result result = match(input, settings, store.hooks(hooks));
    store.save(result);
    if (result.state.unfinished.empty()) continue;
    ++cut_short;
    best_so_far = test::right(result, pair);
  }
  CHECK(cut_short >= 1);
  CHECK(best_so_far > 0.15);
  Store store({.path = folder / "run.h5", .resume = true}, input, settings);
  CHECK(store.resumed_candidates() == 1);
  CHECK(match(input, settings, store.hooks()).rows == whole.rows);
}

TEST_CASE("a candidate continues from any of its stages") {
  const Instance pair = network();
  const Input input{pair.a, pair.b};
  const Settings settings = two_of(GENERATE("grow", "anneal"));
  const Result unbroken = match(input, settings);
  int continued = 0;
  for (const double moment : {0.3, 0.45, 0.6, 0.8, 1.0, 1.5, 2.0, 3.0, 5.0}) {
    double now = 0;
    Hooks hooks = ticking(now);
    hooks.cancelled = [&] { return now > moment; };
    hooks.keep_state = true;
    const SearchState state = match(input, settings, hooks).state;
    continued += state.unfinished.empty() ? 0 : 1;
    CHECK(match(input, settings, {.resume = &state}).rows == unbroken.rows);
  }
  CHECK(continued > 0);
}

TEST_CASE("progress names each phase") {
  const Instance pair = network();
  std::set<std::string> phases;
  double now = 0;
  const Hooks hooks{.progress = [&](const Progress& progress) { phases.insert(progress.phase); },
                    .clock = [&] { return ++now; }};
  match({pair.a, pair.b}, two_of("grow"), hooks);
  for (const char* phase : {"spreading", "polishing", "looking for a rival", "judging"}) {
    CHECK(phases.contains(phase));
  }
}

TEST_CASE("a default run leaves out an engine that would take minutes") {
  const Instance pair = correlated_pair(15'000, 30, 0.7, 1);
  const auto has_dense = [&](const Settings& settings) {
    return std::ranges::count(plan({pair.a, pair.b}, settings).engines, "dense",
                              &EnginePlan::engine) > 0;
  };
  CHECK_FALSE(has_dense({}));
  if (plan({pair.a, pair.b}).bytes_available > 1.2e10) CHECK(has_dense({.time_limit = 600}));
}
