// Annealed mirror ascent on a matrix of beliefs, for any problem whose matrices fit in memory.
#pragma once

#include <functional>

#include "graph/problem.hpp"
#include "graph/random.hpp"

namespace corrmatch::anneal {

struct Schedule {
  int steps = 100;
  float first_rate = 0.07F;  ///< The step size grows geometrically, so the temperature falls.
  float last_rate = 1;
  float memory = 0.9F;         ///< The share of the field that a step keeps.
  float convexity = 1;         ///< Of the first step. See `Gradient`.
  float convex_share = 0.77F;  ///< The share of the steps over which it falls to 0.
  float hub_discount = 0.25F;  ///< An edge's weight is divided by this power of its ends' degrees.
  float degree_prior = 0.1F;   ///< The cost of a difference between the roots of two degrees.
  float noise = 0.01F;         ///< Breaks symmetries, and makes runs differ.
  int sweeps = 5;              ///< Of Sinkhorn scaling in each step.
};

/// Gives a partner to each vertex that has none in `kept`, which has an entry for each vertex of A
/// and includes `Problem::seeds`. The cost depends on the number of free vertices alone.
Matching anneal(const Problem& problem, Matching kept, const Schedule& schedule, Random& random,
                const std::function<void()>& poll);

/// The same, keeping only the seeds.
Matching anneal(const Problem& problem, const Schedule& schedule, Random& random,
                const std::function<void()>& poll);

}  // namespace corrmatch::anneal
