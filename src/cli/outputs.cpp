#include "cli/outputs.hpp"

#include "io/write_table.hpp"

namespace corrmatch::cli {

std::vector<Setting> output_options(OutputOptions& options) {
  return {
      {"o,output", "The match: tab-separated, or for spreadsheets if named .csv", &options.match},
      {"alternatives-output", "The likeliest partners of each vertex (see --alternatives)",
       &options.alternatives}};
}

std::vector<std::string> output_paths(const OutputOptions& options) {
  std::vector<std::string> paths{options.match, options.alternatives, options.aligned};
  std::erase(paths, "");
  return paths;
}

void write_outputs(const OutputOptions& options, const Input& input, const Result& result) {
  io::write_match(options.match, input.a, input.b, result.rows);
  if (!options.alternatives.empty()) {
    io::write_match(options.alternatives, input.a, input.b, result.alternatives);
  }
}

}  // namespace corrmatch::cli
