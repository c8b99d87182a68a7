// What `stream` keeps of the n × n beliefs: the pairs with the greatest likelihood ratios.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "corrmatch/graph.hpp"
#include "numeric/huge_pages.hpp"

namespace corrmatch::stream {

struct Entry {
  static constexpr int levels = 256;
  static constexpr float levels_per_nat = 16;
  static constexpr Vertex most_columns = 1 << 24;

  std::uint32_t column : 24;
  std::uint32_t level : 8;  ///< Of the logarithm of the ratio.

  /// That a pair of this level is true, among so many columns.
  static double belief(int of_level, Vertex columns) {
    return 1 / (1 + columns * std::exp(-of_level / double{levels_per_nat}));
  }

  static std::uint8_t level_of(float log_ratio) {
    return static_cast<std::uint8_t>(
        std::clamp(log_ratio * levels_per_nat + 0.5F, 0.0F, levels - 1.0F));
  }
};

template <class T>
using ByLevel = std::array<T, Entry::levels>;

struct Lists {
  std::vector<std::int64_t> offsets;  ///< Empty before the first step.
  std::vector<Entry, numeric::PageAllocator<Entry>> entries;
  int least_level = 0;
  ByLevel<std::int64_t> counts{};

  bool empty() const { return offsets.empty(); }

  std::span<const Entry> operator[](Vertex u) const {
    return {entries.data() + offsets[u], entries.data() + offsets[u + 1]};
  }
};

/// Collective in a team. The entries of the greatest levels, up to `most` in all. `rows` are this
/// member's share, and are consumed.
Lists pool_lists(std::vector<std::vector<Entry>> rows, std::int64_t most);

/// The `count` pairs of the greatest levels, likeliest first, with their beliefs.
std::vector<ScoredPair> likeliest_pairs(const Lists& lists, std::int64_t count, Vertex columns);

}  // namespace corrmatch::stream
