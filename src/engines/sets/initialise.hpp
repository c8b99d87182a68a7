// Sections 2.1 and 2.2 on one graph: its preprocessing, and the sets that grow from its seeds.
#pragma once

#include <span>

#include "corrmatch/graph.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch {
class Random;
}

namespace corrmatch::sets {

/// The paper's directed graph. Without orientation, both matrices are the same symmetric one.
struct Arcs {
  Adjacency out;
  Adjacency in;
};

/// Keeps each edge with this probability.
Adjacency thin(const Adjacency& graph, double keep, Random& random);

/// Turns each edge into no, one or two arcs, so that in a random graph all arcs are independent.
Arcs orient(const Adjacency& graph, Random& random);

/// (2.2), (2.3) and (2.5): column k is the indicator of Γₖ⁽⁰⁾, for the depth χ and d_χ.
numeric::Matrix first_sets(const Arcs& graph, std::span<const Vertex> seeds, int depth,
                           int least_arcs);

}  // namespace corrmatch::sets
