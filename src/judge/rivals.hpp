// How a match compares with other matches of the same graphs.
//
// The evidence of a match assumes that edges are independent. Geometry, blocks and near symmetries
// break that, in ways that no one model covers. But each lets a different match do about as well.
#pragma once

#include <vector>

#include "judge/symmetry.hpp"

namespace corrmatch::judge {

/// Another whole matching, and how far it falls behind.
struct Contender {
  Matching matching;
  std::vector<bool> differs;  ///< For each row: its partner is none of the match's peers.
  double reach = 0;           ///< The share of the match's objective that those rows hold.
  /// What it loses of the objective, over what the match itself lacks of a perfect one, and over
  /// `reach`. It is 0 for an equally good match.
  double loss = 0;
  double deviations = 0;  ///< The same, over its standard deviation from row to row.
  double nats = 0;        ///< The evidence that it loses, for each row that differs.
};

class Comparison {
 public:
  /// The arguments outlive it.
  Comparison(const Overlay& overlay, const Weighing& whole, const Peers& peers);

  Contender with(Matching other) const;

  /// The best matching near the match that has none of its pairs, as far as swaps can find it.
  Matching nearby(std::uint64_t seed) const;

  /// The row whose partner would best tell the match from the rival.
  Vertex deciding_row(const Contender& rival) const;

 private:
  const Overlay& overlay_;
  const Weighing& whole_;
  const Peers& peers_;

  std::vector<double> supports_;  ///< What each row of the match holds of the objective.
  double objective_;
  double shortfall_;
};

/// Evidence against the pairs of `matching`, mild enough that a search keeps those which every good
/// match has, such as the cells on the midline of a mirror image.
std::vector<ScoredPair> discouraging(const Problem& problem, const Matching& matching);

/// How far neighbouring rows share their disagreements between the graphs, as a correlation. Noise
/// gives 0. Two different graphs of one shape disagree region by region, and give more.
double patchiness(const Problem& problem, const Matching& matching);

/// Whether that is more than noise gives.
bool is_patchy(const Problem& problem, const Matching& matching);

/// Whether the match is one of many that only fit the graphs' shapes to each other.
bool is_look_alike(const Contender& nearby, double patchiness);

/// Whether `other` is about as good as the match, and not merely as good as the `nearby` one.
bool is_rival(const Contender& other, const Contender& nearby);

/// Whether it is no rival by a wide margin.
bool is_far_behind(const Contender& other, const Contender& nearby);

}  // namespace corrmatch::judge
