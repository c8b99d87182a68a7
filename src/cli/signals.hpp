// Signals that ask a long command to save its work and stop.
#pragma once

namespace corrmatch::cli {

/// The exit status after such a stop: EX_TEMPFAIL, "try again".
inline constexpr int status_stopped = 75;

/// From now on USR1, a scheduler's warning, is only noted. It would otherwise end the process.
void note_warning_signal();
/// The same for TERM and Ctrl-C, once there is work to lose. A second Ctrl-C ends the process.
void note_stop_signals();

bool stop_requested();

}  // namespace corrmatch::cli
