// Annealed mirror ascent on a matrix of beliefs, for any problem whose matrices fit in memory.
#pragma once

#include <cmath>

#include "graph/random.hpp"
#include "model/problem.hpp"

namespace corrmatch::anneal {

/// A value that moves geometrically from the first step to the last.
struct Ramp {
  float first;
  float last;
  float at(float done) const { return first * std::pow(last / first, done); }
};

/// The defaults do best over social, biological and road networks taken together.
struct Schedule {
  int steps = 40;
  Ramp softness{0.003F, 10};  ///< See `Gradient`.
  Ramp rate{2, 12};           ///< The step size times the mean degree. It sets the coldness too.
  float memory = 0.8F;        ///< The share of the field that a step keeps.
  float momentum = 0.75F;     ///< Carries news along paths in far fewer steps.
  /// An edge's weight is divided by this power of its ends' degrees.
  float hub_discount = 0.25F;
  /// Beyond this multiple of the mean degree, the power is ½. It keeps large cliques from swinging.
  float degree_cap = 2.5F;
  float degree_prior = 0.1F;  ///< The cost of a difference between the roots of two degrees.
  float noise = 0.01F;        ///< Breaks symmetries, and makes runs differ.
  bool from_hints = false;    ///< Begin at the prior's hints, not at uniform beliefs.
};

/// Gives a partner to each vertex that has none in `kept`, which has an entry for each vertex of A
/// and includes `Problem::seeds`. The matrices cover only the free vertices.
Matching anneal(const Problem& problem, Matching kept, const Schedule& schedule, Random& random);

}  // namespace corrmatch::anneal
