// Threads within a rank.
#pragma once

#include <omp.h>

#include <cstdint>

namespace corrmatch::numeric {

/// Below this many rows, waking a thread costs more than it saves.
inline constexpr int least_parallel_rows = 128;

/// The number of blocks that `in_blocks` makes.
inline int block_count(int rows) { return rows < least_parallel_rows ? 1 : omp_get_max_threads(); }

/// Calls `work(first, last, block)` on equal blocks of rows, one for each thread.
template <class Work>
void in_blocks(int rows, const Work& work) {
  const int blocks = block_count(rows);
  if (blocks == 1) return work(0, rows, 0);
  const auto edge = [&](std::int64_t block) { return static_cast<int>(rows * block / blocks); };
#pragma omp parallel for schedule(static)
  for (int block = 0; block < blocks; ++block) work(edge(block), edge(block + 1), block);
}

/// Sets the threads of OpenMP and of BLAS while it lives. 0 asks for OpenMP's default, but no more
/// than `cores`.
class ThreadCount {
 public:
  ThreadCount(std::int64_t threads, int cores);
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount();

 private:
  int openmp_before_;
  int blas_before_;
};

}  // namespace corrmatch::numeric
