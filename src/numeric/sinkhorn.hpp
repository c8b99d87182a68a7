#pragma once

#include "numeric/matrix.hpp"

namespace corrmatch::numeric {

/// Turns a field of log odds into beliefs: exp(field), scaled so that each row sums to 1 and each
/// column to 1. With more columns than rows, a column sums to at most 1.
class Sinkhorn {
 public:
  /// `lead` suits a field that moves steadily: each call first repeats this share of the change
  /// that the last one made to the column scaling.
  Sinkhorn(int rows, int columns, float lead = 0);

  /// Starts from the column scaling that the last call reached, so a few sweeps are enough when
  /// the field changes slowly. `beliefs` may be `field`. It does not allocate.
  /// With spare columns, `capacity` may lower their bound, to no less than rows / columns.
  void scale(const Matrix& field, Matrix& beliefs, int sweeps, float capacity = 1);

  /// Forgets the column scaling. Call it at the start of each candidate.
  void reset();

 private:
  float lead_;
  Matrix shift_;    ///< The logarithm of the column scaling so far.
  Matrix drift_;    ///< Its change in the last call.
  Matrix scaling_;  ///< The column scaling of this call.
  Matrix sums_;     ///< Column sums, one row for each thread.
};

}  // namespace corrmatch::numeric
