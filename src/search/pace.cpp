#include "search/pace.hpp"

#include <limits>
#include <thread>

#include "parallel/collective.hpp"

namespace corrmatch::search {
namespace {

constexpr std::chrono::microseconds nap{100};  // A waiting rank leaves a shared core to the others.

/// The position of a rank that is still planning the round. The stretch waits for it.
constexpr std::int64_t planning = -1;

}  // namespace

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

void Pace::listen() {
  if (consult_watch()) vote();
}

void Pace::poll() {
  listen();
  if (!wanted()) throw Unwanted();
}

Pace::Halt Pace::end_stretch(const std::function<void()>& settle) {
  for (vote(); !over_; vote()) {
    consult_watch();
    std::this_thread::sleep_for(nap);
  }
  settle();
  parallel::on_every_rank(communicator_, [&] {
    if (error_) std::rethrow_exception(error_);
  });
  if (agreed_ == cancelled) watch_.cancel();
  return agreed_;
}

bool Pace::consult_watch() {
  try {
    if (halt_ == none && !watch_.consult()) return false;
  } catch (...) {
    fail();
  }
  if (halt_ == none && watch_.is_past(until_)) halt_ = watch_.cancelled() ? cancelled : out_of_time;
  return true;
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
  if (until_ != Watch::searching) return;
  watch_.progress.candidates = std::max(watch_.progress.candidates, std::min(position, limit));
  watch_.progress.best_overlap = -negated_overlap;
}

}  // namespace corrmatch::search
