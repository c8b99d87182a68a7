// Matchings, which may be partial, and lists of pairs.
#pragma once

#include <span>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// The matching from B to A.
Matching inverse(const Matching& matching, Vertex size_b);

/// The matching that has these pairs and no others.
Matching matching_of(std::span<const Pair> pairs, Vertex size_a);

std::vector<Pair> pairs_of(const Matching& matching);
std::size_t count_pairs(const Matching& matching);

/// The vertices below `size` that are on this side of none of the pairs.
std::vector<Vertex> free_vertices(Vertex size, std::span<const Pair> pairs, Vertex Pair::*side);

/// Greedy rounding: the pairs, in their order, of which no earlier one has taken either vertex.
template <class Pairs>
std::vector<Pair> first_come(const Pairs& pairs, Vertex size_a, Vertex size_b) {
  std::vector<bool> taken_a(size_a);
  std::vector<bool> taken_b(size_b);
  std::vector<Pair> kept;
  for (const auto& pair : pairs) {
    if (taken_a[pair.a] || taken_b[pair.b]) continue;
    taken_a[pair.a] = taken_b[pair.b] = true;
    kept.push_back({pair.a, pair.b});
  }
  return kept;
}

/// Sorts by falling score. Ties keep their order.
void sort_by_score(std::vector<ScoredPair>& pairs);

/// Whether two whole matchings have most of their pairs in common.
bool mostly_agree(const Matching& first, const Matching& second);

}  // namespace corrmatch
