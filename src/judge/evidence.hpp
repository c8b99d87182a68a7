// The evidence for a matching: the log likelihood ratio of "the graphs are correlated under it"
// against "they are independent, with their own degrees and clusters", less the logarithm of the
// number of matchings that the search could have returned. By Markov's inequality, the best
// matching of independent model graphs has evidence E with probability about exp(−E) at most.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "corrmatch/judgement.hpp"
#include "judge/traits.hpp"
#include "model/prior_fit.hpp"
#include "model/problem.hpp"

namespace corrmatch::judge {

using SharedTraits = std::shared_ptr<const Traits>;

/// A matching, laid over the skeletons.
struct Overlay {
  /// The problem's traits are found, unless they are `known`.
  Overlay(const Problem& graphs, const Matching& partners, SharedTraits known = nullptr);

  /// Another matching of the same problem.
  Overlay(const Overlay& other, const Matching& partners)
      : Overlay(other.problem, partners, other.shared_traits) {}

  const Problem& problem;
  const Matching& matching;
  SharedTraits shared_traits;
  const Traits& traits;
  PriorFit prior;
  std::vector<bool> given;          ///< For each row: it is one of the user's seeds.
  std::vector<std::int32_t> image;  ///< For each arc of A, its arc in B, or -1.

  /// No edge is more expected than another.
  bool like_model() const { return problem.profile.like_model; }
  /// The mean expectedness of an arc of A and an arc of B.
  float expected(std::size_t in_a, std::size_t in_b) const {
    return (traits.a.expected(in_a) + traits.b.expected(in_b)) / 2;
  }
};

/// Pairs of matched vertices, by which graphs have an edge there.
struct Table {
  double pairs = 0;
  double a = 0;
  double b = 0;
  double both = 0;

  /// Half an edge in each cell keeps these finite.
  double log_odds_ratio() const;
  double log_missing_from_a() const;  ///< The share of B's edges that are not common.
  double log_missing_from_b() const;
  /// The G statistic, halved; 0 unless there are more common edges than chance gives.
  double log_likelihood_ratio() const;
  double correlation() const;
  /// Both graphs have the same edges, which may be none.
  bool identical() const { return both == a && both == b; }
};

/// The evidence of some rows, from the edges among them.
struct Weighing {
  Table table;
  /// By grade in A, then in B: what the grades add to the log odds ratio of a common edge.
  std::vector<float> grade_odds;
  /// The logarithm of how much denser these rows and their partners are than the whole graphs.
  /// The table already allows for that part of each edge's expectedness.
  double crowding = 0;
  double log_ratio = 0;
  double log_choices = 0;
  std::vector<Vertex> common;  ///< For each row, its common edges.
  /// For each row, the log likelihood ratio of its own pair, given the others.
  std::vector<float> ratios;
  std::vector<float> shares;  ///< For each row, its part of the evidence.

  double evidence() const { return log_ratio - log_choices; }
};

/// `chosen` marks the rows to weigh, and the evidence pays for that choice. Empty: all rows.
Weighing weigh(const Overlay& overlay, const std::vector<bool>& chosen = {});

/// Averages values of the rows over common edges, `rounds` times.
std::vector<float> spread(const Overlay& overlay, std::vector<float> values, int rounds);

}  // namespace corrmatch::judge
