// A finished match in brief: as a few lines for a person, and as JSON for a script.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "corrmatch/align.hpp"

namespace corrmatch::io {

struct Summary {
  const Input& input;
  const Settings& settings;
  const Result& result;
  int ranks = 1;
  std::optional<double> accuracy{};
  double seconds_reading = 0;
  double seconds_writing = 0;

  double seconds() const { return seconds_reading + result.seconds + seconds_writing; }
};

std::string summary_text(const Summary& summary);
std::string summary_json(const Summary& summary);

struct AlignSummary {
  std::span<const Graph> graphs;
  std::span<const std::string> labels;  ///< One for each graph.
  const Settings& settings;
  const Alignment& alignment;
  int ranks = 1;
  double seconds_reading = 0;
};

std::string summary_text(const AlignSummary& summary);
std::string summary_json(const AlignSummary& summary);

/// The share of the true pairs that the result has among its rows.
double accuracy(const Result& result, const Matching& truth);

/// "solved", "exhausted", "budget", "time-limit" or "cancelled".
std::string_view ending_name(Ending ending);

}  // namespace corrmatch::io
