// What a table means when it has an edge in several rows.
#pragma once

#include <bit>
#include <span>
#include <string>
#include <vector>

#include "corrmatch/graph.hpp"
#include "graph/random.hpp"

namespace corrmatch::io {

enum class Repeats {
  add,     ///< The weights add up.
  counts,  ///< Likewise, unless every edge is listed from both its ends with one weight.
  scores,  ///< The greatest holds.
};

/// Removes the rows whose weights `make_graph` should not add, and says so in a note.
void settle_repeats(EdgeList& list, Repeats repeats, std::vector<std::string>& notes);

/// An edge was added or removed.
struct Event {
  double time = 0;
  bool adds = true;
};

/// The edges whose last event adds them. There is one event for each of `edges`.
std::vector<Edge> edges_at_the_end(std::span<const Edge> edges, std::span<const Event> events,
                                   bool directed);

/// Tells in one pass whether each arc has its reverse, by sums of 64-bit hashes.
class Symmetry {
 public:
  void add(Vertex from, Vertex to, float weight, int layer = 0) {
    if (from == to) return;
    const auto pack = [](std::uint64_t high, std::uint64_t low) { return high << 32 | low; };
    const auto [low, high] = std::minmax(from, to);
    const std::uint64_t hash =
        scramble(scramble(pack(high, low)) + pack(layer, std::bit_cast<std::uint32_t>(weight)));
    sum_ += from < to ? hash : -hash;
  }
  bool holds() const { return sum_ == 0; }

 private:
  std::uint64_t sum_ = 0;
};

}  // namespace corrmatch::io
