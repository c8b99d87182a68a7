// 64-bit XXH3 checksums. They detect other data, not an adversary.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "corrmatch/graph.hpp"
#include "corrmatch/settings.hpp"

namespace corrmatch::store {

std::uint64_t checksum(std::string_view text);
/// Of the graph as it was read: its names in order, its edges, direction, weights and layers.
std::uint64_t checksum(const Graph& graph);
std::uint64_t checksum(const std::vector<Pair>& pairs);
std::uint64_t checksum(const std::vector<ScoredPair>& pairs);

/// The graph's size and checksum in words, and those of the attributes that the settings may use.
std::string identity(const Graph& graph, const Settings& settings);

}  // namespace corrmatch::store
