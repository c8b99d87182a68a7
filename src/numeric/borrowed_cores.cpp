#include "numeric/borrowed_cores.hpp"

#include <algorithm>

namespace corrmatch::numeric {

BorrowedCores::BorrowedCores(std::span<const int> cores, int ranks) {
  const int own = omp_get_max_threads();
  const int threads = std::min(own * ranks, static_cast<int>(cores.size()));
  if (threads <= own) return;
  cpu_set_t all;
  CPU_ZERO(&all);
  for (const int core : cores) CPU_SET(core, &all);
  threads_.emplace(threads, threads);
  before_.resize(threads);
#pragma omp parallel
  {
    sched_getaffinity(0, sizeof all, &before_[omp_get_thread_num()]);
    sched_setaffinity(0, sizeof all, &all);  // If it is refused, the threads only take turns.
  }
}

BorrowedCores::~BorrowedCores() {
  if (before_.empty()) return;
#pragma omp parallel
  sched_setaffinity(0, sizeof(cpu_set_t), &before_[omp_get_thread_num()]);
}

}  // namespace corrmatch::numeric
