// Building compressed rows from entries in any order.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Sorts each row and merges its repeated targets, adding their weights.
Adjacency merge_rows(std::vector<std::uint32_t> offsets, std::vector<Vertex> targets,
                     std::vector<float> weights);

/// `entries(emit)` calls `emit(row, target, weight)` for each entry. It is called twice.
template <class Entries>
Adjacency make_rows(Vertex rows, bool weighted, const Entries& entries) {
  std::vector<std::uint32_t> offsets(rows + std::size_t{2});
  entries([&](Vertex row, Vertex, float) { ++offsets[row + std::size_t{2}]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Vertex> targets(offsets.back());
  std::vector<float> weights(weighted ? offsets.back() : 0);
  entries([&](Vertex row, Vertex target, float weight) {
    const std::uint32_t slot = offsets[row + 1]++;
    targets[slot] = target;
    if (weighted) weights[slot] = weight;
  });
  offsets.pop_back();
  return merge_rows(std::move(offsets), std::move(targets), std::move(weights));
}

}  // namespace corrmatch
