// Running a match on the ranks of the caller's MPI communicator. The caller initialises MPI, with
// at least MPI_THREAD_FUNNELED, and finalises it.
#pragma once

#include <cstdint>
#include <memory>

#include "corrmatch/communicator.hpp"
#include "corrmatch/match.hpp"

namespace corrmatch {

/// From the Fortran handle of an MPI communicator: `MPI_Comm_c2f(comm)` in C and C++, and
/// `comm.py2f()` in mpi4py. Handles are plain numbers, so this header needs no `mpi.h`.
/// Making and destroying the result are collective. It talks on duplicates, so it never meets the
/// caller's own messages. Throws `InputError` unless MPI is running.
std::unique_ptr<Communicator> mpi_communicator(std::int64_t fortran_handle);

#ifdef MPI_VERSION
/// The same from the communicator itself, for code that includes `mpi.h` first.
inline std::unique_ptr<Communicator> from_mpi(MPI_Comm communicator) {
  return mpi_communicator(MPI_Comm_c2f(communicator));
}
#endif

/// Collective: gives every rank the input of rank 0. Ranks on one node share one copy of large
/// graphs, rank 0 included, so the input must not be used after the communicator is gone.
void share_input(Input& input, Communicator& communicator);
/// The same for the graphs of an alignment.
void share_input(std::vector<Graph>& graphs, Communicator& communicator);

}  // namespace corrmatch
