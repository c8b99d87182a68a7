// The ten conditions of Definition 3.1, measured on the sets of a run.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "corrmatch/graph.hpp"
#include "engines/sets/round.hpp"

namespace corrmatch::sets {

/// Each condition says that some sets, or intersections, hold a predicted share of the vertices.
struct Condition {
  std::string_view numeral;
  std::string_view subject;
  std::int64_t cases = 0;  ///< 0 when the run has too few rounds, or the truth is needed.
  double predicted = 0;    ///< The mean share over the cases.
  double measured = 0;
  double delta = 0;  ///< The least Δ with which all cases would pass.
};

using Conditions = std::array<Condition, 10>;

/// `truth` holds true pairs, of all vertices or of some. It may be empty.
Conditions measure_conditions(std::span<const Round> rounds, std::span<const Pair> truth);

/// Δₜ of (3.1), for the last of these rounds.
double log10_delta(std::span<const Round> rounds, double n);

/// Entry (k, l) is the mean over the true pairs (u, v) of a(u, k) · b(v, l). For standardised sets,
/// that is P of (2.16).
Matrix products_under(std::span<const Pair> truth, const Matrix& a, const Matrix& b);

}  // namespace corrmatch::sets
