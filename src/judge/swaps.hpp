// A matching that can change by swaps of two partners, and the odds of each swap.
//
// A matching's log likelihood is the sum of the log odds ratios of its common edges, plus its
// prior. A row's support is its own part of that. Votes from its matched neighbours give the change
// for all of its swaps at once, in time proportional to the paths of two edges from it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "judge/evidence.hpp"

namespace corrmatch::judge {

class Swaps {
 public:
  struct Option {
    Vertex partner = no_vertex;
    float change = 0;  ///< Of the log likelihood.
  };

  /// Starts at the overlay's matching, which is whole. Only rows with `least_common` common edges
  /// support their neighbours.
  Swaps(const Overlay& overlay, const Weighing& whole, Vertex least_common = 0);

  Vertex partner(Vertex u) const { return partners_[u]; }
  Vertex holder(Vertex y) const { return holders_[y]; }
  /// Of the holder of y: 0 when there is none, and infinite for a seed.
  float support(Vertex y) const { return supports_[y]; }
  const Table& table() const { return table_; }
  /// The mean log odds ratio of a common edge at the start.
  double mean_odds() const { return mean_odds_; }
  /// In votes, so far.
  std::int64_t work() const { return work_; }

  /// The swaps of u that get a vote and change the log likelihood by more than `least`. Any other
  /// partner y loses both supports. Valid until the next call.
  std::span<const Option> options(Vertex u, float least);

  /// Gives u the partner y, and y's holder u's. Returns the vertices of B whose support fell.
  std::span<const Vertex> move(Vertex u, Vertex y);

 private:
  /// The log odds ratio of a common edge: an arc of A on an arc of B, or on its reverse.
  float along(std::size_t in_a, std::size_t in_b) const;
  float against(std::size_t in_a, std::size_t in_b) const;
  float graded(std::size_t in_a, std::size_t in_b, int grade_b) const;
  float prior(Vertex u, Vertex v) const;
  template <class Vote>
  void vote(const Adjacency& rows, Vertex row, const Vote& each);
  void collect_votes(Vertex u);
  void count_edges(Vertex u, float sign);

  const Overlay& overlay_;
  const Adjacency& a_;
  const Adjacency& b_;
  Table table_;
  float base_odds_;
  std::vector<float> grade_odds_;
  std::vector<std::uint8_t> reversed_grades_;  ///< For each arc of B, the grade of its reverse.
  bool uniform_;                               ///< Every common edge has `base_odds_`.
  double mean_odds_ = 1;
  std::vector<bool> voters_;
  Adjacency scores_by_column_;
  Matching partners_;
  Matching holders_;
  std::vector<float> supports_;
  std::vector<float> votes_;
  std::vector<Vertex> voted_;
  std::size_t voted_count_ = 0;
  std::vector<Option> options_;
  std::vector<Vertex> weakened_;
  std::int64_t work_ = 0;
};

/// The share of the rows that beat their best swap by far more than a search could arrange. It is
/// the evidence that needs no model of the clusters: look-alikes are the row's own null.
double decisive_share(const Overlay& overlay, const Weighing& whole);

/// The median, over a few rows, of the nats by which a row beats its best swap.
double median_margin(const Overlay& overlay, const Weighing& whole);

}  // namespace corrmatch::judge
