// `corrmatch study`: rank 0 keeps the store and says which trials it lacks, and all ranks run them.
#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "cli/store_options.hpp"
#include "control/stopwatch.hpp"
#include "io/atomic_file.hpp"
#include "parallel/collective.hpp"
#include "parallel/message.hpp"
#include "store/claim.hpp"
#include "study/grid.hpp"
#include "study/study_store.hpp"
#include "study/table.hpp"
#include "study/threshold.hpp"
#include "study/workload.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  std::string file;
  StoreFlags store;
  std::string cells_csv;
  std::string trials_csv;
  std::vector<std::string> merge;
  std::int64_t part = 0;
  std::int64_t parts = 1;
  std::optional<std::int64_t> threads;
};

study::Grid read_grid(const Options& options, Communicator& communicator) {
  options.store.check();
  if (options.store.path.empty()) throw InputError("a study needs --store FILE");
  if (options.part < 0 || options.part >= options.parts) {
    throw InputError("--part must be at least 0, and below --parts");
  }
  std::string text;
  parallel::on_rank_zero(communicator, [&] {
    std::vector<std::string> inputs = options.merge;
    inputs.push_back(options.file);
    check_paths(inputs, {options.cells_csv, options.trials_csv}, options.store.path);
    text = study::read_grid_text(options.file);
  });
  parallel::broadcast_sequence(communicator, text);
  study::Grid grid = study::parse_grid(text, options.file);
  if (options.threads) {
    validate({.threads = *options.threads});
    grid.settings.threads = *options.threads;
  }
  return grid;
}

/// Rank 0's side of a study.
class Ledger {
 public:
  Ledger(const Options& options, const study::Grid& grid)
      : options_(options),
        claim_(options.store.path, options.store.resume),
        stored_{store::make_header(store::Kind::study, grid.settings), grid.success, {}},
        seed_(grid.settings.seed),
        seeks_threshold_(grid.threshold_range.has_value()) {
    if (claim_.found()) study::merge_study(options.store.path, stored_);
    for (const std::string& part : options.merge) study::merge_study(part, stored_);
    study::write_study(options.store.path, stored_);
  }

  /// The trials that can run now. A cell that was refused is not tried again in this launch.
  std::vector<study::Trial> missing(const study::Grid& grid, study::Harvest& harvest) {
    take(harvest);
    auto trials = grid.missing(stored_.outcomes, options_.part, options_.parts);
    std::erase_if(trials,
                  [&](const study::Trial& trial) { return harvest.refusals.contains(trial.cell); });
    return trials;
  }

  void checkpoint_if_due(study::Harvest& harvest, double seconds) {
    take(harvest);
    if (added_ == saved_ || seconds < saved_at_ + options_.store.checkpoint_seconds) return;
    saved_at_ = seconds;
    try {
      save(harvest);
    } catch (const std::exception& error) {
      StoreFlags::warn(error.what());
    }
  }

  void finish(study::Harvest& harvest) {
    save_and_write(
        [&] { save(harvest); },
        [&] {
          const auto& [header, success, outcomes] = stored_;
          io::write_text(options_.cells_csv,
                         seeks_threshold_
                             ? study::thresholds_csv(study::thresholds(outcomes, success))
                             : study::cells_csv(study::tabulate(outcomes, success)));
          if (options_.trials_csv.empty()) return;
          io::write_text(options_.trials_csv, study::trials_csv(stored_.outcomes, seed_));
        });
    for (const auto& [cell, cause] : harvest.refusals) {
      fmt::print(stderr, "Left out: model {}, engine {}, n {}, degree {}, rho {}: {}\n", cell.model,
                 cell.engine, cell.n, cell.degree, cell.rho, cause);
    }
    if (stored_.outcomes.empty() && !harvest.refusals.empty()) {
      throw InputError(options_.file, "no trial could run");
    }
    fmt::print(stderr, "Ran {} trials, and the store has {}.\n", added_, stored_.outcomes.size());
  }

 private:
  void take(study::Harvest& harvest) {
    added_ += harvest.outcomes.size();
    stored_.outcomes.merge(harvest.outcomes);
    harvest.outcomes.clear();
  }

  void save(study::Harvest& harvest) {
    take(harvest);
    study::write_study(options_.store.path, stored_);
    saved_ = added_;
  }

  const Options& options_;
  store::Claim claim_;
  study::StoredStudy stored_;
  std::int64_t seed_;
  bool seeks_threshold_;
  std::size_t added_ = 0;
  std::size_t saved_ = 0;
  double saved_at_ = 0;
};

void warn_of_idle_ranks(const std::vector<study::Trial>& trials, int ranks) {
  if (std::ssize(trials) < ranks && std::ranges::none_of(trials, study::suits_a_team))
    fmt::print(stderr, "note: {} ranks have only {} trials to run, so some stay idle\n", ranks,
               trials.size());
}

int run(const Options& options, Communicator& communicator) {
  const study::Grid grid = read_grid(options, communicator);
  std::unique_ptr<Ledger> ledger;
  parallel::on_rank_zero(communicator, [&] { ledger = std::make_unique<Ledger>(options, grid); });

  study::Harvest harvest;
  bool complete = true;
  {
    ProgressDisplay display;
    const Stopwatch watch;
    std::size_t planned = 0;
    const auto on_meeting = [&] {
      const auto total = grid.threshold_range ? grid.cells.size() * grid.repetitions : planned;
      display.show(watch.seconds(), static_cast<double>(harvest.ended) / static_cast<double>(total),
                   fmt::format("{} of {} trials", harvest.ended, total));
      ledger->checkpoint_if_due(harvest, watch.seconds());
    };
    study::Workload workload{
        {}, grid.settings, stop_requested, on_meeting, options.store.checkpoint_seconds};
    note_stop_signals();
    while (complete) {
      if (ledger) workload.trials = ledger->missing(grid, harvest);
      parallel::broadcast(communicator, workload.trials);
      if (workload.trials.empty()) break;
      if (ledger && planned == 0) warn_of_idle_ranks(workload.trials, communicator.size());
      planned += workload.trials.size();
      complete = study::run_trials(workload, harvest, communicator);
    }
  }
  if (ledger) ledger->finish(harvest);
  if (ledger && !complete) fmt::print(stderr, "{}", options.store.stop_message());
  return complete ? 0 : status_stopped;
}

}  // namespace

Command study_command() {
  const auto options = std::make_shared<Options>();
  Command command{"study",
                  "Measure success rates on a grid of random pairs",
                  {{"STUDY", "The grid, in TOML", &options->file}},
                  options->store.options(),
                  [options](Communicator& communicator) { return run(*options, communicator); },
                  true};
  command.options.insert(
      command.options.end(),
      {{"o,output", "The CSV of the cells. By default, standard output", &options->cells_csv},
       {"trials", "Also write a CSV of the single trials", &options->trials_csv},
       {"parts", "Split the trials into this many parts", &options->parts},
       {"part", "Run this part, counted from 0", &options->part},
       {"merge...", "First take the trials of these stores", &options->merge},
       {"threads", "Threads in each rank. By default, 1", &options->threads}});
  return command;
}

}  // namespace corrmatch::cli
