// Random pairs of graphs with a known correspondence.
#pragma once

#include <cstdint>
#include <string>

#include "corrmatch/graph.hpp"

namespace corrmatch {

struct Instance {
  Graph a;
  Graph b;
  Matching truth;
};

/// Correlated Erdős–Rényi graphs, in time linear in the edges. `rho` = 0 makes them independent.
Instance correlated_pair(Vertex n, double degree, double rho, std::uint64_t seed);

/// A pair from the model of this name: "er" (as above), "regular" or "blocks".
Instance random_pair(const std::string& model, Vertex n, double degree, double rho,
                     std::uint64_t seed);

/// The share of the pairs in `truth` that `matching` has.
double share_right(const Matching& matching, const Matching& truth);

}  // namespace corrmatch
