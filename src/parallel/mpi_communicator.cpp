// The Communicator on MPI. It uses two-sided collectives only, because one-sided operations stall
// while their target computes and fail over TCP. Data of any length travels in pieces.
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "corrmatch/mpi.hpp"
#include "parallel/mpi_calls.hpp"

namespace corrmatch {
namespace {

using parallel::await;
using parallel::check;
using parallel::Comm;

/// The most bytes in one message. MPI counts in `int`.
constexpr std::size_t piece_bytes = std::size_t{1} << 28;
/// Below this, a private copy in each rank costs less than setting up a window.
constexpr std::size_t least_window_bytes = std::size_t{1} << 20;
/// MPI's own queues grow in the same folder as the windows, by a few megabytes for each rank.
constexpr std::size_t queue_bytes_per_rank = std::size_t{8} << 20;

void broadcast_in_pieces(std::span<std::byte> data, int root, MPI_Comm comm) {
  for (std::size_t at = 0; at < data.size(); at += piece_bytes) {
    const auto count = static_cast<int>(std::min(piece_bytes, data.size() - at));
    check(MPI_Bcast(data.data() + at, count, MPI_BYTE, root, comm));
  }
}

void meet(MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  check(MPI_Ibarrier(comm, &request));
  await(request);
}

bool all_agree(bool mine, MPI_Comm comm) {
  int all = mine ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm));
  return all != 0;
}

/// A window that outgrows /dev/shm hangs or dies of SIGBUS instead of failing, so we look first.
bool shared_memory_holds(std::size_t bytes, int ranks) {
  std::error_code error;
  const auto space = std::filesystem::space("/dev/shm", error);
  return !error && space.available > bytes + bytes / 8 + ranks * queue_bytes_per_rank;
}

struct Cores {
  double share = 1e-6;  ///< Thirds must add up to a whole core.
  std::vector<int> of_node;
};

Cores find_cores(MPI_Comm node) {
  cpu_set_t mask;
  const bool known = sched_getaffinity(0, sizeof mask, &mask) == 0;
  std::vector<int> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core)
    users[core] = !known || CPU_ISSET(core, &mask) ? 1 : 0;
  const std::vector<int> mine = users;
  check(MPI_Allreduce(mine.data(), users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node));
  Cores cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    cores.share += mine[core] == 1 ? 1.0 / users[core] : 0;
    if (known && users[core] > 0) cores.of_node.push_back(core);
  }
  return cores;
}

class MpiCommunicator final : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm parent, bool whole = true)
      : whole_(whole),
        all_(Comm::duplicate(parent)),
        ballots_(Comm::duplicate(parent)),
        node_([&](MPI_Comm* made) {
          return MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, made);
        }),
        cores_(find_cores(node_)) {}

  ~MpiCommunicator() override {
    if (!parallel::mpi_is_running()) return;
    MPI_Wait(&open_ballot_, MPI_STATUS_IGNORE);
    for (MPI_Win& window : windows_) MPI_Win_free(&window);
  }

  int rank() const override { return all_.rank(); }
  int size() const override { return all_.size(); }
  int ranks_on_node() const override { return node_.size(); }
  double cores() const override { return cores_.share; }
  std::vector<int> node_cores() const override { return cores_.of_node; }

  std::unique_ptr<Communicator> split(int group) override {
    const Comm part([&](MPI_Comm* made) { return MPI_Comm_split(all_, group, rank(), made); });
    auto team = std::make_unique<MpiCommunicator>(part, false);
    team->cores_.share = cores_.share;
    return team;
  }

  void add(std::span<std::int64_t> sums) override {
    meet(all_);
    constexpr std::size_t piece = piece_bytes / sizeof(std::int64_t);
    for (std::size_t at = 0; at < sums.size(); at += piece) {
      const auto count = static_cast<int>(std::min(piece, sums.size() - at));
      check(MPI_Allreduce(MPI_IN_PLACE, sums.data() + at, count, MPI_INT64_T, MPI_SUM, all_));
    }
  }

  std::vector<Bytes> all_gather(const Bytes& mine) override {
    const std::uint64_t length = mine.size();
    std::vector<std::uint64_t> lengths(size());
    MPI_Request request = MPI_REQUEST_NULL;
    check(
        MPI_Iallgather(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, all_, &request));
    await(request);
    if (whole_) parallel::ranks_have_met = true;

    const std::size_t longest = *std::max_element(lengths.begin(), lengths.end());
    const std::size_t step = piece_bytes / size();
    std::vector<Bytes> everyone(size());
    std::vector<int> counts(size());
    std::vector<int> starts(size());
    Bytes pieces;
    for (std::size_t at = 0; at < longest; at += step) {
      std::transform(lengths.begin(), lengths.end(), counts.begin(), [&](std::size_t whole) {
        return static_cast<int>(std::min(step, whole - std::min(whole, at)));
      });
      std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
      pieces.resize(starts.back() + counts.back());
      check(MPI_Allgatherv(mine.data() + std::min(at, mine.size()), counts[rank()], MPI_BYTE,
                           pieces.data(), counts.data(), starts.data(), MPI_BYTE, all_));
      for (int r = 0; r < size(); ++r) {
        const auto first = pieces.begin() + starts[r];
        everyone[r].insert(everyone[r].end(), first, first + counts[r]);
      }
    }
    return everyone;
  }

  void broadcast(std::span<std::byte> data, int root) override {
    meet(all_);
    broadcast_in_pieces(data, root, all_);
  }

  Array<std::byte> replicate(std::size_t bytes,
                             const std::function<void(std::span<std::byte>)>& fill) override {
    if (bytes < least_window_bytes) return Communicator::replicate(bytes, fill);
    // Each node decides alone. The first rank of a node with a window receives for all of it.
    std::byte* const window = allocate_window(bytes);
    Bytes own(window == nullptr ? bytes : 0);
    const std::span<std::byte> memory(window == nullptr ? own.data() : window, bytes);
    const bool receives = window == nullptr || node_.rank() == 0;
    const Comm receivers([&](MPI_Comm* made) {
      return MPI_Comm_split(all_, receives ? 0 : MPI_UNDEFINED, rank(), made);
    });
    if (rank() == 0) fill(memory);
    if (receives) broadcast_in_pieces(memory, 0, receivers);
    if (window == nullptr) return own;
    check(MPI_Win_fence(0, windows_.back()));
    return {memory, nullptr};
  }

  void cast(const Ballot& ballot) override {
    await(open_ballot_);
    minimum_ = ballot;
    check(MPI_Iallreduce(MPI_IN_PLACE, minimum_.data(), static_cast<int>(minimum_.size()),
                         MPI_INT64_T, MPI_MIN, ballots_, &open_ballot_));
  }

  std::optional<Ballot> tally() override {
    // The reduction has a stage for each doubling of the ranks, and a test advances one stage.
    for (int reach = 1; reach <= 2 * size(); reach *= 2) {
      int done = 0;
      check(MPI_Test(&open_ballot_, &done, MPI_STATUS_IGNORE));
      if (done != 0) return minimum_;
    }
    return std::nullopt;
  }

 private:
  /// Memory that all ranks of this node map, or null where they cannot or need not share.
  std::byte* allocate_window(std::size_t bytes) {
    if (node_.size() == 1 || !all_agree(shared_memory_holds(bytes, node_.size()), node_)) {
      return nullptr;
    }
    std::byte* base = nullptr;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Aint length = node_.rank() == 0 ? static_cast<MPI_Aint>(bytes) : 0;
    const int code = MPI_Win_allocate_shared(length, 1, MPI_INFO_NULL, node_, &base, &window);
    if (!all_agree(code == MPI_SUCCESS, node_)) return nullptr;
    windows_.push_back(window);
    int unit = 0;
    check(MPI_Win_shared_query(window, 0, &length, &unit, &base));
    check(MPI_Win_fence(0, window));
    return base;
  }

  bool whole_;  ///< It is no team among other ranks.
  Comm all_;
  Comm ballots_;  ///< Its own, so that an open ballot needs no order among the other collectives.
  Comm node_;
  Cores cores_;
  std::vector<MPI_Win> windows_;
  MPI_Request open_ballot_ = MPI_REQUEST_NULL;
  Ballot minimum_{};
};

}  // namespace

std::unique_ptr<Communicator> mpi_communicator(std::int64_t fortran_handle) {
  if (!parallel::mpi_is_running()) throw InputError("MPI is not initialised");
  MPI_Comm parent = MPI_Comm_f2c(static_cast<MPI_Fint>(fortran_handle));
  if (parent == MPI_COMM_NULL) throw InputError("the MPI communicator is null");
  return std::make_unique<MpiCommunicator>(parent);
}

}  // namespace corrmatch
