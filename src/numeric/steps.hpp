// A long loop on all threads, which still hears the deadline.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <exception>

#include "control/poll.hpp"

namespace corrmatch::numeric {

/// Calls `work(begin, end)` for each `step` items from `first` to `last`, in any order. A step
/// takes from a tenth of a millisecond to a tenth of a second. BLAS uses one thread within it, so
/// its result does not depend on the threads.
template <class Work>
void in_steps(std::int64_t first, std::int64_t last, std::int64_t step, const Work& work) {
  constexpr std::int64_t steps_between_polls = 4;
  const std::int64_t stretch = steps_between_polls * step * omp_get_max_threads();
  std::exception_ptr error;
  for (; first < last; first += stretch) {
    poll();
    const std::int64_t end = std::min(first + stretch, last);
#pragma omp parallel for schedule(dynamic) if (end - first > step)
    for (std::int64_t begin = first; begin < end; begin += step) {
      try {
        work(begin, std::min(begin + step, end));
      } catch (...) {
#pragma omp critical(in_steps)
        error = std::current_exception();
      }
    }
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace corrmatch::numeric
