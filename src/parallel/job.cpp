// Starting and ending MPI. All ranks meet once more when their work has ended. A rank that failed
// and finds that the others do not come aborts the job.
#include "parallel/job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "corrmatch/error.hpp"
#include "corrmatch/mpi.hpp"
#include "parallel/mpi_calls.hpp"

namespace corrmatch::parallel {
namespace {

/// Ranks that fail together arrive within milliseconds. This allows for a crowded node.
constexpr double seconds_for_the_others = 3;

/// Living ranks poll every few milliseconds, and Slurm would wait 30 s before its KILL.
constexpr unsigned seconds_to_meet = 5;

std::atomic<bool> watch_can_start{false};
std::atomic<int> status_if_alone{1};

std::optional<long> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? std::nullopt : std::optional(std::strtol(text, nullptr, 10));
}

struct Launcher {
  long processes = 1;  ///< 0 when it does not say.
  long rank = 0;
};

bool started_by_slurm() {
  std::string parent;
  std::ifstream(fmt::format("/proc/{}/comm", getppid())) >> parent;
  return parent == "slurmstepd";
}

Launcher find_launcher() {
  // The shell of `srun --pty` runs on one task, whatever the size of its step.
  const bool in_shell = number_in("SLURM_PTY_PORT").has_value();
  if (in_shell && !number_in("OMPI_COMM_WORLD_SIZE") && !started_by_slurm()) return {};
  // Innermost first: mpirun inside a Slurm job also carries Slurm's variables.
  constexpr std::array<std::array<const char*, 2>, 3> variables{
      {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
       {"PMI_SIZE", "PMI_RANK"},
       {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};
  for (const auto& [size, rank] : variables) {
    if (const auto processes = number_in(size)) return {*processes, number_in(rank).value_or(0)};
  }
  return number_in("PMIX_RANK") ? Launcher{0, 0} : Launcher{};
}

/// Ranks find each other through PMI or PMIx, which a plain `srun` may not offer. Open MPI would
/// then abort with a page of text from each process.
bool launcher_offers_pmi() {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("PMI")) return true;
  }
  return false;
}

/// Open MPI spends most of its start probing network cards. Ranks on one node need none of them,
/// so they take shared memory, unless the user has chosen. A site's file may allow transports that
/// suit another layer only, so the layer and its transports are set together.
void skip_network_probes(const Launcher& launcher) {
  const bool one_node = number_in("OMPI_COMM_WORLD_LOCAL_SIZE") == launcher.processes;
  for (const char* choice : {"OMPI_MCA_pml", "OMPI_MCA_mtl", "OMPI_MCA_btl"}) {
    if (!one_node || std::getenv(choice) != nullptr) return;
  }
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self,vader", 0);
}

int print(const Exit& exit) {
  if (!exit.message.empty()) fmt::print(stderr, "corrmatch: {}\n", exit.message);
  return exit.status;
}

/// Ends a job in which some ranks failed and others wait for them. Each failed rank tells those
/// above it, and the one that hears from nobody speaks.
[[noreturn]] void abort_job(const Exit& exit, const Comm& comm) {
  for (int above = comm.rank() + 1; above < comm.size(); ++above) {
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Isend(nullptr, 0, MPI_BYTE, above, 0, comm, &request));
    check(MPI_Request_free(&request));
  }
  MPI_Request from_below = MPI_REQUEST_NULL;
  check(MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, comm, &from_below));
  if (await(from_below, seconds_for_the_others / 3)) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds_for_the_others));
  } else {
    print(exit);
  }
  MPI_Abort(MPI_COMM_WORLD, exit.status);
  std::_Exit(exit.status);
}

int conclude(const Exit& exit, const Comm& comm) {
  const bool failed = !exit.message.empty();
  // MPI_MINLOC finds the lowest rank that failed, and carries its status along.
  std::array<int, 2> first{failed ? comm.rank() : comm.size() + comm.rank(), exit.status};
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Iallreduce(MPI_IN_PLACE, first.data(), 1, MPI_2INT, MPI_MINLOC, comm, &request));
  if (!failed) {
    await(request);
  } else if (!await(request, seconds_for_the_others)) {
    abort_job(exit, comm);
  }
  if (first[0] == comm.rank()) print(exit);
  return first[1];
}

/// One of several processes that cannot talk. Commands for rank 0 alone still run. In any other,
/// every process would do the whole work, and write the same files.
class Unjoined final : public Communicator {
 public:
  explicit Unjoined(const Launcher& launcher) : launcher_(launcher) {}

  int rank() const override { return static_cast<int>(launcher_.rank); }
  std::vector<Bytes> all_gather(const Bytes& /*mine*/) override {
    throw InputError(fmt::format(
        "the launcher started {} processes, but MPI cannot join them. Use `srun --mpi=pmix`, or "
        "the "
        "mpirun of the MPI that corrmatch was built with. To run alone in a shell that srun "
        "started, unset SLURM_STEP_NUM_TASKS",
        launcher_.processes));
  }

 private:
  Launcher launcher_;
};

int run_unjoined(const std::function<Exit(Communicator&)>& body, const Launcher& launcher) {
  Unjoined unjoined(launcher);
  const Exit exit = body(unjoined);
  return launcher.rank == 0 ? print(exit) : exit.status;
}

int run_on_world(const std::function<Exit(Communicator&)>& body, const Launcher& launcher) {
  const Comm world = Comm::duplicate(MPI_COMM_WORLD);
  if (world.size() < launcher.processes) return run_unjoined(body, launcher);
  const auto communicator = mpi_communicator(MPI_Comm_c2f(world));
  std::signal(SIGALRM, [](int) {
    if (!ranks_have_met) std::_Exit(status_if_alone);
  });
  watch_can_start = true;
  return conclude(body(*communicator), world);
}

}  // namespace

void end_unless_ranks_meet(int status) {
  if (!watch_can_start.exchange(false)) return;
  status_if_alone = status;
  ranks_have_met = false;
  alarm(seconds_to_meet);
}

int run_job(const std::function<Exit(Communicator&)>& body) {
  const Launcher launcher = find_launcher();
  if (launcher.processes == 1) {
    Communicator alone;
    return print(body(alone));
  }
  if (!launcher_offers_pmi()) return run_unjoined(body, launcher);
  skip_network_probes(launcher);
  int provided = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  const int status = run_on_world(body, launcher);
  MPI_Finalize();
  return status;
}

}  // namespace corrmatch::parallel
