// `corrmatch plan`: what `match` would do with the same command line. It runs and writes nothing.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/inputs.hpp"

namespace corrmatch::cli {

Command match_command();

namespace {

struct Options {
  InputOptions inputs;
  Settings settings;
  bool json = false;
  Command match = match_command();  ///< Takes the options that change no plan, such as outputs.
};

std::string memory(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.3g} MB", bytes / 1e6)
                     : fmt::format("{:.3g} GB", bytes / 1e9);
}

std::string duration(double seconds) {
  if (seconds < 1) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 600) return fmt::format("{:.3g} s", seconds);
  if (seconds < 36000) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 360000) return fmt::format("{:.0f} h", seconds / 3600);
  return fmt::format("{:.3g} days", seconds / 86400);
}

std::string engine_text(const EnginePlan& engine) {
  std::string text =
      engine.refusal.empty()
          ? fmt::format("{}: about {} and {} for each candidate; default budget {}\n",
                        engine.engine, duration(engine.seconds_each), memory(engine.bytes),
                        engine.candidates)
          : fmt::format("{}: cannot run: {}\n", engine.engine, engine.refusal);
  for (const std::string& remark : engine.remarks) text += "  " + remark + "\n";
  return text;
}

std::string plan_text(const Plan& planned) {
  std::string text;
  for (const EnginePlan& engine : planned.engines) text += engine_text(engine);
  if (std::ranges::none_of(planned.engines, &std::string::empty, &EnginePlan::refusal)) {
    return text + "No engine can run, so match would stop at once.\n";
  }
  return text + fmt::format(
                    "Candidates: {}\nMemory:     {} in each rank, of {} available\n"
                    "Time:       about {} on one core, with no early stop\n",
                    planned.candidates ? fmt::format("at most {}", *planned.candidates)
                                       : "as many as the time limit allows",
                    memory(planned.bytes), memory(planned.bytes_available),
                    duration(planned.seconds));
}

std::string plan_json(const Plan& planned) {
  using Json = nlohmann::ordered_json;
  Json engines = Json::array();
  for (const EnginePlan& engine : planned.engines) {
    engines.push_back({{"engine", engine.engine},
                       {"candidates", engine.candidates},
                       {"bytes", engine.bytes},
                       {"seconds_each", engine.seconds_each},
                       {"remarks", engine.remarks},
                       {"refusal", engine.refusal.empty() ? Json() : Json(engine.refusal)}});
  }
  const Json json{{"engines", engines},
                  {"candidates", planned.candidates ? Json(*planned.candidates) : Json()},
                  {"bytes", planned.bytes},
                  {"bytes_available", planned.bytes_available},
                  {"seconds", planned.seconds}};
  return json.dump(2) + "\n";
}

int run(const Options& options, const Communicator& communicator) {
  validate(options.settings);
  const Inputs inputs = read_inputs(options.inputs);
  for (const std::string& note : inputs.notes) fmt::print(stderr, "{}\n", note);
  const Plan planned = plan(inputs.input, options.settings, communicator.ranks_on_node());
  fmt::print("{}", options.json ? plan_json(planned) : plan_text(planned));
  return 0;
}

}  // namespace

Command plan_command() {
  const auto options = std::make_shared<Options>();
  Command command{"plan",
                  "Say what match would do and what it would cost",
                  graph_arguments(options->inputs),
                  {{"json", "Print JSON", &options->json}},
                  [options](Communicator& communicator) { return run(*options, communicator); }};
  for (const auto& more :
       {input_options(options->inputs), describe(options->settings), options->match.options}) {
    for (const Setting& setting : more) {
      if (std::ranges::count(command.options, setting.name, &Setting::name) == 0) {
        command.options.push_back(setting);
      }
    }
  }
  return command;
}

}  // namespace corrmatch::cli
