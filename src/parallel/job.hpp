// The program as a whole, alone or on the ranks of a launcher.
#pragma once

#include <functional>
#include <string>

#include "corrmatch/communicator.hpp"

namespace corrmatch::parallel {

/// How a rank ended.
struct Exit {
  int status = 0;
  std::string message{};  ///< For standard error. Only a failure has one.
};

/// Runs `body` on every rank, and returns this rank's exit status. MPI is started only if a
/// launcher started several processes. When ranks fail, the lowest prints its message, and all end
/// with its status, even those that are waiting for it.
int run_job(const std::function<Exit(Communicator&)>& body);

/// For the handler of TERM, which a launcher also sends when a rank has died. Unless all ranks meet
/// within a few seconds, this one ends with `status` instead of waiting for the dead.
void end_unless_ranks_meet(int status);

}  // namespace corrmatch::parallel
