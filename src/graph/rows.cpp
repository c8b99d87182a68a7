#include "graph/rows.hpp"

namespace corrmatch {

Adjacency merge_rows(std::vector<std::uint32_t> offsets, std::vector<Vertex> targets,
                     std::vector<float> weights) {
  std::vector<std::pair<Vertex, float>> row;
  std::uint32_t kept = 0;
  for (std::size_t u = 0; u + 1 < offsets.size(); ++u) {
    const std::uint32_t first = std::exchange(offsets[u], kept);
    const std::uint32_t last = offsets[u + 1];
    if (weights.empty()) {
      std::sort(targets.begin() + first, targets.begin() + last);
    } else {
      row.clear();
      for (auto arc = first; arc < last; ++arc) row.emplace_back(targets[arc], weights[arc]);
      std::sort(row.begin(), row.end());
      for (auto arc = first; arc < last; ++arc) {
        targets[arc] = row[arc - first].first;
        weights[arc] = row[arc - first].second;
      }
    }
    for (auto arc = first; arc < last; ++arc) {
      if (kept > offsets[u] && targets[kept - 1] == targets[arc]) {
        if (!weights.empty()) weights[kept - 1] += weights[arc];
        continue;
      }
      if (!weights.empty()) weights[kept] = weights[arc];
      targets[kept++] = targets[arc];
    }
  }
  offsets.back() = kept;
  targets.resize(kept);
  if (!weights.empty()) weights.resize(kept);
  return {std::move(offsets), std::move(targets), std::move(weights)};
}

}  // namespace corrmatch
