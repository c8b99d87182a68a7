// Progress on standard error: a bar on a terminal, and plain lines, ever rarer, in a log.
#pragma once

#include <optional>
#include <string_view>

namespace corrmatch::cli {

class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  /// Wipes the bar.
  ~ProgressDisplay();

  /// `share` is how much of the work is done, if that is known.
  void show(double seconds, std::optional<double> share, std::string_view text);

 private:
  bool terminal_;
  bool bar_is_visible_ = false;
  double next_seconds_;
};

}  // namespace corrmatch::cli
