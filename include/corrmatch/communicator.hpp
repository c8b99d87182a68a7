// The few collective operations that the search needs from a set of ranks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "corrmatch/array.hpp"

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
  /// The cores that it may run on, each divided by the ranks that may. Alone, it has all of its
  /// own.
  virtual double cores() const { return 1e9; }

  /// The numbers of the cores that the ranks of this node may run on, if they are known.
  virtual std::vector<int> node_cores() const { return {}; }

  /// The ranks that give the same `group`, in their order. Null where ranks cannot form teams.
  virtual std::unique_ptr<Communicator> split(int /*group*/) { return nullptr; }

  /// Replaces each number with its sum over the ranks. Only the results of `split` need it.
  virtual void add(std::span<std::int64_t> /*sums*/) {}

  /// Everyone's bytes, in the order of the ranks. Their lengths may differ.
  virtual std::vector<Bytes> all_gather(const Bytes& mine) { return {mine}; }
  /// Overwrites `data`, of the same length on all ranks, with that of `root`.
  virtual void broadcast(std::span<std::byte> /*data*/, int /*root*/) {}
  /// Gives every rank the `size` bytes that `fill` writes on rank 0. Ranks on one node may receive
  /// the same memory, which lasts as long as the communicator.
  virtual Array<std::byte> replicate(std::size_t size,
                                     const std::function<void(std::span<std::byte>)>& fill) {
    Bytes bytes(size);
    if (rank() == 0) fill(bytes);
    broadcast(bytes, 0);
    return bytes;
  }

  /// Starts an entrywise minimum over the ranks, without waiting. One is open at a time.
  virtual void cast(const Ballot& ballot) { own_ballot_ = ballot; }
  /// The open minimum, once every rank has cast. It never waits.
  virtual std::optional<Ballot> tally() { return own_ballot_; }

 private:
  Ballot own_ballot_{};
};

}  // namespace corrmatch
