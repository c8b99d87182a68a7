// Runs the same tests in the same order on every rank, inside an MPI that the caller started, as a
// user's program would.
#define CATCH_CONFIG_RUNNER
#include <mpi.h>

#include "corrmatch/mpi.hpp"
#include "parallel/world.hpp"
#include "support/catch.hpp"

namespace {
corrmatch::Communicator* current = nullptr;
}

corrmatch::Communicator& corrmatch::test::world() { return *current; }

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int status = 0;
  {
    const auto communicator = corrmatch::from_mpi(MPI_COMM_WORLD);
    current = communicator.get();
    Catch::Session session;
    session.configData().rngSeed = 1;  // Catch2 3 would shuffle each rank's tests differently.
    status = session.run(argc, argv);
  }
  MPI_Finalize();
  return status;
}
