// The model of two correlated random trees. A matched pair has Poisson numbers of common children,
// of children in A alone and of children in B alone. Its likelihood ratio against two independent
// trees, with d and e children, is
//     exp(log_base(d, e)) · Σ_partial matchings Π_pairs pair_weight · ratio(pair).
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "corrmatch/graph.hpp"
#include "engines/features.hpp"

namespace corrmatch::sprout {

/// The orthonormal polynomials of a number of children, of orders 1 and 2. Sums of higher ones are
/// too far from normal to help.
inline constexpr int moment_count = 2;
using Moments = std::array<float, moment_count>;

class TreeModel {
 public:
  /// One graph's part.
  struct Side {
    Adjacency graph;
    double mean = 0;               ///< Of the number of children.
    double kept = 0;               ///< The chance that a child is common.
    std::vector<double> shares;    ///< Of each number of children, at the end of a random arc.
    std::vector<Moments> moments;  ///< For each number of children.
    std::shared_ptr<const TreeFeatures> features{};  ///< Only in a deep model.
  };

  /// Neither graph has hubs. With their features it is a deep model, which sees far more of a pair.
  TreeModel(const Adjacency& a, const Adjacency& b, double rho, const FeaturePair& features = {});

  const Side& a() const { return a_; }
  const Side& b() const { return b_; }
  double rho() const { return rho_; }
  double common_children() const { return common_; }
  float pair_weight() const { return pair_weight_; }
  float lone_share() const { return static_cast<float>(1 - b_.kept); }
  double log_base(int children_a, int children_b) const {
    return common_ + children_a * log_lost_a_ + children_b * log_lost_b_;
  }

  /// The ratios from the numbers of children alone, for each number in B.
  const float* count_ratios(int children_a) const {
    return &count_ratios_[children_a * b_.shares.size()];
  }

 private:
  void tabulate_count_ratios();

  Side a_;
  Side b_;
  double rho_;
  double common_;
  double log_lost_a_;
  double log_lost_b_;
  float pair_weight_;
  std::vector<float> count_ratios_;
};

}  // namespace corrmatch::sprout
