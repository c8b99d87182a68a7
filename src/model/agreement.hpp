// How far partners agree on each column, and the likelihood ratio that follows for a pair.
//
// A partner's value is a copy, or near by a Gaussian copula, or drawn afresh, in shares that each
// column has for itself. So a column on which partners do not agree has a ratio of 1.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "model/columns.hpp"

namespace corrmatch {

struct Agreement {
  float equal = 0;  ///< The share of the partners whose value is a copy.
  float near = 0;   ///< And of those whose value is near.
  /// Of a number: the correlation of near values. Of a vector: nats for each unit of cosine.
  float closeness = 0;
  float offset = 0;  ///< In nats. It makes the ratio of near values 1 for random pairs on average.

  bool is_used() const { return equal + near > 0; }
};

/// All that is learned.
struct Agreements {
  std::vector<Agreement> columns;
  float stray = 0.05F;  ///< The share of the partners whose whole records are unrelated.
  /// The attributes lead to the match so surely that slow engines would add nothing.
  bool leading = false;

  bool any_used() const { return std::ranges::any_of(columns, &Agreement::is_used); }
};

/// The logarithm of the Gaussian copula's density at the normal scores x and y is
/// constant − apart · (x − y)² + outward · (x² + y²).
struct Copula {
  explicit Copula(float r)
      : constant(-std::log1p(-r * r) / 2),
        apart(r / (2 * (1 - r * r))),
        outward(r / (2 * (1 + r))) {}
  float operator()(float x, float y) const {
    return constant - apart * (x - y) * (x - y) + outward * (x * x + y * y);
  }
  float constant;
  float apart;
  float outward;
};

/// In nats. No one column says more, which keeps products finite.
inline constexpr float most_nats = 40;

/// The likelihood ratio of two places' values, if the columns' errors are independent.
class Comparer {
 public:
  /// The columns outlive it.
  Comparer(const Columns& columns, const Agreements& agreements);
  double operator()(Vertex first, Vertex second) const;

 private:
  const Columns& columns_;
  /// For each group of lanes: the shares of fresh, equal and near values, and the copula.
  std::vector<float> table_;
  std::vector<Agreement> of_vectors_;
  bool any_scalar_ = false;
  bool any_near_ = false;
};

/// The length is a multiple of `Columns::lanes`.
float dot(const float* first, const float* second, std::size_t length);

}  // namespace corrmatch
