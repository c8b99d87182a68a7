// The iteration of `dense` without its matrices. A step makes the field a panel of rows at a time,
//
//     field = Σ_k weight_k · a_k b_kᵀ + A S B, centred, less each pair's echo,
//
// where a_k and b_k are the tree features, and S holds the messages of the last step's lists. It
// keeps only the pairs with the greatest likelihood ratios. Rows are independent, so a team shares
// them, and the result depends neither on the team nor on the threads.
#pragma once

#include "engines/features.hpp"
#include "engines/stream/lists.hpp"
#include "engines/stream/scan.hpp"
#include "model/problem.hpp"

namespace corrmatch::stream {

/// Near the least that it solves. A run works for any true ρ above the one that it assumes.
inline constexpr double assumed_rho = 0.66;

/// The mean length of a list.
std::int64_t list_length(const Problem& problem);

class Iteration {
 public:
  /// The problem outlives it. `seeds` is a partial matching.
  Iteration(const Problem& problem, FeaturePair features, double rho, Matching seeds);

  void step();

  const Lists& lists() const { return lists_; }

 private:
  /// What the lists say to their neighbouring pairs.
  struct Messages {
    ByLevel<std::uint8_t> sizes{};
    float unit = 0;                ///< In nats.
    std::vector<float> row_votes;  ///< The mean votes of each row's pairs, beyond its degree's.
  };

  double message(int level) const;
  void weigh_features(bool alone);
  std::size_t fine_count() const;
  void read_lists();
  void measure_echo();
  void fill(Vertex first, int rows, Panel& panel) const;
  void fill_lines(Vertex first, int rows, Panel& panel) const;
  void add_exceptions(Vertex u, int lane, std::vector<Exception>& exceptions) const;
  Lanes sweep(Panel& panel, Tally& tally) const;

  const Problem& problem_;
  FeaturePair features_;
  double rho_;
  Matching seeds_;
  std::vector<Adjacency> graphs_;  ///< B's side of each term.
  double degree_;                  ///< The mean in a term.

  std::vector<float> weights_;  ///< Of the features.
  std::vector<std::int16_t> column_features_;
  std::vector<std::int16_t> column_fine_;
  std::vector<Column> columns_;
  Messages messages_;
  Lists lists_;
  Lists earlier_;

  ByLevel<float> unechoed_{};  ///< The share of its votes that a pair of `earlier_` did not cause.
};

}  // namespace corrmatch::stream
