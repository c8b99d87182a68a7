#include "numeric/threads.hpp"

#include <cblas.h>
#include <unistd.h>

#include <algorithm>

namespace corrmatch::numeric {

ThreadCount::ThreadCount(std::int64_t threads, int ranks_on_node)
    : openmp_before_(omp_get_max_threads()), blas_before_(openblas_get_num_threads()) {
  if (threads == 0) {
    // OpenMP's default is the affinity mask, which ranks that are not bound have in common.
    const std::int64_t share = sysconf(_SC_NPROCESSORS_ONLN) / ranks_on_node;
    threads = std::clamp<std::int64_t>(share, 1, openmp_before_);
  }
  openblas_set_num_threads(static_cast<int>(threads));
  omp_set_num_threads(static_cast<int>(threads));
}

ThreadCount::~ThreadCount() {
  openblas_set_num_threads(blas_before_);
  omp_set_num_threads(openmp_before_);
}

}  // namespace corrmatch::numeric
