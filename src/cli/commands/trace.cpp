// `corrmatch trace`: the rounds of the `sets` engine from the user's seeds, with no search.
#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/trace_text.hpp"
#include "engines/sets/settings.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  InputOptions inputs;
  Settings settings;
  bool json = false;
};

int run(const Options& options) {
  validate(options.settings);
  if (options.inputs.seeds.empty()) {
    throw InputError(
        "trace needs --seeds; to trace a guessed sequence, use match --engine sets --trace");
  }
  const Inputs inputs = read_inputs(options.inputs);
  for (const std::string& note : inputs.notes) fmt::print(stderr, "{}\n", note);
  const auto write = options.json ? trace_json : trace_text;
  fmt::print("{}", write(inputs.input, options.settings, {}, inputs.truth));
  return 0;
}

}  // namespace

Command trace_command() {
  const auto options = std::make_shared<Options>();
  Command command{"trace", "Show each round of the paper's algorithm beside its predictions",
                  graph_arguments(options->inputs), input_options(options->inputs),
                  [options](Communicator& /*communicator*/) { return run(*options); }};
  command.options.push_back({"json", "Print JSON, with the whole spectra", &options->json});
  for (const Setting& setting : describe(options->settings)) {
    if (setting.name == "rho" || setting.name == "seed") command.options.push_back(setting);
  }
  for (const Setting& setting : sets::describe(options->settings.sets)) {
    command.options.push_back(setting);
  }
  return command;
}

}  // namespace corrmatch::cli
