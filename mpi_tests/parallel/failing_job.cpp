// The ranks named on the command line fail, while the others wait for them in a collective.
#include <string>

#include "parallel/job.hpp"

int main(int argc, char** argv) {
  using namespace corrmatch;
  return parallel::run_job([&](Communicator& communicator) -> parallel::Exit {
    const std::string rank = std::to_string(communicator.rank());
    for (int i = 1; i < argc; ++i) {
      if (rank == argv[i]) return {7, "rank " + rank + " failed"};
    }
    communicator.all_gather({});
    return {};
  });
}
