#include "io/repeats.hpp"

#include <fmt/core.h>

#include <numeric>

namespace corrmatch::io {
namespace {

/// Marks, among the rows of each edge, the one with the greatest `merit`.
template <class Layer, class Merit>
std::vector<bool> best_rows(std::span<const Edge> edges, bool directed, const Layer& layer_of,
                            const Merit& merit) {
  const auto ends = [&](std::size_t i) {
    const auto [from, to] = edges[i];
    return directed || from < to ? Edge{from, to} : Edge{to, from};
  };
  Vertex vertices = 0;
  for (const Edge edge : edges) vertices = std::max({vertices, edge.from + 1, edge.to + 1});
  std::vector<std::uint32_t> starts(vertices + std::size_t{1});
  for (std::size_t i = 0; i < edges.size(); ++i) ++starts[ends(i).from];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::tuple<Vertex, int, std::uint32_t>> rows(edges.size());
  for (std::uint32_t i = 0; i < edges.size(); ++i) {
    rows[--starts[ends(i).from]] = {ends(i).to, layer_of(i), i};
  }
  std::vector<bool> best(edges.size());
  for (Vertex u = 0; u < vertices; ++u) {
    const auto last = rows.begin() + starts[u + 1];
    std::sort(rows.begin() + starts[u], last);
    for (auto row = rows.begin() + starts[u]; row != last;) {
      auto [to, layer, winner] = *row;
      while (++row != last && get<0>(*row) == to && get<1>(*row) == layer) {
        if (merit(get<2>(*row)) >= merit(winner)) winner = get<2>(*row);
      }
      best[winner] = true;
    }
  }
  return best;
}

/// Returns how many rows went.
template <class Test>
std::size_t keep_rows(EdgeList& list, const Test& keeps) {
  const std::size_t rows = list.edges.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    if (!keeps(i)) continue;
    if (!list.layers.empty()) list.layers[kept] = list.layers[i];
    list.weights[kept] = list.weights[i];
    list.edges[kept++] = list.edges[i];
  }
  if (!list.layers.empty()) list.layers.resize(kept);
  list.weights.resize(kept);
  list.edges.resize(kept);
  return rows - kept;
}

}  // namespace

void settle_repeats(EdgeList& list, Repeats repeats, std::vector<std::string>& notes) {
  if (repeats == Repeats::add || list.weights.empty()) return;
  const auto layer = [&](std::size_t i) { return list.layers.empty() ? 0 : list.layers[i]; };
  if (!list.directed) {
    Symmetry symmetry;
    for (std::size_t i = 0; i < list.edges.size(); ++i) {
      symmetry.add(list.edges[i].from, list.edges[i].to, list.weights[i], layer(i));
    }
    const auto is_forward = [&](std::size_t i) { return list.edges[i].from <= list.edges[i].to; };
    if (symmetry.holds() && keep_rows(list, is_forward) > 0) {
      notes.emplace_back("every edge is listed in both directions, and counts once");
    }
  }
  if (repeats != Repeats::scores) return;
  const std::vector<bool> best =
      best_rows(list.edges, list.directed, layer, [&](std::size_t i) { return list.weights[i]; });
  if (const std::size_t merged = keep_rows(list, [&](std::size_t i) { return best[i]; })) {
    notes.push_back(fmt::format("repeated edges merged, keeping the greatest score: {}", merged));
  }
}

std::vector<Edge> edges_at_the_end(std::span<const Edge> edges, std::span<const Event> events,
                                   bool directed) {
  const std::vector<bool> last = best_rows(
      edges, directed, [](std::size_t) { return 0; },
      [&](std::size_t i) { return events[i].time; });
  std::vector<Edge> kept;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (last[i] && events[i].adds) kept.push_back(edges[i]);
  }
  return kept;
}

}  // namespace corrmatch::io
