// What a common edge is worth. The objective of a matching π is
//     ½ Σ_terms Σ_u,x a(u, x) b(πu, πx) + Σ_u evidence(u, πu),
// which is the overlap when there are no weights and no evidence. Giving u the partner v, the rest
// unchanged, is therefore worth Σ_terms Σ_x a(u, x) b(v, πx) + evidence(u, v).
//
// Engines see the edges as these terms, so another objective is other terms and nothing more.
#pragma once

#include <algorithm>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// One kind of edge in both graphs.
struct Term {
  Adjacency a;
  Adjacency b;

  bool weighted() const { return !a.weights.empty() || !b.weights.empty(); }
};

struct Objective {
  /// Symmetric, or if `directed` in pairs, each the transpose of the other.
  std::vector<Term> terms;
  bool directed = false;

  const Term& transposed(std::size_t term) const { return terms[directed ? term ^ 1U : term]; }
  bool weighted() const { return std::ranges::any_of(terms, &Term::weighted); }

  /// The worth of an arc of weight `own` on each arc of `others`, as a function of that arc.
  static auto laid_on(float own, const Adjacency& others) {
    return [own, weights = others.weights.empty() ? nullptr : others.weights.data()](
               std::size_t arc) { return weights == nullptr ? own : own * weights[arc]; };
  }
  /// An arc of the term's a on an arc of its b.
  float along(std::size_t term, std::size_t in_a, std::size_t in_b) const {
    return laid_on(terms[term].a.weight(in_a), terms[term].b)(in_b);
  }
  /// An arc of the term's a on the reverse of each arc of the transposed term's b.
  auto from_a(std::size_t term, std::size_t arc) const {
    return laid_on(terms[term].a.weight(arc), transposed(term).b);
  }
  /// The same with the graphs exchanged.
  auto from_b(std::size_t term, std::size_t arc) const {
    return laid_on(terms[term].b.weight(arc), transposed(term).a);
  }
  /// Whether a vertex's edges count for its neighbours.
  static bool votes(Vertex /*u*/) { return true; }

  /// Calls `add(v, amount)` once for each edge of `u` that the partner v would make common.
  template <class Add>
  void for_each_gain(const Matching& matching, Vertex u, const Add& add) const {
    for (std::size_t term = 0; term < terms.size(); ++term) {
      const Adjacency& a = terms[term].a;
      const Adjacency& back = transposed(term).b;
      for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
        const Vertex y = matching[a.targets[arc]];
        if (y == no_vertex) continue;
        const auto worth = from_a(term, arc);
        for (auto far = back.offsets[y]; far < back.offsets[y + 1]; ++far) {
          add(back.targets[far], worth(far));
        }
      }
    }
  }
};

/// A term for each layer of the graphs, which have the same layers, and a second if they are
/// directed. Weights are raised to `power` with their signs kept, and scaled to a mean square of 1.
Objective make_objective(const Graph& a, const Graph& b, double power);

/// That scaling, for one graph's side of a term.
Adjacency tempered(const Adjacency& rows, double power);

}  // namespace corrmatch
