// Putting each edge straight into its row misses the cache every time. So the edges are first dealt
// out to a few hundred blocks of rows, and each block is then ordered inside the cache.
#include "graph/edge_rows.hpp"

#include <bit>

#include "graph/huge_pages.hpp"
#include "graph/rows.hpp"

namespace corrmatch {
namespace {

using RowInBlock = std::uint16_t;

template <class Emit>
void for_each_entry(const EdgeList& list, int layer, bool forward, bool backward,
                    const Emit& emit) {
  for (std::size_t i = 0; i < list.edges.size(); ++i) {
    const auto [from, to] = list.edges[i];
    if (from == to || (layer != all_layers && list.layers[i] != layer)) continue;
    if (forward) emit(from, to, i);
    if (backward) emit(to, from, i);
  }
}

}  // namespace

Adjacency rows_of(const EdgeList& list, int layer, bool forward, bool backward, bool weighted) {
  constexpr int block_bits = 8;  // The ends of that many blocks stay in the first cache.
  const int shift = std::clamp(
      static_cast<int>(std::bit_width(static_cast<unsigned>(list.vertices))) - block_bits,
      block_bits, std::numeric_limits<RowInBlock>::digits);
  const Vertex block_rows = 1 << shift;
  std::vector<std::uint32_t> ends((list.vertices >> shift) + 2);
  for_each_entry(list, layer, forward, backward,
                 [&](Vertex row, Vertex, std::size_t) { ++ends[(row >> shift) + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  auto rows = huge_vector<RowInBlock>(ends.back());
  auto targets = huge_vector<Vertex>(ends.back());
  auto weights = huge_vector<float>(weighted ? ends.back() : 0);
  for_each_entry(list, layer, forward, backward, [&](Vertex row, Vertex target, std::size_t edge) {
    const std::uint32_t slot = ends[row >> shift]++;
    rows[slot] = static_cast<RowInBlock>(row & (block_rows - 1));
    targets[slot] = target;
    if (weighted) weights[slot] = list.weights[edge];
  });

  std::vector<std::uint32_t> offsets{0};
  offsets.reserve(list.vertices + std::size_t{1});
  std::uint32_t start = 0;
  for (std::int64_t first = 0; first < list.vertices; first += block_rows) {
    const std::uint32_t end = ends[first >> shift];
    const auto count =
        static_cast<Vertex>(std::min<std::int64_t>(block_rows, list.vertices - first));
    const Adjacency block = make_rows(count, weighted, [&](const auto& emit) {
      for (auto i = start; i < end; ++i) emit(rows[i], targets[i], weighted ? weights[i] : 1.0F);
    });
    const std::uint32_t kept = offsets.back();
    std::ranges::copy(block.targets, targets.begin() + kept);
    if (weighted) std::ranges::copy(block.weights, weights.begin() + kept);
    for (Vertex u = 1; u <= count; ++u) offsets.push_back(kept + block.offsets[u]);
    start = end;
  }
  targets.resize(offsets.back());
  if (weighted) weights.resize(offsets.back());
  return {std::move(offsets), std::move(targets), std::move(weights)};
}

}  // namespace corrmatch
