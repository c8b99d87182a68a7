// The posterior over matchings near the one found, by sampling swaps of partners.
//
// A matching's log likelihood is the sum of the log odds ratios of its common edges. A visit to a
// row finds the odds of all its swaps at once, by votes from matched neighbours, records how likely
// the row is to keep its partner, and draws one swap. Rows beyond doubt sleep until their support
// falls. After each sweep the noise is estimated again from the sample: an optimiser's match has
// more common edges than the truth, and this removes the excess.
#pragma once

#include <cstdint>
#include <vector>

#include "judge/evidence.hpp"
#include "judge/symmetry.hpp"

namespace corrmatch::judge {

struct Rival {
  Vertex partner = no_vertex;
  float probability = 0;
};

struct Posterior {
  /// For each row, the probability that its true partner is one of its peers.
  std::vector<float> among_peers;
  /// For each row, its likeliest partners outside its peers, in no order. Empty unless asked for.
  std::vector<std::vector<Rival>> rivals;
  /// The mean number of common edges of the skeletons.
  double common_edges = 0;
  std::vector<float> first, margin;
  int sweeps = 0;
  double beta = 0, work = 0;
};

/// The matching is whole. The work is bounded by the size of the graphs, and repeats for one seed.
Posterior sample_swaps(const Overlay& overlay, const Weighing& whole, const Peers& peers,
                       Vertex rivals, std::uint64_t seed);

}  // namespace corrmatch::judge
