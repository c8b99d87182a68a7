#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

#include "parallel/job.hpp"

namespace corrmatch::cli {
namespace {

std::atomic<bool> requested{false};

void note(int signal, unsigned flags = 0) {
  struct sigaction action {};
  action.sa_handler = [](int received) {
    requested = true;
    if (received == SIGTERM) parallel::end_unless_ranks_meet(status_stopped);
  };
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(signal, &action, nullptr);
}

}  // namespace

void note_warning_signal() { note(SIGUSR1); }

void note_stop_signals() {
  note(SIGTERM);  // Slurm sends it twice, so the second must do no harm.
  note(SIGINT, SA_RESETHAND);
}

bool stop_requested() { return requested; }

}  // namespace corrmatch::cli
