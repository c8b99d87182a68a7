// A study file: a grid of trials in TOML, as docs/studies.md describes it.
#pragma once

#include <string>
#include <vector>

#include "study/trials.hpp"

namespace corrmatch::study {

struct Grid {
  std::vector<Cell> cells;
  std::int64_t repetitions = 10;
  double success = 0.5;  ///< The least accuracy that counts as a success.
  Settings settings;     ///< Of every match. Its seed also seeds the pairs.

  /// In the order of the cells, so neighbours cost about the same.
  std::vector<Trial> trials() const;
};

/// The text of a study file. Throws `InputError` if it is unreadable or too long to be one.
std::string read_grid_text(const std::string& path);

/// Throws `InputError` with `path`, the line and the cause.
Grid parse_grid(const std::string& text, const std::string& path);

}  // namespace corrmatch::study
