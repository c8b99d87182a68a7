// The input in the one form that engines, refinement and the judge share.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/graph.hpp"
#include "graph/matching.hpp"
#include "model/objective.hpp"
#include "model/prior.hpp"
#include "model/profile.hpp"

namespace corrmatch {

struct Input;

/// Cheap to copy.
struct Problem {
  /// Never has more vertices than `b`. Both have the same layers, direction and weighting.
  Graph a;
  Graph b;
  bool swapped = false;  ///< `a` is the user's B.
  /// The last vertices of `b`, which are not the user's. They take the rows that `--same` leaves
  /// over.
  Vertex stand_ins = 0;
  std::vector<Pair> seeds;  ///< The user's. Every matching keeps them.
  Profile profile;
  Objective objective;
  Prior prior;
  std::vector<std::string> notes;  ///< What was dropped to make the graphs comparable.

  /// The objective is the overlap, so a match that keeps every edge of one graph is the best.
  bool counts_edges() const { return !objective.weighted() && prior.evidence.empty(); }
  /// And that is the overlap of the skeletons.
  bool plain() const { return counts_edges() && objective.terms.size() == 1; }

  /// The seeds, then the partners that the prior favours, likeliest first.
  std::vector<Pair> leads() const;
  /// The matching of the seeds, and of each of `pairs` whose vertices are still free in its turn.
  Matching seeded(std::span<const Pair> pairs = {}) const;

  /// The same problem with these scores added to its evidence.
  Problem with_evidence(std::span<const ScoredPair> scores) const;
  Problem without_seeds() const {
    Problem copy = *this;
    copy.seeds.clear();
    return copy;
  }

  /// Between these graphs and the user's, both ways, for `Pair` and `ScoredPair`.
  template <class AnyPair>
  std::vector<AnyPair> reoriented(std::vector<AnyPair> pairs) const {
    for (AnyPair& pair : pairs) {
      if (swapped) std::swap(pair.a, pair.b);
    }
    return pairs;
  }
};

/// Raw weights let a few heavy edges decide, and get fewer vertices right than their roots do.
inline constexpr double default_weight_power = 0.5;

/// Throws `InputError` for seeds or scores that name no vertex, repeat one or are not finite.
Problem make_problem(const Input& input, double weight_power = default_weight_power);

/// The problem among some vertices of A and at least as many of B, numbered by their positions.
Problem subproblem(const Problem& whole, const std::vector<Vertex>& rows,
                   const std::vector<Vertex>& columns);

}  // namespace corrmatch
