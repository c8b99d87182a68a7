// Small inputs for the judge's tests.
#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "corrmatch/match.hpp"
#include "graph/random.hpp"
#include "judge/judge.hpp"
#include "model/worth.hpp"

namespace corrmatch::testing {

inline Graph graph_of(Vertex size, std::vector<Edge> edges) {
  return make_graph({.vertices = size, .edges = std::move(edges)});
}

inline Matching identity(Vertex size) {
  Matching matching(size);
  std::iota(matching.begin(), matching.end(), 0);
  return matching;
}

/// The edges of a graph in which u and x are joined with probability `chance(u, x)`.
template <class Chance>
EdgeList random_edges(Vertex size, Random& random, const Chance& chance) {
  EdgeList list{.vertices = size};
  for (Vertex u = 0; u < size; ++u) {
    for (Vertex x = 0; x < u; ++x) {
      if (random.chance(chance(u, x))) list.edges.push_back({u, x});
    }
  }
  return list;
}

/// Judges as if a search for a rival had found nothing better than the swaps do.
inline judge::Assessment assessed(const Problem& problem, const Matching& matching,
                                  const Settings& settings = {}) {
  judge::Judge judge(problem, matching, settings);
  if (!judge.challenge().empty()) judge.consider(judge.nearby().matching);
  return judge.assess({matching});
}

/// Judges a matching of two graphs of equal size. Rows are those of the problem's A.
inline judge::Assessment judged(const Input& input, const Matching& matching,
                                const Settings& settings = {}) {
  const Problem problem = make_problem(input);
  const Matching rows = problem.swapped ? inverse(matching, input.b.size()) : matching;
  return assessed(problem, rows, settings);
}

inline Verdict standing_of(const Input& input, const Matching& matching) {
  const Problem problem = make_problem(input);
  const Matching rows = problem.swapped ? inverse(matching, input.b.size()) : matching;
  judge::SharedTraits traits;
  return judge::standing(problem, rows, worth(problem, rows).overlap, traits);
}

inline double mean(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

}  // namespace corrmatch::testing
