// The constants follow from the 2 × 2 table of a pair of vertices having an edge in A and in B.
#include "engines/sparse/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace corrmatch::sparse {
namespace {

/// However much sparser one graph is, some of its edges are assumed to be noise.
constexpr double most_kept = 0.9;
/// A graph without edges, or with all of them, gets finite constants.
constexpr double least_density = 1e-9;
constexpr double most_density = 0.5;

double density(const Adjacency& graph) {
  return std::clamp(mean_degree(graph) / graph.size(), least_density, most_density);
}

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

std::vector<Vertex> by_degree(const Adjacency& graph) {
  std::vector<Vertex> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Vertex u, Vertex v) { return graph.degree(u) > graph.degree(v); });
  return order;
}

Model::Model(const Problem& given, double rho, int longest_cycle)
    : problem(given),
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

  const double degree_a = density(a) * a.size();
  const double degree_b = density(b) * b.size();
  const double shared =
      std::min(rho * std::sqrt(degree_a * degree_b), most_kept * std::min(degree_a, degree_b));
  miss_a = static_cast<float>(1 - shared / degree_a);
  miss_b = static_cast<float>(1 - shared / degree_b);
  common_edge = (1 - miss_a) / static_cast<float>(density(b) * (1 - density(b))) * cavity_gain();
}

}  // namespace corrmatch::sparse
