#include "graph/rows.hpp"

#include "graph/matching.hpp"
#include "graph/short_sort.hpp"

namespace corrmatch {

Adjacency merge_rows(std::vector<std::uint32_t> offsets, std::vector<Vertex> targets,
                     std::vector<float> weights) {
  std::vector<std::pair<Vertex, float>> row;
  std::uint32_t kept = 0;
  for (std::size_t u = 0; u + 1 < offsets.size(); ++u) {
    const std::uint32_t first = std::exchange(offsets[u], kept);
    const std::uint32_t last = offsets[u + 1];
    const bool sorted = sort_if_short(std::span(targets).subspan(first, last - first),
                                      weights.empty() ? nullptr : weights.data() + first);
    if (sorted && kept == first) {
      kept = last;
      continue;
    }
    if (!sorted && weights.empty()) {
      std::sort(targets.begin() + first, targets.begin() + last);
    } else if (!sorted) {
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

std::vector<Vertex> by_degree(const Adjacency& graph, std::span<const Pair> pairs,
                              Vertex Pair::*side) {
  std::vector<Vertex> vertices = free_vertices(graph.size(), pairs, side);
  std::ranges::stable_sort(vertices, std::greater{}, [&](Vertex u) { return graph.degree(u); });
  return vertices;
}

Adjacency induced(const Adjacency& graph, const std::vector<Vertex>& members) {
  const Matching positions = inverse(members, graph.size());
  return make_rows(static_cast<Vertex>(members.size()), !graph.weights.empty(),
                   [&](const auto& emit) {
                     for (const Vertex u : members) {
                       for_each_arc(graph, u, [&](Vertex x, float weight) {
                         if (positions[x] != no_vertex) emit(positions[u], positions[x], weight);
                       });
                     }
                   });
}

Vertex common_neighbours(const Adjacency& a, const Adjacency& b, const Matching& matching,
                         Pair pair) {
  const auto is_common = [&](Vertex x) { return b.find(pair.b, matching[x]) >= 0; };
  return static_cast<Vertex>(std::ranges::count_if(a.neighbours(pair.a), is_common));
}

}  // namespace corrmatch
