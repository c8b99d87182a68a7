// The names and ranges of the settings of the `sets` engine.
#include "engines/sets/settings.hpp"

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "corrmatch/error.hpp"

namespace corrmatch::sets {
namespace {

/// Refuses NaN too.
template <class Number>
void check_range(std::string_view name, const std::optional<Number>& value, double low,
                 double high) {
  if (value && !(*value >= low && *value <= high)) {
    throw InputError(
        fmt::format("--sets-{} must be between {} and {}, not {}", name, low, high, *value));
  }
}

}  // namespace

std::vector<Setting> describe(SetsSettings& settings) {
  SetsSettings& s = settings;
  std::vector<Setting> all{
      {"preset", "Constants of the sets engine: practical or paper", &s.preset},
      {"sets-keep", "Thin the graphs, keeping each edge with this probability", &s.keep},
      {"sets-max-density", "Thin denser graphs to this density", &s.max_density},
      {"sets-orient", "Give the edges random directions", &s.orient},
      {"sets-depth", "Depth chi of the seeds' neighbourhoods, (2.1)", &s.depth},
      {"sets-slack", "Bound on the ratio in (2.24)", &s.slack},
      {"sets-threshold", "Threshold of the sets, (2.22)", &s.threshold},
      {"sets-smoothing", "Standard deviation of the Gaussian smoothing, (2.22)", &s.smoothing},
      {"sets-counts", "Numbers of sets K_1 K_2 ..., in place of (2.9)", &s.counts},
      {"sets-varkappa", "Divisor in the growth of the number of sets, (2.9)", &s.varkappa},
      {"sets-rounds", "Rounds of iteration, in place of (2.23)", &s.rounds},
      {"sets-stop-power", "Stop at (log n) to this power sets, (2.23)", &s.stop_power},
      {"sets-per-direction", "Sets for each direction eta, (2.14)", &s.per_direction},
      {"sets-band", "Relative half-width of the band of eigenvalues, (2.13)", &s.band},
      {"sets-band-share", "Share of the eigenvalues that must be in the band", &s.band_share},
      {"sets-resamples", "Most draws of beta in one round", &s.resamples},
      {"sets-project", "Keep eta orthogonal to the earlier sets, (2.17)", &s.project},
      {"sets-measured", "Normalise by the sets as they are, not as predicted", &s.measured},
      {"sets-all-rounds", "Add up the scores (2.26) of all rounds", &s.all_rounds},
      {"sets-membership", "Also score membership of the first sets", &s.membership},
      {"sets-first-fit", "Pair by the rule of (2.26), not by likelihood", &s.first_fit},
      {"sets-fit-level", "Factor of K epsilon in (2.26)", &s.fit_level},
      {"sets-algorithm-1", "Finish with Algorithm 1 of the paper", &s.algorithm_1},
      {"sets-accept-count", "Algorithm 1 makes a pair with this many matched neighbours",
       &s.accept_count},
      {"sets-release-count", "Algorithm 1 breaks only pairs with fewer than this",
       &s.release_count},
  };
  for (Setting& setting : all) setting.shapes_candidates = true;
  return all;
}

void validate(const SetsSettings& settings) {
  const SetsSettings& s = settings;
  if (s.preset != "practical" && s.preset != "paper") {
    throw InputError("--preset must be practical or paper, not '" + s.preset + "'");
  }
  check_range("keep", s.keep, 1e-6, 1);
  check_range("max-density", s.max_density, 1e-6, 1);
  check_range("depth", s.depth, 0, max_depth);
  check_range("slack", s.slack, 1.0001, 1e6);
  check_range("threshold", s.threshold, 0.01, 20);
  check_range("smoothing", s.smoothing, 0, 1000);
  for (const std::int64_t count : s.counts) {
    check_range("counts", std::optional(count), 1, max_sets);
  }
  check_range("varkappa", s.varkappa, 1e-6, 1e300);
  check_range("rounds", s.rounds, 0, max_rounds);
  check_range("stop-power", s.stop_power, 0, 10);
  check_range("per-direction", s.per_direction, 1, max_sets);
  check_range("band", s.band, 0.001, 1e6);
  check_range("band-share", s.band_share, 0, 1);
  check_range("resamples", s.resamples, 1, 10000);
  check_range("fit-level", s.fit_level, 0, 1000);
  check_range("accept-count", s.accept_count, 0, 1e9);
  check_range("release-count", s.release_count, 0, 1e9);
  if (std::ssize(s.counts) > max_rounds) {
    throw InputError(fmt::format("--sets-counts lists more than {} rounds", max_rounds));
  }
  if (!s.counts.empty() && s.varkappa) {
    throw InputError("--sets-counts and --sets-varkappa both give the numbers of sets: use one");
  }
}

}  // namespace corrmatch::sets
