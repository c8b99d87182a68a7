#include "engines/mesh/likeness.hpp"

#include <cmath>
#include <numeric>

#include "control/poll.hpp"

namespace corrmatch::mesh {
namespace {

using Sketch = Likeness::Sketch;
enum Count { degree, triangles, neighbours_degrees, second_ring, third_ring };

/// A ring is not followed further than this many arcs.
constexpr std::int64_t most_arcs = 4000;
/// Graphs whose sizes differ by more are a part and its whole.
constexpr double most_size_ratio = 1.1;
/// Further from the mean, a count is one rare thing and not more evidence.
constexpr float most_deviations = 3.5F;

std::vector<Sketch> count_surroundings(const Adjacency& graph) {
  std::vector<Sketch> sketches(graph.size());
  std::vector<Vertex> seen_from(graph.size(), no_vertex);
  std::vector<Vertex> neighbour_of(graph.size(), no_vertex);
  std::vector<Vertex> second;
  for (Vertex u = 0; u < graph.size(); ++u) {
    poll_at(u);
    Sketch& sketch = sketches[u];
    seen_from[u] = u;
    for (const Vertex x : graph.neighbours(u)) seen_from[x] = neighbour_of[x] = u;
    second.clear();
    std::int64_t arcs = 0;
    for (const Vertex x : graph.neighbours(u)) {
      if ((arcs += graph.degree(x)) > most_arcs) continue;
      for (const Vertex y : graph.neighbours(x)) {
        sketch[triangles] += neighbour_of[y] == u ? 1 : 0;
        if (std::exchange(seen_from[y], u) != u) second.push_back(y);
      }
    }
    sketch[degree] = static_cast<float>(graph.degree(u));
    sketch[neighbours_degrees] = static_cast<float>(arcs);
    sketch[second_ring] = static_cast<float>(second.size());
    for (const Vertex y : second) {
      if ((arcs += graph.degree(y)) > most_arcs) break;
      for (const Vertex z : graph.neighbours(y))
        sketch[third_ring] += std::exchange(seen_from[z], u) != u ? 1 : 0;
    }
    for (float& count : sketch) count = std::sqrt(count);
  }
  return sketches;
}

float mean_of(const std::vector<Sketch>& sketches, const auto& value) {
  return static_cast<float>(
      std::transform_reduce(sketches.begin(), sketches.end(), 0.0, std::plus(), value) /
      static_cast<double>(sketches.size()));
}

/// Gram and Schmidt's method on B, with the same steps on A. A whole A has means of its own, since
/// it may have lost more edges.
void whiten(std::vector<Sketch>& a, std::vector<Sketch>& b, bool whole) {
  for (std::size_t k = 0; k < Likeness::counts; ++k) {
    const auto own = [k](const Sketch& sketch) { return sketch[k]; };
    const float means[] = {mean_of(whole ? a : b, own), mean_of(b, own)};
    for (Sketch& sketch : a) sketch[k] -= means[0];
    for (Sketch& sketch : b) sketch[k] -= means[1];
    for (std::size_t j = 0; j <= k; ++j) {
      const float along = mean_of(b, [=](const Sketch& sketch) { return sketch[k] * sketch[j]; });
      for (auto* side : {&a, &b}) {
        for (Sketch& sketch : *side)
          sketch[k] = j < k ? sketch[k] - along * sketch[j] : sketch[k] / std::sqrt(along + 1e-3F);
      }
    }
  }
  for (auto* side : {&a, &b}) {
    for (Sketch& sketch : *side) {
      for (float& count : sketch) count = std::clamp(count, -most_deviations, most_deviations);
    }
  }
}

}  // namespace

Likeness::Likeness(const Problem& problem)
    : a_(count_surroundings(problem.a.skeleton)),
      b_(count_surroundings(problem.b.skeleton)),
      telling_(a_.size()) {
  // The rare vertices of a whole graph tell most. Those of a part lie on its rim, and the inmost
  // tell more.
  const bool whole = problem.b.size() <= most_size_ratio * problem.a.size();
  std::vector<float> worth(a_.size());
  std::ranges::transform(a_, worth.begin(), [](const Sketch& sketch) {
    return sketch[second_ring] + sketch[third_ring];
  });
  whiten(a_, b_, whole);
  for (std::size_t u = 0; whole && u < a_.size(); ++u) {
    // Noise only removes edges, so a low degree is mostly noise.
    worth[u] = std::inner_product(a_[u].begin() + 1, a_[u].end(), a_[u].begin() + 1,
                                  a_[u][degree] * std::abs(a_[u][degree]));
  }
  std::iota(telling_.begin(), telling_.end(), 0);
  std::ranges::stable_sort(telling_, std::greater(), [&](Vertex u) { return worth[u]; });
}

std::vector<ScoredPair> Likeness::likeliest(std::size_t count) const {
  // A small A lets each root try a good part of B.
  const std::size_t each = std::min(b_.size(), std::max<std::size_t>(4, 8 * count / a_.size()));
  std::vector<ScoredPair> pairs;
  std::vector<ScoredPair> row(b_.size());
  for (const Vertex u : std::span(telling_).first(std::min(count / each + 1, telling_.size()))) {
    poll();
    for (Vertex v = 0; v < std::ssize(b_); ++v) row[v] = {u, v, (*this)(u, v)};
    const auto last = row.begin() + static_cast<std::ptrdiff_t>(each);
    std::ranges::partial_sort(row, last, std::greater(), &ScoredPair::score);
    pairs.insert(pairs.end(), row.begin(), last);
  }
  sort_by_score(pairs);
  return pairs;
}

}  // namespace corrmatch::mesh
