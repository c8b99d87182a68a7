#include "search/watch.hpp"

#include <algorithm>
#include <array>

namespace corrmatch::search {
namespace {

constexpr double seconds_between_consults = 5e-4;  // Talk then costs under 1% of a rank's time.
constexpr double seconds_between_reports = 0.1;

/// For each moment, the seconds by which it may follow the limit or a request to stop. The last
/// leaves a million rows time to be written within three seconds.
constexpr std::array grace{0.0, 0.4, 0.8};
/// And the share of the limit.
constexpr std::array overtime{0.0, 0.03, 0.07};

}  // namespace

Watch::Watch(std::optional<double> time_limit, const Hooks& hooks, bool reports)
    : hooks_(hooks), reports_(reports), limit_(time_limit.value_or(never)) {}

void Watch::reserve(double seconds) {
  reserve_ = std::clamp((limit_ - read_clock()) / 3, 0.0, seconds);
}

bool Watch::consult() {
  now_ = read_clock();
  if (now_ < next_consult_) return false;
  next_consult_ = now_ + seconds_between_consults;
  if (!cancelled() && hooks_.cancelled && hooks_.cancelled()) cancel();
  if (reports_ && hooks_.progress && now_ >= next_report_) {
    next_report_ = now_ + seconds_between_reports;
    progress.seconds = now_;
    hooks_.progress(progress);
  }
  return true;
}

bool Watch::is_past(Moment moment) const {
  const double limit = limit_ * (1 + overtime.at(moment)) - (moment == searching ? reserve_ : 0);
  return now_ >= std::min(limit, cancelled_at_) + grace.at(moment);
}

}  // namespace corrmatch::search
