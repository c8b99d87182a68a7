#pragma once

#include "corrmatch/result.hpp"
#include "graph/models.hpp"

namespace corrmatch::test {

/// The share of a result's rows that the instance's truth confirms.
inline double right(const Result& result, const Instance& instance) {
  Matching matching(instance.a.size(), no_vertex);
  for (const ScoredPair& row : result.rows) matching[row.a] = row.b;
  return share_right(matching, instance.truth);
}

}  // namespace corrmatch::test
