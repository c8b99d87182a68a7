// The outcomes of a study by cell, and the two lines that theory draws through them.
#pragma once

#include <string>
#include <vector>

#include "study/trials.hpp"

namespace corrmatch::study {

struct Row {
  Cell cell;
  std::int64_t trials = 0;
  std::int64_t successes = 0;
  Estimate rate;
  double mean_accuracy = 0;
  double median_seconds = 0;
  double median_candidates = 0;
};

/// One row for each cell that has outcomes. A success has an accuracy of at least `success`.
std::vector<Row> tabulate(const Outcomes& outcomes, double success);

/// A share with Wilson's 95% interval, which stays honest at 0 and at 1.
Estimate success_rate(std::int64_t successes, std::int64_t trials);

std::string cells_csv(const std::vector<Row>& rows);
std::string trials_csv(const Outcomes& outcomes, std::int64_t study_seed);

/// The square root of Otter's constant. Counting trees cannot match below this correlation.
inline constexpr double otter_line = 0.58165;

/// The correlation at which two Erdős–Rényi graphs share log n! of information. Below it they say
/// too little to name a permutation. It is 1 when even identical graphs say too little.
double information_limit(double n, double degree);

}  // namespace corrmatch::study
