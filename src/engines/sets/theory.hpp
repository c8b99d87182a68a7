// What the paper predicts before any graph is seen, from n, q and ρ alone.
#pragma once

#include "engines/sets/threshold.hpp"

namespace corrmatch::sets {

/// A pair of correlated random graphs.
struct Law {
  double n = 0;
  double q = 0;    ///< The density of the edges.
  double rho = 0;  ///< Their correlation.
};

/// Section 2.1: after each edge of each graph is kept with this probability.
Law thinned(Law law, double keep);
/// Section 2.1: q̂ and ρ̂, after the random orientation.
Law oriented(Law law);

/// The sets that grow from one true pair of seeds.
struct SeedSets {
  int least_arcs = 1;   ///< d_χ: a member has this many arcs into the layer before.
  double theta = 0;     ///< ϑ: the share of the vertices in one set.
  double varsigma = 0;  ///< ς: the share in both.

  /// The correlation of the two sets. ε₀ of (2.7) and (2.9), as printed, is half of it.
  double correlation() const;
};

/// (2.2) and (2.4): the layer at this distance from the seed.
SeedSets predict_layer(const Law& law, int distance);
/// (2.6): Γ⁽⁰⁾ and Π⁽⁰⁾ for the depth χ.
SeedSets predict_first_sets(const Law& law, int depth);

/// In place of (2.1): the least χ at which a vertex expects an arc into each first set, unless the
/// seeds' neighbourhoods would then cover half of the graph.
int choose_depth(const Law& law, int seeds);

/// ϰ of (2.9).
double log10_varkappa(const Threshold& threshold, double rho_hat);
/// The least K₀ that satisfies (2.24), with `slack` for its 1.01.
double log10_seeds_needed(const Threshold& threshold, double rho_hat, const SeedSets& first,
                          double log10_of_varkappa, double slack);

}  // namespace corrmatch::sets
