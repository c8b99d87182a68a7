// The input in the one form that engines, seeded matching and judging share.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

struct Input;

/// One kind of edge in both graphs. An undirected layer gives one term, and a directed layer two:
/// its arcs and their reverses. A weight is the signed square root of the user's, scaled so that
/// the mean square is 1.
struct Term {
  Adjacency a;
  Adjacency b;
};

/// The objective of a matching π is
///     ½ Σ_terms Σ_u,x a(u, x) b(πu, πx) + Σ_u similarity(u, πu),
/// which is the overlap when there are no weights and no similarity. Giving u the partner v, the
/// rest unchanged, is therefore worth Σ_terms Σ_x a(u, x) b(v, πx) + similarity(u, v).
struct Problem {
  Graph
      a;  ///< Never has more vertices than `b`. Both have the same layers, direction and weighting.
  Graph b;
  bool swapped = false;  ///< `a` is the user's B.
  std::vector<Term> terms;
  std::vector<Pair> seeds;  ///< The user's, sorted. Every matching keeps them.
  Adjacency similarity;     ///< A row for each vertex of `a`, with targets in `b`.
  Adjacency start;          ///< The same shape: probabilities from an earlier match.
  /// Both graphs could come from the correlated random model: similar sizes, and no more spread of
  /// degrees or triangles than chance gives.
  bool model_like = false;
  std::vector<std::string> notes;  ///< What was dropped to make the graphs comparable.

  /// The objective is the overlap of the skeletons, and nothing else.
  bool plain() const { return terms.size() == 1 && !a.weighted && similarity.arcs() == 0; }
};

/// Throws `InputError` for seeds or scores that name no vertex, repeat one or are not finite.
Problem make_problem(const Input& input);

double mean_degree(const Adjacency& graph);

}  // namespace corrmatch
