// The one way in which long work hears that it should end.
#pragma once

#include <functional>

namespace corrmatch {

/// Call it every few milliseconds. It lets the ranks talk, and throws when the work is no longer
/// wanted. It does nothing inside a parallel region, which no exception may leave.
void poll();

/// While it lives, `poll` on this thread calls `listener`.
class Polling {
 public:
  explicit Polling(std::function<void()> listener);
  Polling(const Polling&) = delete;
  Polling& operator=(const Polling&) = delete;
  ~Polling();

 private:
  std::function<void()> listener_;
  const std::function<void()>* outer_;
};

}  // namespace corrmatch
