// The one deadline of a run. A time limit or a request to stop sets it, and each phase asks it.
#pragma once

#include <limits>

#include "control/stopwatch.hpp"
#include "corrmatch/match.hpp"

namespace corrmatch::search {

class Watch {
 public:
  /// The moments at which work must end, in their order.
  enum Moment {
    searching,  ///< Early enough to leave time for the rest.
    improving,  ///< Polishing, rivals and sampling end with what they have.
    judging,    ///< Only writing is left.
  };

  /// The hooks outlive it. Progress is told only if it `reports`.
  Watch(std::optional<double> time_limit, const Hooks& hooks, bool reports);

  /// Since it was made. The deadline may count from earlier.
  double seconds() const { return own_.seconds(); }

  /// Takes these seconds from the search, or a third of the time left if that is less.
  void reserve(double seconds);

  /// Reads the clock and calls the hooks, which may throw. Returns false if it did so just before.
  bool consult();
  /// For a request to stop that another rank has heard.
  void cancel() { cancelled_at_ = std::min(cancelled_at_, now_); }

  bool cancelled() const { return cancelled_at_ != never; }
  /// As of the last `consult`.
  bool is_past(Moment moment) const;

  Progress progress;

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();

  double read_clock() const { return hooks_.clock ? hooks_.clock() : own_.seconds(); }

  const Hooks& hooks_;
  bool reports_;
  Stopwatch own_;
  double limit_;
  double reserve_ = 0;
  double cancelled_at_ = never;
  double now_ = 0;
  double next_consult_ = 0;
  double next_report_ = 0;
};

}  // namespace corrmatch::search
