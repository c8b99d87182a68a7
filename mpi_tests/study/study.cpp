// Study files, the statistics of a study, and studies that are extended, split and merged.
#include <cmath>

#include "study/grid.hpp"
#include "study/study_store.hpp"
#include "study/table.hpp"
#include "support/runs.hpp"

using namespace corrmatch;
using test::occurrences;
using test::program;
using test::Runs;

namespace {

const std::string axes = "n = 40\ndegree = 12\nrho = 0.9\n";

std::string error_of(const std::string& text) {
  try {
    study::parse_grid(text, "s.toml");
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

std::string grid_with(const std::string& rhos, int repetitions) {
  return "n = 50\ndegree = 15\nrho = " + rhos + "\nrepetitions = " + std::to_string(repetitions) +
         "\n[settings]\ncandidates = 2\n";
}

}  // namespace

TEST_CASE("a grid is the product of its axes, however they are written") {
  const auto grid = study::parse_grid(
      "\xEF\xBB\xBF# A study\r\nn = [1e2, 50, 100]\r\ndegree = '8'\r\nengine = ['Dense', "
      "'auto']\r\n"
      "rho = { from = 0.1, to = 0.3, step = 0.1 }\r\nrepetitions = 4\r\n[settings]\r\n"
      "time-limit = 2\r\n",
      "s.toml");
  CHECK(grid.missing({}).size() == std::size_t{2} * 2 * 3 * 4);
  CHECK((grid.cells.back() == study::Cell{"er", "dense", 100, 8, 0.3}));
  CHECK(grid.settings.time_limit == 2.0);
}

TEST_CASE("a fault in a study file is named with its line") {
  const auto [text, error] = GENERATE(table<std::string, std::string>({
      {"n = 40\nrho = 0.9", "s.toml: the key 'degree' is missing"},
      {axes + "Repetitions = 3", "s.toml:4: unknown key 'Repetitions'. The keys here are n,"},
      {axes + "repetitions = 0", "s.toml:4: repetitions: 0 is not between 1 and"},
      {axes + "model = 'ba'", "s.toml:4: model: "},
      {axes + "engine = []", "s.toml:4: engine: the list is empty"},
      {axes + "[settings]\nbudget = 3", "s.toml:5: unknown key 'budget'"},
      {axes + "[settings]\ncandidates = 0", "s.toml:4: settings: --candidates must be"},
      {"n = 40\ndegree = 40\nrho = 1", "s.toml:2: degree: 40 is not between 0 and 39"},
      {"n = 40.5\ndegree = 4\nrho = 1", "s.toml:1: n: 40.5 is not a whole number"},
      {"n = 40\ndegree = 4\nrho = nan", "s.toml:3: rho: 'nan' is not a number"},
      {"n = 40\ndegree = 4\nrho = 0,9", "s.toml:3: this is not TOML"},
      {"n = 40\ndegree = 4\nrho = {from = 0, to = 1, step = 0}", "s.toml:3: rho: the step is too"},
      {"n = [40, 50]\ndegree = 4\nrho = 1\nrepetitions = 1e6",
       "s.toml: the grid has 2000000 trials"},
  }));
  CHECK(error_of(text).substr(0, error.size()) == error);
}

TEST_CASE("the ends of Wilson's interval are 1.96 of their own deviations from the share") {
  for (int successes = 0; successes <= 10; ++successes) {
    const Estimate rate = study::success_rate(successes, 10);
    CHECK((rate.low <= rate.value + 1e-12 && rate.value <= rate.high + 1e-12 &&
           rate.low < rate.high));
    for (const double end : {rate.low, rate.high}) {
      CHECK(std::abs(end - rate.value) ==
            Approx(1.96 * std::sqrt(end * (1 - end) / 10)).margin(1e-4));
    }
  }
}

TEST_CASE("the information limit has its closed form on dense graphs") {
  // At density 1/2 and small correlation, an edge carries rho^2 / 2.
  const double n = 1e5;
  CHECK(study::information_limit(n, (n - 1) / 2) ==
        Approx(std::sqrt(4 * (std::log(n) - 1) / n)).epsilon(1e-3));
  CHECK(study::information_limit(1000, 0.1) == 1);
}

TEST_CASE_METHOD(Runs, "a study grows without repeating work, and its parts merge") {
  const std::string study = " study s.toml ";
  write("s.toml", grid_with("0.98", 2));
  succeeds(program + study + "--store grown.h5");
  refuses(program + study + "--store grown.h5", "--resume");
  write("s.toml", grid_with("[0, 0.98]", 3));
  const auto grown = succeeds(test::on_ranks(2) + study + "--store grown.h5 --resume");
  CHECK(occurrences(grown.err, "Ran 4 trials, and the store has 6") == 1);
  CHECK(occurrences(grown.out, "er,auto,50,15,0,3,0,0.0000,0.0000,0.5615,") == 1);
  CHECK(occurrences(grown.out, "er,auto,50,15,0.98,3,3,1.0000,0.4385,1.0000,") == 1);

  succeeds(program + study + "--store part-0.h5 --parts 2 --part 0");
  succeeds(program + study + "--store part-1.h5 --parts 2 --part 1");
  CHECK(report("part-0.h5 part-1.h5").at("cells").at(1).at("trials") == 3);
  CHECK(occurrences(succeeds(program + study + "--store all.h5 --merge part-*.h5").err,
                    "Ran 0 trials, and the store has 6") == 1);
  const auto merged = study::read_study(*this / "all.h5").outcomes;
  for (const auto& [trial, outcome] : study::read_study(*this / "grown.h5").outcomes) {
    CHECK(merged.at(trial).common_edges == outcome.common_edges);
  }

  write("s.toml", "seed = 2\n" + grid_with("0.98", 2));
  refuses(program + study + "--store grown.h5 --resume", "seed was 1, and is now 2");
  refuses(program + study + "--store new.h5 --merge part-0.h5", "seed was 1, and is now 2");
}

TEST_CASE_METHOD(Runs, "a trial can be made again from its seed") {
  write("s.toml", grid_with("0.98", 1));
  succeeds(program + " study s.toml --store t.h5 --trials trials.csv");
  succeeds(program + " generate --n 50 --degree 15 --rho 0.98 --out again --seed " +
           "$(tail -n 1 trials.csv | cut -d, -f7)");
  succeeds(program + " match again/a.edges again/b.edges --report r.json");
  CHECK(json("r.json").at("common_edges") ==
        study::read_study(*this / "t.h5").outcomes.begin()->second.common_edges);
}

TEST_CASE_METHOD(Runs, "a signal stops a study, which keeps its finished trials") {
  write("s.toml", grid_with("0", 100000));
  const auto stopped = run(program + " study s.toml --store s.h5 2>log & " +
                           "until grep -q 's: [1-9].* trials' log || ! kill -0 $!; do sleep 0.05; "
                           "done; kill -TERM $!; wait $!");
  CHECK(stopped.status == 75);
  CHECK_FALSE(study::read_study(*this / "s.h5").outcomes.empty());
}

TEST_CASE_METHOD(Runs, "cells that an engine refuses are left out by name") {
  write("s.toml",
        "n = [40, 2e5]\ndegree = 1\nrho = 1\nrepetitions = 1\nengine = 'dense'\n"
        "[settings]\ncandidates = 1");
  const auto outcome = succeeds(program + " study s.toml --store s.h5");
  CHECK(occurrences(outcome.err, "Left out: model er, engine dense, n 200000") == 1);
  CHECK(occurrences(outcome.out, "\ner,") == 1);
}
