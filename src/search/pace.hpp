// How ranks agree, while they compute, on how far to go.
#pragma once

#include <exception>

#include "search/watch.hpp"

namespace corrmatch::search {

/// Thrown through an engine whose candidate is no longer wanted.
struct Unwanted : std::exception {};

/// One stretch of work between two exchanges of results. Each rank keeps one non-blocking minimum
/// open and renews it whenever it polls, so no rank coordinates and none waits while it has work.
/// All see the same minima, and so leave the stretch together: when every rank has passed the
/// limit, or one has called a halt.
class Pace {
 public:
  enum Halt : std::int64_t { failure, cancelled, out_of_time, none };

  /// It calls a halt at the moment `until`.
  Pace(Communicator& communicator, Watch& watch, Watch::Moment until)
      : communicator_(communicator), watch_(watch), until_(until) {}

  void begin_stretch();

  /// Candidates from this number on are not wanted in this stretch.
  void limit_to(std::int64_t index) { limit_ = std::min(limit_, index); }
  /// This rank has finished its candidates before `index`. Returns whether that one is wanted.
  bool move_to(std::int64_t index);
  void found(std::int64_t overlap) { best_overlap_ = std::max(best_overlap_, overlap); }
  /// Calls a halt for the exception that is being handled.
  void fail();

  /// Takes part in the agreement.
  void listen();

  /// The same, and throws `Unwanted` when this rank should leave its candidate.
  void poll();

  /// Waits for the other ranks, and returns the halt that they agree on. If any has failed, all
  /// throw its error. `settle` is called before that, when all have stopped working.
  Halt end_stretch(const std::function<void()>& settle);

 private:
  bool wanted() const { return !over_ && halt_ == none && position_ < limit_; }
  /// Returns whether it is time to vote again.
  bool consult_watch();
  void vote();

  Communicator& communicator_;
  Watch& watch_;
  Watch::Moment until_;
  std::int64_t limit_ = 0;
  std::int64_t position_ = 0;
  std::int64_t best_overlap_ = 0;
  Halt halt_ = none;
  Halt agreed_ = none;
  bool ballot_open_ = false;
  bool over_ = false;

  std::exception_ptr error_;
};

}  // namespace corrmatch::search
