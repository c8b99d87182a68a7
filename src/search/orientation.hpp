// Between the problem's graphs and the user's, which `Problem::swapped` may have exchanged.
#pragma once

#include <utility>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch::search {

/// Serves both ways, for `Pair` and `ScoredPair`.
template <class AnyPair>
std::vector<AnyPair> reoriented(const Problem& problem, std::vector<AnyPair> pairs) {
  if (problem.swapped) {
    for (AnyPair& pair : pairs) std::swap(pair.a, pair.b);
  }
  return pairs;
}

}  // namespace corrmatch::search
