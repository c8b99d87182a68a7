// The options that say where a match goes, and the writing itself.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/match.hpp"

namespace corrmatch::cli {

struct OutputOptions {
  std::string match;  ///< Empty: standard output.
  std::string alternatives;
  std::string aligned;
  std::string unmatched;
  std::string html;  ///< The command writes it, since it needs the summary.
};

/// -o, and the files for alternatives, the aligned graphs and the absences.
std::vector<Setting> output_options(OutputOptions& options);
/// The files that `write_outputs` will write, for checking before the search.
std::vector<std::string> output_paths(const OutputOptions& options);

/// Throws `InputError` for options that do not go together.
void check_outputs(const OutputOptions& options, const Settings& settings);

void write_outputs(const OutputOptions& options, const Input& input, const Result& result);

}  // namespace corrmatch::cli
