#include "numeric/threads.hpp"

#include <cblas.h>

#include <algorithm>

namespace corrmatch::numeric {

ThreadCount::ThreadCount(std::int64_t threads, int cores)
    : openmp_before_(omp_get_max_threads()), blas_before_(openblas_get_num_threads()) {
  if (threads == 0) threads = std::min(cores, openmp_before_);
  openblas_set_num_threads(static_cast<int>(threads));
  omp_set_num_threads(static_cast<int>(threads));
}

ThreadCount::~ThreadCount() {
  openblas_set_num_threads(blas_before_);
  omp_set_num_threads(openmp_before_);
}

}  // namespace corrmatch::numeric
