#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace corrmatch::cli {
namespace {

constexpr int bar_width = 10;
constexpr double bar_seconds = 0.2;  // Quick runs show no bar, and slow ones do not flicker.
constexpr double first_line_seconds = 1;
constexpr double most_seconds_between_lines = 300;  // A day's log has 300 lines.

bool errors_reach_a_terminal() {
  if (isatty(STDERR_FILENO) != 0) return true;
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) return false;
  // mpirun gives its ranks a pipe, and copies from that to its own standard error.
  std::error_code error;
  const auto device = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", getppid()), error);
  return device.native().starts_with("/dev/pts/") || device.native().starts_with("/dev/tty");
}

}  // namespace

ProgressDisplay::ProgressDisplay()
    : terminal_(errors_reach_a_terminal()),
      next_seconds_(terminal_ ? bar_seconds : first_line_seconds) {}

ProgressDisplay::~ProgressDisplay() {
  if (bar_is_visible_) std::fputs("\r\033[K", stderr);
}

void ProgressDisplay::show(double seconds, std::optional<double> share, std::string_view text) {
  if (seconds < next_seconds_) return;
  if (!terminal_) {
    fmt::print(stderr, "{:.0f} s: {}\n", seconds, text);
    next_seconds_ = seconds + std::min(seconds, most_seconds_between_lines);
    return;
  }
  std::string bar;
  if (share) {
    const auto filled = static_cast<std::size_t>(std::clamp(*share, 0.0, 1.0) * bar_width);
    bar = fmt::format("[{:<{}}] ", std::string(filled, '#'), bar_width);
  }
  fmt::print(stderr, "\r{:.79}\033[K", fmt::format("{}{:.0f} s: {}", bar, seconds, text));
  bar_is_visible_ = true;
  next_seconds_ = seconds + bar_seconds;
}

}  // namespace corrmatch::cli
