// The log likelihood of a matching, in the form that swaps can price: the sum of the log odds
// ratios of its common edges, plus its prior.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "judge/evidence.hpp"
#include "refine/swaps.hpp"

namespace corrmatch::judge {

/// It has the members of `Objective`, for one term: the skeletons.
class Likelihood {
 public:
  /// Only rows with `least_common` common edges support their neighbours.
  Likelihood(const Overlay& overlay, const Weighing& whole, Vertex least_common = 0);

  /// At the overlay's matching, which is whole, with the seeds of `problem`. Both outlive them.
  refine::Swaps<Likelihood> swaps(const Problem& problem) const;
  /// The mean log odds ratio of a common edge.
  double mean_odds() const { return mean_odds_; }

  const std::array<Term, 1> terms;
  const Term& transposed(std::size_t /*term*/) const { return terms[0]; }
  bool votes(Vertex u) const { return voters_[u]; }
  float along(std::size_t /*term*/, std::size_t in_a, std::size_t in_b) const {
    return odds(in_a, in_b, overlay_.traits.b.grade(in_b));
  }
  auto from_a(std::size_t /*term*/, std::size_t in_a) const {
    return [this, in_a](std::size_t in_b) { return against(in_a, in_b); };
  }
  auto from_b(std::size_t /*term*/, std::size_t in_b) const {
    return [this, in_b](std::size_t in_a) { return against(in_a, in_b); };
  }

 private:
  /// A common edge always counts for something, however expected it is.
  static constexpr float least_odds = 0.2F;

  float against(std::size_t in_a, std::size_t in_b) const {
    return odds(in_a, in_b, reversed_grades_.empty() ? 0 : reversed_grades_[in_b]);
  }
  float odds(std::size_t in_a, std::size_t in_b, int grade_b) const {
    if (uniform_) return std::max(base_odds_, least_odds);
    const Traits& traits = overlay_.traits;
    const float grades = grade_odds_[traits.a.grade(in_a) * traits.grades + grade_b];
    return std::max(base_odds_ + grades - overlay_.expected(in_a, in_b), least_odds);
  }

  const Overlay& overlay_;
  float base_odds_;
  std::vector<float> grade_odds_;
  std::vector<std::uint8_t> reversed_grades_;  ///< For each arc of B, the grade of its reverse.
  bool uniform_;                               ///< Every common edge has `base_odds_`.
  std::vector<bool> voters_;
  std::vector<float> supports_;  ///< Of each row, from its edges.
  double mean_odds_ = 1;
};

/// The share of the rows that beat their best swap by far more than a search could arrange. It is
/// the evidence that needs no model of the clusters: look-alikes are the row's own null.
double decisive_share(const Overlay& overlay, const Weighing& whole);

}  // namespace corrmatch::judge
