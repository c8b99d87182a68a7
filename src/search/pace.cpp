#include "search/pace.hpp"

#include <limits>
#include <thread>

#include "parallel/collective.hpp"

namespace corrmatch::search {
namespace {

constexpr double seconds_between_polls = 5e-4;  // Talk then costs under 1% of a rank's time.
constexpr double seconds_between_reports = 0.1;
constexpr std::chrono::microseconds nap{100};  // A waiting rank leaves a shared core to the others.

/// The position of a rank that is still planning the round. The stretch waits for it.
constexpr std::int64_t planning = -1;

}  // namespace

Pace::Pace(Communicator& communicator, const Hooks& hooks, const Stopwatch& clock,
           std::optional<double> time_limit, std::optional<std::int64_t> budget)
    : communicator_(communicator), hooks_(hooks), clock_(clock), time_limit_(time_limit) {
  progress_.budget = budget;
}

void Pace::begin_stretch() {
  limit_ = std::numeric_limits<std::int64_t>::max();
  position_ = planning;
  over_ = false;
}

bool Pace::move_to(std::int64_t index) {
  position_ = index;
  return wanted();
}

void Pace::fail() {
  error_ = std::current_exception();
  halt_ = failure;
}

void Pace::poll() {
  if (const double now = clock_.seconds(); now >= next_poll_) {
    next_poll_ = now + seconds_between_polls;
    consult_hooks();
    vote();
  }
  if (!wanted()) throw Unwanted();
}

Pace::Halt Pace::end_stretch() {
  for (vote(); !over_; vote()) {
    consult_hooks();
    std::this_thread::sleep_for(nap);
  }
  parallel::on_every_rank(communicator_, [&] {
    if (error_) std::rethrow_exception(error_);
  });
  return agreed_;
}

void Pace::consult_hooks() {
  if (halt_ != none) return;
  progress_.seconds = clock_.seconds();
  if (time_limit_ && progress_.seconds >= *time_limit_) halt_ = out_of_time;
  try {
    if (hooks_.cancelled && hooks_.cancelled()) halt_ = cancelled;
    if (hooks_.progress && communicator_.rank() == 0 && progress_.seconds >= next_progress_) {
      next_progress_ = progress_.seconds + seconds_between_reports;
      hooks_.progress(progress_);
    }
  } catch (...) {
    fail();
  }
}

void Pace::vote() {
  if (over_) return;
  if (!ballot_open_) communicator_.cast({limit_, position_, halt_, -best_overlap_});
  const auto least = communicator_.tally();
  ballot_open_ = !least;
  if (!least) return;
  const auto [limit, position, halt, negated_overlap] = *least;
  limit_to(limit);
  agreed_ = static_cast<Halt>(halt);
  over_ = position >= limit || agreed_ != none;
  progress_.candidates = std::max(progress_.candidates, std::min(position, limit));
  progress_.best_overlap = -negated_overlap;
}

}  // namespace corrmatch::search
