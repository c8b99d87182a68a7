// Canonical labelling, by Traces (McKay and Piperno, "Practical graph isomorphism, II", 2014).
#pragma once

#include <cstdint>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch::exact {

/// The vertices of a symmetric graph, in an order that isomorphic graphs with the same colours
/// share. It hears the deadline.
std::vector<Vertex> canonical_order(const Adjacency& graph,
                                    const std::vector<std::uint64_t>& colours);

}  // namespace corrmatch::exact
