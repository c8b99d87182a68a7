#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace corrmatch::cli {
namespace {

std::atomic<bool> requested{false};

void note(int signal, unsigned flags = 0) {
  struct sigaction action {};
  action.sa_handler = [](int) { requested = true; };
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
