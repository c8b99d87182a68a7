#pragma once

#include <sched.h>

#include <optional>
#include <span>
#include <vector>

#include "numeric/threads.hpp"

namespace corrmatch::numeric {

/// While it lives, this rank's threads also use the cores of ranks that wait for it.
class BorrowedCores {
 public:
  /// `cores` are those of `ranks` ranks, this one included. Each lends as many threads as it has.
  BorrowedCores(std::span<const int> cores, int ranks);
  BorrowedCores(const BorrowedCores&) = delete;
  BorrowedCores& operator=(const BorrowedCores&) = delete;
  ~BorrowedCores();

 private:
  std::vector<cpu_set_t> before_;  ///< For each thread.
  std::optional<ThreadCount> threads_;
};

}  // namespace corrmatch::numeric
