// Writing GraphML, for Gephi, Cytoscape, NetworkX and igraph.
#pragma once

#include <filesystem>
#include <span>

#include "corrmatch/align.hpp"

namespace corrmatch::io {

void write_graphml(const std::filesystem::path& path, const Graph& graph);

/// The union of both graphs, in which each matched pair is one node. Every node and edge says
/// whether it is in "a", "b" or "both". A vertex attribute x becomes x_a or x_b.
void write_aligned(const std::filesystem::path& path, Graph a, Graph b,
                   std::span<const ScoredPair> rows);

/// The union of many graphs, with a node for each row. Nodes and edges say in how many `graphs`
/// they are. A graph's names, attributes and weights end in "_" and its label.
void write_aligned(const std::filesystem::path& path, std::span<const Graph> graphs,
                   std::span<const std::string> labels, std::span<const Identity> rows);

}  // namespace corrmatch::io
