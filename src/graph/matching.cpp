#include "graph/matching.hpp"

#include <functional>
#include <numeric>

namespace corrmatch {

Matching inverse(const Matching& matching, Vertex size_b) {
  Matching back(size_b, no_vertex);
  for (Vertex u = 0; u < std::ssize(matching); ++u) {
    if (matching[u] != no_vertex) back[matching[u]] = u;
  }
  return back;
}

Matching matching_of(std::span<const Pair> pairs, Vertex size_a) {
  Matching matching(size_a, no_vertex);
  for (const auto [a, b] : pairs) matching[a] = b;
  return matching;
}

std::vector<Pair> pairs_of(const Matching& matching) {
  std::vector<Pair> pairs;
  for (Vertex u = 0; u < std::ssize(matching); ++u) {
    if (matching[u] != no_vertex) pairs.push_back({u, matching[u]});
  }
  return pairs;
}

std::size_t count_pairs(const Matching& matching) {
  return matching.size() - std::ranges::count(matching, no_vertex);
}

std::vector<Vertex> free_vertices(Vertex size, std::span<const Pair> pairs, Vertex Pair::*side) {
  std::vector<Vertex> vertices(size);
  std::iota(vertices.begin(), vertices.end(), 0);
  for (const Pair& pair : pairs) vertices[pair.*side] = no_vertex;
  std::erase(vertices, no_vertex);
  return vertices;
}

void sort_by_score(std::vector<ScoredPair>& pairs) {
  std::ranges::stable_sort(pairs, std::greater{}, &ScoredPair::score);
}

bool mostly_agree(const Matching& first, const Matching& second) {
  return 2 * std::inner_product(first.begin(), first.end(), second.begin(), std::size_t{0},
                                std::plus(), std::equal_to()) >
         first.size();
}

}  // namespace corrmatch
