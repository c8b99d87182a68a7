#include "engines/sparse/model.hpp"

#include <algorithm>
#include <cmath>

#include "graph/rows.hpp"

namespace corrmatch::sparse {
namespace {

std::vector<std::int32_t> reverse_arcs(const Adjacency& graph) {
  std::vector<std::uint32_t> next(graph.offsets.begin(), graph.offsets.end());
  std::vector<std::int32_t> reverse;
  reverse.reserve(graph.arcs());
  for (const Vertex target : graph.targets) reverse.push_back(next[target]++);
  return reverse;
}

std::vector<std::int32_t> edge_numbers(const Adjacency& graph) {
  std::vector<std::int32_t> numbers = reverse_arcs(graph);
  for (std::int32_t arc = 0, edges = 0; arc < graph.arcs(); ++arc) {
    numbers[arc] = numbers[arc] > arc ? edges++ : numbers[numbers[arc]];
  }
  return numbers;
}

/// The classes of a greedy colouring.
std::vector<std::vector<Vertex>> independent_sets(const Adjacency& graph) {
  std::vector<std::vector<Vertex>> sets;
  std::vector<int> colour(graph.size(), -1);
  std::vector<Vertex> barred_for(graph.size(), no_vertex);
  for (const Vertex u : by_degree(graph)) {
    for (const Vertex x : graph.neighbours(u)) {
      if (colour[x] >= 0) barred_for[colour[x]] = u;
    }
    colour[u] = 0;
    while (barred_for[colour[u]] == u) ++colour[u];
    if (colour[u] == std::ssize(sets)) sets.emplace_back();
    sets[colour[u]].push_back(u);
  }
  return sets;
}

}  // namespace

Model::Model(const Problem& given, double rho, int longest_cycle)
    : Noise(given.profile, rho),
      problem(given),
      a(given.a.skeleton),
      b(given.b.skeleton),
      vertices(degree_affinity(given, rho)),
      arcs(arc_affinity(given, rho, longest_cycle)),
      edge_a(edge_numbers(a)),
      reverse_b(reverse_arcs(b)),
      everyone(b),
      batches(independent_sets(a)) {
  everyone.assign(by_degree(b));
  for (const float ratio : vertices.ratios) log_ratios.push_back(std::log(ratio));
}

}  // namespace corrmatch::sparse
