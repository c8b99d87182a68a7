// The one way in which long work hears that it should end.
#pragma once

#include <cstdint>
#include <functional>

namespace corrmatch {

/// Call it every few milliseconds. It lets the ranks talk, and throws when the work is no longer
/// wanted. It does nothing inside a parallel region, which no exception may leave.
void poll();

/// For a loop over vertices or rows: polls at every 1,024th.
inline void poll_at(std::int64_t row) {
  if (row % 1024 == 0) poll();
}

/// Polls, and says whether time is so short that work which can end early should do so.
[[nodiscard]] bool hurried();

/// While it lives, `poll` on this thread calls `listener`, which returns whether time is short.
class Polling {
 public:
  explicit Polling(std::function<bool()> listener);
  Polling(const Polling&) = delete;
  Polling& operator=(const Polling&) = delete;
  ~Polling();

 private:
  std::function<bool()> listener_;
  const std::function<bool()>* outer_;
};

}  // namespace corrmatch
