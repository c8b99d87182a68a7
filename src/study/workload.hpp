// Spreading trials over the ranks.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "study/trials.hpp"

namespace corrmatch::study {

struct Harvest {
  Outcomes outcomes;
  std::map<Cell, std::string> refusals;  ///< Why a cell's trials could not run.
  std::size_t ended = 0;                 ///< Of this launch's trials, refused ones included.
};

struct Workload {
  std::vector<Trial> trials;
  Settings settings;
  /// Polled on every rank. When it is true on any, all drop their running trials.
  std::function<bool()> cancelled;
  /// Called on rank 0 after the ranks have met, which they do at least every `meeting_seconds`.
  std::function<void()> on_meeting;
  double meeting_seconds = 60;
};

void fields(auto& each, Trial& trial) {
  each(trial.cell.model, trial.cell.engine, trial.cell.n, trial.cell.degree, trial.cell.rho,
       trial.repetition);
}

inline bool suits_a_team(const Trial& trial) { return trial.cell.n >= 10'000; }

/// Collective. Each trial runs on one rank, but large ones that would leave ranks idle run on
/// teams. Adds each finished trial to rank 0's `harvest`. Returns whether all have ended.
bool run_trials(const Workload& workload, Harvest& harvest, Communicator& communicator);

}  // namespace corrmatch::study
