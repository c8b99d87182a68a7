// The index that finds each vertex's likeliest partners by their attributes, in linear memory.
#pragma once

#include <vector>

#include "model/agreement.hpp"

namespace corrmatch {

struct Nearest {
  std::size_t width = 0;
  std::vector<Vertex> partners;  ///< `width` for each row, best first, and then `no_vertex`.
  /// For each row, about the sum of the ratios of all its partners but the best.
  std::vector<double> others;

  std::span<const Vertex> of(std::size_t row) const {
    const std::span all(partners.data() + row * width, width);
    return {all.begin(), std::ranges::find(all, no_vertex)};
  }
};

/// Among `columns`, vertices of B, for each of `rows`. Only partners that the attributes favour and
/// the constraint allows are listed. Between equals, the `levels` of the places decide: a number
/// that partners tend to share.
Nearest find_nearest(const Columns& table, const Agreements& agreements,
                     std::span<const float> levels, std::span<const Vertex> rows,
                     std::span<const Vertex> columns, std::uint64_t seed);

}  // namespace corrmatch
