// The posterior over matchings near the one found, by sampling swaps of partners.
//
// A visit to a row finds the odds of all its swaps, records how likely the row is to hold one of
// its peers afterwards, and draws one swap. Rows beyond doubt sleep until their support falls.
// After each sweep the noise is estimated again from the sample. An optimiser's match has more
// common edges than the truth: this removes the excess, and melts many a false match altogether.
#pragma once

#include <cstdint>
#include <vector>

#include "judge/evidence.hpp"
#include "judge/symmetry.hpp"

namespace corrmatch::judge {

struct Alternative {
  Vertex partner = no_vertex;
  float probability = 0;
};

struct Posterior {
  /// For each row, the probability that its true partner is one of its peers.
  std::vector<float> among_peers;
  /// For each row, its likeliest partners outside its peers, in no order. Empty unless asked for.
  std::vector<std::vector<Alternative>> others;
  /// The mean number of common edges of the skeletons.
  double common_edges = 0;
};

/// The matching is whole. The work is bounded by the size of the graphs, and repeats for one seed.
Posterior sample_posterior(const Overlay& overlay, const Weighing& whole, const Peers& peers,
                           Vertex others, std::uint64_t seed);

}  // namespace corrmatch::judge
