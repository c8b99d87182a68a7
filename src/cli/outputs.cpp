#include "cli/outputs.hpp"

#include "io/write_graphml.hpp"
#include "io/write_table.hpp"

namespace corrmatch::cli {

std::vector<Setting> output_options(OutputOptions& options) {
  return {
      {"o,output", "The match: tab-separated, or for spreadsheets if named .csv", &options.match},
      {"alternatives-output", "The file for --alternatives, in the form of a match",
       &options.alternatives},
      {"aligned", "Write the union of the aligned graphs as GraphML", &options.aligned},
      {"unmatched", "Write each vertex's probability of having no counterpart", &options.unmatched},
      {"html", "Write a page that shows the answer", &options.html}};
}

std::vector<std::string> output_paths(const OutputOptions& options) {
  std::vector<std::string> paths{options.match, options.alternatives, options.aligned,
                                 options.unmatched, options.html};
  std::erase(paths, "");
  return paths;
}

void check_outputs(const OutputOptions& options, const Settings& settings) {
  const bool only_shown = !options.html.empty() && options.alternatives.empty();
  if ((settings.alternatives > 0) == options.alternatives.empty() && !only_shown) {
    throw InputError("--alternatives K and --alternatives-output FILE need each other");
  }
  const std::vector<std::string> paths = output_paths(options);
  if (std::count(paths.begin(), paths.end(), "-") + (options.match.empty() ? 1 : 0) > 1) {
    throw InputError(
        "only one output can be standard output, which has the match unless -o names a file");
  }
}

void write_outputs(const OutputOptions& options, const Input& input, const Result& result) {
  io::write_match(options.match, input.a, input.b, result.rows);
  if (!options.alternatives.empty()) {
    io::write_match(options.alternatives, input.a, input.b, result.alternatives);
  }
  if (!options.aligned.empty()) io::write_aligned(options.aligned, input.a, input.b, result.rows);
  if (!options.unmatched.empty()) io::write_absences(options.unmatched, input, result);
}

}  // namespace corrmatch::cli
