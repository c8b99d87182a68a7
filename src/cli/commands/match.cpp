// `corrmatch match`: rank 0 checks the outputs and reads, all ranks search, and rank 0 writes.
#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "cli/store_options.hpp"
#include "cli/trace_text.hpp"
#include "control/stopwatch.hpp"
#include "corrmatch/mpi.hpp"
#include "io/atomic_file.hpp"
#include "io/summary.hpp"
#include "numeric/borrowed_cores.hpp"
#include "numeric/threads.hpp"
#include "parallel/collective.hpp"
#include "report/page.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  InputOptions inputs;
  OutputOptions outputs;
  Settings settings;
  StoreFlags store;
  std::string report;
  bool trace = false;
};

void check_options(const Options& options) {
  validate(options.settings);
  check_outputs(options.outputs, options.settings);
  options.store.check();
  if (options.trace && options.settings.engine != "sets")
    throw InputError("--trace needs --engine sets");
  if (options.report == "-" && (options.outputs.match.empty() || options.outputs.match == "-")) {
    throw InputError("--report and the match cannot both go to standard output; give -o FILE");
  }
  std::vector<std::string> outputs = output_paths(options.outputs);
  outputs.push_back(options.report);
  check_paths(options.inputs.paths(), outputs, options.store.path);
}

void show(ProgressDisplay& display, const Progress& progress, std::optional<double> time_limit) {
  std::optional<double> share;
  std::string count = std::to_string(progress.candidates);
  if (progress.budget > 0) {
    share = static_cast<double>(progress.candidates) / static_cast<double>(*progress.budget);
    count += fmt::format(" of {}", *progress.budget);
  }
  if (time_limit) share = std::max(share.value_or(0), progress.seconds / *time_limit);
  const std::string pairs = progress.pairs > 0 ? fmt::format(" ({} pairs)", progress.pairs) : "";
  const std::string best =
      progress.best_overlap > 0 ? fmt::format(", best overlap {}", progress.best_overlap) : "";
  display.show(progress.seconds, share,
               fmt::format("{}{}; {} candidates{}", progress.phase, pairs, count, best));
}

void warn_of_idle_ranks(const Input& input, const Settings& settings, Communicator& communicator) {
  const int ranks = communicator.size();
  if (ranks == 1) return;
  const Plan planned = plan(input, settings, communicator.ranks_on_node());
  const auto candidates = planned.candidates;
  if (!candidates ||
      *candidates * std::ranges::max(planned.engines, {}, &EnginePlan::team).team >= ranks)
    return;
  fmt::print(
      stderr,
      "note: {} ranks have only {} candidates to try, so some stay idle. Use fewer ranks with "
      "more threads, or more --candidates\n",
      ranks, *candidates);
}

Result run_match(const Options& options, const Input& input, Store* store, const Stopwatch& launch,
                 Communicator& communicator) {
  ProgressDisplay display;
  Hooks hooks;
  hooks.progress = [&](const Progress& now) { show(display, now, options.settings.time_limit); };
  hooks.cancelled = stop_requested;
  hooks.keep_state = !options.outputs.html.empty();
  hooks.clock = [&] { return launch.seconds(); };

  note_stop_signals();
  return match(input, options.settings, store != nullptr ? store->hooks(hooks) : hooks,
               &communicator);
}

void write_results(const Options& options, io::Summary summary) {
  const Stopwatch writing;
  write_outputs(options.outputs, summary.input, summary.result);
  summary.seconds_writing = writing.seconds();
  if (!options.report.empty()) io::write_text(options.report, summary_json(summary));
  if (!options.outputs.html.empty()) io::write_text(options.outputs.html, report::page(summary));
  fmt::print(stderr, "{}", summary_text(summary));
}

int run(const Options& options, Communicator& communicator) {
  const Stopwatch reading;
  Inputs inputs;
  parallel::on_rank_zero(communicator, [&] {
    check_options(options);
    const numeric::ThreadCount threads(options.settings.threads, 2);  // One for each graph.
    const numeric::BorrowedCores cores(communicator.node_cores(),
                                       std::min(communicator.ranks_on_node(), 2));
    inputs = read_inputs(options.inputs);
    warn_of_idle_ranks(inputs.input, options.settings, communicator);
  });
  share_input(inputs.input, communicator);
  const bool speaks = communicator.rank() == 0;
  std::unique_ptr<Store> store;
  if (!options.store.path.empty()) {
    store = std::make_unique<Store>(options.store.store_options(), inputs.input, options.settings,
                                    &communicator);
    if (speaks && store->resumed_candidates() > 0) {
      fmt::print(stderr, "Resuming after {} candidates.\n", store->resumed_candidates());
    }
  }
  const double seconds_reading = reading.seconds();

  Result result = run_match(options, inputs.input, store.get(), reading, communicator);
  const bool stopped = result.ending == Ending::cancelled;
  // A run that was stopped at once has no match, and must not replace an earlier one.
  if (speaks && (!stopped || result.candidates_tried > 0)) {
    result.notes.insert(result.notes.begin(), inputs.notes.begin(), inputs.notes.end());
    io::Summary summary{inputs.input, options.settings, result, communicator.size()};
    if (!inputs.truth.empty()) summary.accuracy = io::accuracy(result, inputs.truth);
    summary.seconds_reading = seconds_reading;
    const auto save = [&] {
      if (store) store->save(result, summary.accuracy);
    };
    save_and_write(save, [&] { write_results(options, summary); });
    if (options.trace)
      fmt::print(stderr, "{}",
                 trace_text(inputs.input, options.settings, result.seeds, inputs.truth));
  }
  if (speaks && stopped) {
    const char* none =
        result.candidates_tried == 0 ? "No candidate had a match yet, so none is written.\n" : "";
    fmt::print(stderr, "{}{}", none, options.store.stop_message());
  }
  return stopped ? status_stopped : 0;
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
  const std::vector<Setting> own{
      {"report", "Write the summary as JSON", &options->report},
      {"trace", "With --engine sets, describe each round of the winner", &options->trace}};
  for (const auto& more : {own, options->store.options(), input_options(options->inputs),
                           describe(options->settings)}) {
    command.options.insert(command.options.end(), more.begin(), more.end());
  }
  return command;
}

}  // namespace corrmatch::cli
