// The search for a threshold, on trials whose chance of success is known.
#include "study/threshold.hpp"

#include "graph/random.hpp"
#include "study/grid.hpp"
#include "support/runs.hpp"

using namespace corrmatch;

TEST_CASE("the interval of a threshold is narrow, and nearly always holds the true one") {
  const auto grid =
      study::parse_grid("n = 400\ndegree = 'sqrt'\nrho = 'Threshold'\nrepetitions = 24", "s.toml");
  CHECK(grid.cells[0].degree == 20);
  Random random(1, 0);
  int held = 0;
  for (int run = 0; run < 20; ++run) {
    const double truth = 0.5 + 0.4 * random.uniform();
    study::Outcomes outcomes;
    for (auto trials = grid.missing(outcomes); !trials.empty(); trials = grid.missing(outcomes)) {
      // Only one of a wave ends, as when a job is stopped.
      const study::Trial& trial = trials.back();
      outcomes[trial].accuracy =
          random.chance(1 / (1 + std::exp((truth - trial.cell.rho) / 0.01))) ? 1 : 0;
    }
    const study::Threshold found = study::thresholds(outcomes, 0.5).at(0);
    CHECK(found.trials == 24);
    CHECK(found.rho.high - found.rho.low < 0.08);
    held += found.rho.low <= truth && truth <= found.rho.high ? 1 : 0;
  }
  CHECK(held >= 17);
}

TEST_CASE("a study of thresholds continues where it ended, and is drawn") {
  const test::Runs runs;
  const auto study = [&](int repetitions, const std::string& store) {
    runs.write("s.toml",
               "n = [40, 60]\ndegree = 12\nmodel = 'directed-er'\nrho = 'threshold'\nbetween = "
               "[0.3, 1]\nrepetitions = " +
                   std::to_string(repetitions) + "\n[settings]\ncandidates = 1\n");
    return runs.succeeds(test::program + " study s.toml --resume --store " + store).out;
  };
  study(3, "twice.h5");
  const std::string table = study(7, "twice.h5");
  CHECK(table == study(7, "once.h5"));
  CHECK(table.starts_with(
      "model,engine,n,degree,rho,rho_low,rho_high,least_solved,trials\ndirected-er,auto,40,12,0."));
  CHECK(runs.report("once.h5")["thresholds"].size() == 2);
}
