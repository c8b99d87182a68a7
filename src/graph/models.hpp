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

/// Communities of equal size.
struct Blocks {
  std::int64_t count = 4;
  double mixing = 0.2;  ///< The share of the edges that join two blocks.
};

/// A pair from the model of this name: "er" (as above); "regular", where B is A with edges swapped
/// until the share `rho` of them is common; "blocks", where `rho` holds given the blocks;
/// "gaussian", whose edges have normal weights with the correlation `rho`; or "geometric" or
/// "power-law", of which each graph keeps the share `rho` of the edges. Only "er" and "gaussian"
/// can be `directed`.
Instance random_pair(const std::string& model, Vertex n, double degree, double rho,
                     std::uint64_t seed, const Blocks& blocks = {}, bool directed = false);

/// The pair without these shares of the vertices of A and of B, chosen independently.
Instance drop_vertices(const Instance& pair, double drop_a, double drop_b, std::uint64_t seed);

/// Two copies that keep these shares of the edges, chosen independently, with their directions,
/// weights and layers. A keeps the names, and B is numbered at random.
Instance noisy_copies(const Graph& graph, double keep_a, double keep_b, std::uint64_t seed);

/// The share of the pairs in `truth` that `matching` has.
double share_right(const Matching& matching, const Matching& truth);

}  // namespace corrmatch
