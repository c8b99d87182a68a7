// Writing GraphML, for Gephi, Cytoscape, NetworkX and igraph.
#pragma once

#include <filesystem>
#include <span>

#include "corrmatch/graph.hpp"

namespace corrmatch::io {

void write_graphml(const std::filesystem::path& path, const Graph& graph);

/// The union of both graphs, in which each matched pair is one node. Every node and edge says
/// whether it is in "a", "b" or "both". A vertex attribute x becomes x_a or x_b.
void write_aligned(const std::filesystem::path& path, Graph a, Graph b,
                   std::span<const ScoredPair> rows);

}  // namespace corrmatch::io
