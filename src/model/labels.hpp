// An edge's direction, layers and weights as one number on the skeleton's arc.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "control/poll.hpp"
#include "graph/random.hpp"
#include "model/problem.hpp"

namespace corrmatch {

/// Whether the edges say more than the skeletons.
inline bool has_labels(const Problem& problem) {
  return problem.objective.terms.size() > 1 || problem.objective.weighted();
}

/// Hashes, for each arc of the skeleton, `code(rows)(weight)` over the terms that have it.
template <class Code>
std::vector<std::uint64_t> labels(const Problem& problem, bool of_b, const Code& code) {
  const Adjacency& skeleton = (of_b ? problem.b : problem.a).skeleton;
  std::vector<std::uint64_t> result(skeleton.arcs());
  std::uint64_t number = 0;
  for (const Term& term : problem.objective.terms) {
    const Adjacency& rows = of_b ? term.b : term.a;
    const auto code_of = code(rows);
    ++number;
    poll();
    for (Vertex u = 0; u < rows.size(); ++u) {
      auto place = skeleton.offsets[u];
      for (auto arc = rows.offsets[u]; arc < rows.offsets[u + 1]; ++arc) {
        while (skeleton.targets[place] != rows.targets[arc]) ++place;
        result[place] += scramble(number << 32 | code_of(rows.weight(arc)));
      }
    }
  }
  return result;
}

/// With the exact weights. Empty when the skeleton says everything.
inline std::vector<std::uint64_t> exact_labels(const Problem& problem, bool of_b) {
  if (!has_labels(problem)) return {};
  return labels(problem, of_b, [](const Adjacency&) {
    return [](float weight) { return std::bit_cast<std::uint32_t>(weight); };
  });
}

}  // namespace corrmatch
