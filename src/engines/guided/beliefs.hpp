// Belief propagation on short lists of partners, which the attributes and the neighbours nominate.
//
// Each arc carries the few likeliest partners of the vertex at its far end, as that would believe
// them without this arc. A vertex is visited again only when what it hears has changed, so a match
// grows as a front from wherever the attributes of neighbours confirm each other.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/guided/statistics.hpp"
#include "model/resemblance.hpp"

namespace corrmatch::guided {

/// A vertex of B, and a probability or odds.
struct Entry {
  Vertex partner = no_vertex;
  float value = 0;
};

struct Listed {
  Vertex partner = no_vertex;
  float odds = 0;  ///< Of the pair, as its row alone sees them.
  float belief = 0;
};

/// What a visit reads.
struct Beliefs {
  Beliefs(const Problem& whole, float temper_of_edges, std::uint64_t lots);

  std::span<const Listed> list(Vertex u) const { return {lists.data() + u * listed, listed}; }
  /// From the far end of an arc of A. Unused entries come last, and have the value 0.
  std::span<const Entry> message(std::size_t arc) const {
    return {messages.data() + arc * sent, sent};
  }

  const Problem& problem;
  const Resemblance* attributes;  ///< Null if there are none.
  Prior other;                    ///< The rest of the prior.
  float nats_per_edge;
  float temper;  ///< Multiplies the log odds of the edges.
  std::uint64_t seed;
  std::size_t listed;
  std::size_t sent;
  std::vector<Listed> lists;  ///< Likeliest first.
  std::vector<Entry> messages;

  struct Partner {
    double demand = 0;  ///< The sum of its odds in all lists.
    float taken = 0;    ///< The sum of its beliefs, as its neighbours last heard it.
    float claimed = 0;  ///< The sum of `taken` over its neighbours.
  };
  std::vector<Partner> partners;
  Statistics statistics;
};

}  // namespace corrmatch::guided
