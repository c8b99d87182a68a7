// Counts the votes for one vertex's possible partners, in a hash table sized to the votes, so that
// it stays in the nearest cache however large the graph is.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch::refine {

template <class Count>
class VoteCounter {
 public:
  struct Entry {
    Vertex nominee = no_vertex;
    Count votes = 0;
  };

  /// Empties the tally, for up to `votes` votes among `vertices` vertices.
  void reset(std::size_t votes, Vertex vertices) {
    for (const std::uint32_t slot : slots()) table_[slot] = {};
    nominees_ = 0;
    const std::size_t size = std::bit_ceil(std::max(room * votes, least_size));
    const bool direct = size >= static_cast<std::size_t>(vertices);
    multiplier_ = direct ? 1 : golden_ratio;
    shift_ = direct ? 0 : 32 - std::countr_zero(size);
    mask_ = static_cast<std::uint32_t>(size - 1);
    table_.resize(std::max(table_.size(), std::min<std::size_t>(size, vertices)));
    slots_.resize(std::max(slots_.size(), std::min<std::size_t>(votes, vertices) + 1));
  }

  /// Returns the nominee's new total.
  Count add(Vertex nominee, Count votes) {
    std::uint32_t slot = (static_cast<std::uint32_t>(nominee) * multiplier_) >> shift_;
    // Tests "neither free nor mine" in one branch, which is rarely taken.
    while (std::min<std::uint32_t>(~table_[slot].nominee, table_[slot].nominee ^ nominee) != 0) {
      slot = (slot + 1) & mask_;
    }
    Entry& entry = table_[slot];
    slots_[nominees_] = slot;
    nominees_ += entry.nominee == no_vertex ? 1 : 0;
    entry.nominee = nominee;
    return entry.votes += votes;
  }

  /// The places of the nominees, in the order of their first votes.
  std::span<const std::uint32_t> slots() const { return {slots_.data(), nominees_}; }
  const Entry& operator[](std::uint32_t slot) const { return table_[slot]; }

 private:
  static constexpr std::size_t room = 4;           // Slots for each vote: collisions stay rare.
  static constexpr std::size_t least_size = 2048;  // Half of a first-level cache.
  static constexpr std::uint32_t golden_ratio = 0x9E3779B1;  // Fibonacci hashing.

  std::vector<Entry> table_;
  std::vector<std::uint32_t> slots_;
  std::size_t nominees_ = 0;
  std::uint32_t multiplier_ = 1;
  std::uint32_t mask_ = 0;
  int shift_ = 0;
};

}  // namespace corrmatch::refine
