// `corrmatch match`: rank 0 checks the outputs and reads, all ranks search, and rank 0 writes.
#include <fmt/core.h>

#include <chrono>
#include <memory>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "corrmatch/mpi.hpp"
#include "graph/models.hpp"
#include "io/atomic_file.hpp"
#include "io/summary.hpp"
#include "parallel/collective.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  InputOptions inputs;
  OutputOptions outputs;
  Settings settings;
  std::string report;
};

template <class Step>
double seconds_for(const Step& step) {
  const auto start = std::chrono::steady_clock::now();
  step();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void check_options(const Options& options) {
  validate(options.settings);
  if (options.report == "-" && (options.outputs.match.empty() || options.outputs.match == "-")) {
    throw InputError("--report and the match cannot both go to standard output; give -o FILE");
  }
  std::vector<std::string> outputs = output_paths(options.outputs);
  outputs.push_back(options.report);
  const InputOptions& in = options.inputs;
  check_paths({in.a, in.b, in.seeds, in.similarity, in.truth}, outputs);
}

void show(ProgressDisplay& display, const Progress& progress, std::optional<double> time_limit) {
  std::optional<double> share;
  std::string count = std::to_string(progress.candidates);
  if (progress.budget > 0) {
    share = static_cast<double>(progress.candidates) / static_cast<double>(*progress.budget);
    count += fmt::format(" of {}", *progress.budget);
  }
  if (time_limit) share = std::max(share.value_or(0), progress.seconds / *time_limit);
  display.show(progress.seconds, share,
               fmt::format("{} candidates, best overlap {}", count, progress.best_overlap));
}

Result search(const Options& options, const Input& input, Communicator& communicator) {
  ProgressDisplay display;
  Hooks hooks;
  hooks.progress = [&](const Progress& now) { show(display, now, options.settings.time_limit); };
  hooks.cancelled = stop_requested;
  note_stop_signals();
  return match(input, options.settings, hooks, &communicator);
}

double accuracy(const Result& result, const Matching& truth) {
  Matching matching(truth.size(), no_vertex);
  for (const ScoredPair& row : result.rows) matching[row.a] = row.b;
  return share_right(matching, truth);
}

int run(const Options& options, Communicator& communicator) {
  Inputs inputs;
  const double seconds_reading = seconds_for([&] {
    parallel::on_rank_zero(communicator, [&] {
      check_options(options);
      inputs = read_inputs(options.inputs);
    });
    share_input(inputs.input, communicator);
  });

  Result result = search(options, inputs.input, communicator);
  const int status = result.ending == Ending::cancelled ? status_stopped : 0;
  if (communicator.rank() != 0) return status;
  if (status == status_stopped && result.candidates_tried == 0) {
    fmt::print(stderr, "Stopped before any candidate had finished, so there is no match.\n");
    return status;
  }

  result.notes.insert(result.notes.begin(), inputs.notes.begin(), inputs.notes.end());
  io::Summary summary{inputs.input, options.settings, result, communicator.size()};
  if (!inputs.truth.empty()) summary.accuracy = accuracy(result, inputs.truth);
  summary.seconds_reading = seconds_reading;
  summary.seconds_writing =
      seconds_for([&] { write_outputs(options.outputs, inputs.input, result); });
  if (!options.report.empty()) io::write_text(options.report, summary_json(summary));
  fmt::print(stderr, "{}", summary_text(summary));
  return status;
}

}  // namespace

Command match_command() {
  const auto options = std::make_shared<Options>();
  Command command{"match",
                  "Find who is who in two graphs",
                  graph_arguments(options->inputs),
                  output_options(options->outputs),
                  [options](Communicator& communicator) { return run(*options, communicator); },
                  true};
  const std::vector<Setting> own{{"report", "Write the summary as JSON", &options->report}};
  for (const auto& more : {own, input_options(options->inputs), describe(options->settings)}) {
    command.options.insert(command.options.end(), more.begin(), more.end());
  }
  return command;
}

}  // namespace corrmatch::cli
