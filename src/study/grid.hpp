// A study file: a grid of trials in TOML, as docs/studies.md describes it.
#pragma once

#include <string>
#include <vector>

#include "study/trials.hpp"

namespace corrmatch::study {

struct Grid {
  std::vector<Cell> cells;
  std::int64_t repetitions = 10;
  /// With `rho = "threshold"`, where it is looked for. The cells then have a rho of 0.
  std::optional<std::pair<double, double>> threshold_range;
  double success = 0.5;  ///< The least accuracy that counts as a success.
  Settings settings;     ///< Of every match. Its seed also seeds the pairs.

  /// The trials of one of `parts` parts that are not among the outcomes and can run now. They are
  /// in
  /// the order of the cells, so neighbours cost about the same.
  std::vector<Trial> missing(const Outcomes& outcomes, std::int64_t part = 0,
                             std::int64_t parts = 1) const;
};

/// The text of a study file. Throws `InputError` if it is unreadable or too long to be one.
std::string read_grid_text(const std::string& path);

/// Throws `InputError` with `path`, the line and the cause.
Grid parse_grid(const std::string& text, const std::string& path);

}  // namespace corrmatch::study
