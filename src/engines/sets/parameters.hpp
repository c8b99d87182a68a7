// The preset, its overrides and the input, resolved into the numbers that one run uses.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/settings.hpp"
#include "engines/sets/theory.hpp"
#include "model/problem.hpp"

namespace corrmatch::sets {

/// The fields that `SetsSettings` also has mean the same here.
struct Parameters {
  Law input;        ///< The two graphs as given: their mean size and density.
  double keep = 1;  ///< Of the thinning, for `max_density` too.
  bool orient = false;
  Law law;  ///< After preprocessing: n, q̂ and ρ̂.

  int depth = 0;
  SeedSets first;

  Threshold threshold{1};
  double smoothing = 0;
  std::vector<int> counts;  ///< K₀ … K_t*.
  double per_direction = 0;
  double band = 0;
  double band_share = 0;
  int resamples = 1;
  bool project = true;
  bool measured = true;

  bool all_rounds = true;
  bool membership = true;
  bool first_fit = false;
  double fit_level = 0;
  bool algorithm_1 = false;
  double accept_count = 0;
  double release_count = 0;

  std::vector<std::string> remarks;  ///< The main values, for a person.
  std::string refusal;               ///< Why these values cannot run, if so.

  /// The correlation of two smoothed degrees, for each unit of correlation between their sets.
  double transfer() const { return law.rho / (1 + smoothing * smoothing); }
};

/// `seeds` is the length of the whole sequence, known and guessed.
Parameters resolve(const Problem& problem, const Settings& settings, int seeds);

/// How many pairs each candidate adds to the user's.
int guessed_length(const Problem& problem, const Settings& settings);

}  // namespace corrmatch::sets
