// The few collective operations that the search needs from a set of ranks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace corrmatch {

/// The base class is a single process. `corrmatch/mpi.hpp` makes one from an MPI communicator.
class Communicator {
 public:
  using Bytes = std::vector<std::byte>;
  using Ballot = std::array<std::int64_t, 4>;

  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  /// The ranks that share this one's memory, itself included.
  virtual int ranks_on_node() const { return 1; }

  /// Everyone's bytes, in the order of the ranks. Their lengths may differ.
  virtual std::vector<Bytes> all_gather(const Bytes& mine) { return {mine}; }
  /// Overwrites `data`, of the same length on all ranks, with that of `root`.
  virtual void broadcast(std::span<std::byte> /*data*/, int /*root*/) {}

  /// Starts an entrywise minimum over the ranks, without waiting. One is open at a time.
  virtual void cast(const Ballot& ballot) { own_ballot_ = ballot; }
  /// The open minimum, once every rank has cast. It never waits.
  virtual std::optional<Ballot> tally() { return own_ballot_; }

 private:
  Ballot own_ballot_{};
};

}  // namespace corrmatch
