// `corrmatch align`: rank 0 reads, the ranks share the matches out, and rank 0 writes.
#include "corrmatch/align.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "cli/store_options.hpp"
#include "control/stopwatch.hpp"
#include "corrmatch/mpi.hpp"
#include "io/atomic_file.hpp"
#include "io/summary.hpp"
#include "io/text.hpp"
#include "io/write_graphml.hpp"
#include "io/write_table.hpp"
#include "numeric/threads.hpp"
#include "parallel/collective.hpp"
#include "report/page.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  std::vector<std::string> paths;
  GraphOptions graphs;
  Settings settings;
  StoreFlags store;
  std::string table = "-";
  std::string report;
  std::string aligned;
  std::string html;
};

void check_options(const Options& options) {
  validate(options.settings);
  options.store.check();
  if (options.paths.size() < 2) throw InputError("align needs at least two graphs");
  const std::vector outputs{options.table, options.report, options.aligned, options.html};
  if (std::ranges::count(outputs, "-") > 1)
    throw InputError(
        "only one output can be standard output, which has the table unless -o names a file");
  std::vector<std::string> inputs = options.paths;
  inputs.insert(inputs.end(), options.graphs.vertices.begin(), options.graphs.vertices.end());
  check_paths(inputs, outputs, options.store.path);
}

/// The files' names without their extensions, or else their paths, or else numbered paths.
std::vector<std::string> labels_of(const std::vector<std::string>& paths) {
  const auto are_distinct = [](const std::vector<std::string>& labels) {
    std::set<std::string> distinct(labels.begin(), labels.end());
    distinct.insert({"confidence", ""});
    return distinct.size() == labels.size() + 2;
  };
  std::vector<std::string> labels;
  for (const std::string& path : paths) {
    const std::string name = std::filesystem::path(path).filename();
    labels.push_back(name.substr(0, name.find('.')));
  }
  if (are_distinct(labels)) return labels;
  if (are_distinct(paths)) return paths;
  for (std::size_t g = 0; g < paths.size(); ++g)
    labels[g] = fmt::format("{} ({})", paths[g], g + 1);
  return labels;
}

Alignment run_align(const Options& options, std::span<const Graph> graphs,
                    Communicator& communicator) {
  ProgressDisplay display;
  const auto show = [&](const Progress& now) {
    const std::int64_t all = now.budget.value_or(1);
    display.show(now.seconds, static_cast<double>(now.candidates) / static_cast<double>(all),
                 fmt::format("{}; {} of {} matches", now.phase, now.candidates, all));
  };
  note_stop_signals();
  return align(graphs, options.settings,
               {options.store.store_options(), show, stop_requested, labels_of(options.paths)},
               &communicator);
}

void write_results(const Options& options, const io::AlignSummary& summary) {
  const std::vector<Identity>& rows = summary.alignment.rows;
  io::write_naming(options.table, summary.graphs, summary.labels, rows);
  if (!options.aligned.empty())
    io::write_aligned(options.aligned, summary.graphs, summary.labels, rows);
  if (!options.report.empty()) io::write_text(options.report, summary_json(summary));
  if (!options.html.empty()) io::write_text(options.html, report::page(summary));
  fmt::print(stderr, "{}", summary_text(summary));
}

int run(const Options& options, Communicator& communicator) {
  const Stopwatch reading;
  std::vector<Graph> graphs;
  std::vector<std::string> notes;
  parallel::on_rank_zero(communicator, [&] {
    check_options(options);
    const numeric::ThreadCount threads(options.settings.threads, 2);
    for (GraphFile& file : read_graphs(options.paths, options.graphs)) {
      graphs.push_back(std::move(file.graph));
      notes.insert(notes.end(), file.notes.begin(), file.notes.end());
    }
  });
  share_input(graphs, communicator);
  const double seconds_reading = reading.seconds();
  Alignment alignment = run_align(options, graphs, communicator);
  const bool stopped = alignment.ending == Ending::cancelled;
  if (communicator.rank() != 0) return stopped ? status_stopped : 0;

  if (alignment.resumed_matches > 0)
    fmt::print(stderr, "Resumed after {} matches.\n", alignment.resumed_matches);
  alignment.notes.insert(alignment.notes.begin(), notes.begin(), notes.end());
  // A run that was stopped at once has no naming, and must not replace an earlier one.
  if (!stopped || alignment.verdict != Verdict::no_match) {
    write_results(options, {graphs, labels_of(options.paths), options.settings, alignment,
                            communicator.size(), seconds_reading});
  }
  if (!alignment.store_error.empty()) throw std::runtime_error(alignment.store_error);
  if (stopped) fmt::print(stderr, "{}", options.store.stop_message());
  return stopped ? status_stopped : 0;
}

}  // namespace

Command align_command() {
  const auto options = std::make_shared<Options>();
  Command command{
      "align",
      "Give the vertices of many graphs one naming",
      {{"GRAPHS", "Two or more", &options->paths}},
      {{"o,output", "The table: tab-separated, or for spreadsheets if named .csv", &options->table},
       {"aligned", "Write the union of the aligned graphs as GraphML", &options->aligned},
       {"html", "Write a page that shows the answer", &options->html},
       {"report", "Write the summary as JSON", &options->report}},
      [options](Communicator& communicator) { return run(*options, communicator); },
      true};
  for (const auto& more : {options->store.options(), graph_options(options->graphs)})
    command.options.insert(command.options.end(), more.begin(), more.end());
  for (const Setting& setting : describe(options->settings)) {
    if (io::is_among(setting.name,
                     "engine rho weight-power objective attributes same shared-names candidates "
                     "time-limit threads seed min-confidence"))
      command.options.push_back(setting);
  }
  return command;
}

}  // namespace corrmatch::cli
