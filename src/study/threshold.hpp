// The correlation at which half of the trials succeed, and where to try next to find it.
//
// Success is taken to be logistic in rho, with an unknown middle and width. Both have a flat prior
// on a grid, and the posterior of the middle gives the estimate, its interval and the next trials.
#pragma once

#include <string>
#include <vector>

#include "study/trials.hpp"

namespace corrmatch::study {

struct Threshold {
  Cell cell;  ///< With a rho of 0.
  std::int64_t trials = 0;
  Estimate rho;
  double least_solved = 0;  ///< The lowest rho of a success, or 1 if there is none.
};

/// One for each cell of the other axes that has trials at more than one rho.
std::vector<Threshold> thresholds(const Outcomes& outcomes, double success);

std::string thresholds_csv(const std::vector<Threshold>& rows);

/// The next trials of a search of `repetitions` trials for the threshold of `cell`, within `range`.
/// They run side by side. The search is replayed from `outcomes`, so it depends on neither the
/// ranks nor the launches, and a longer one begins with it. Empty when it has ended.
std::vector<Trial> next_trials(Cell cell, std::int64_t repetitions, std::pair<double, double> range,
                               const Outcomes& outcomes, double success);

}  // namespace corrmatch::study
