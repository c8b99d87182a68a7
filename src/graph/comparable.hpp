// Two graphs in one form, for setting their edges side by side.
#pragma once

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Drops a direction that only one graph has, and merges the layers if the graphs share none. Then
/// layers correspond by name. It keeps every edge, and returns what it did, for the user.
std::vector<std::string> make_comparable(Graph& a, Graph& b);

/// The graph's layer of this name, or null.
const Layer* find_layer(const Graph& graph, const std::string& name);

}  // namespace corrmatch
