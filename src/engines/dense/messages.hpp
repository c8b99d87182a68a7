// The entrywise parts of a step: from fixed point to log odds, and from beliefs back.
#pragma once

#include "numeric/fixed_point.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::dense {

/// field = prior + weight · votes.
void add_votes(const numeric::Matrix& prior, const numeric::FixedMatrix& votes, float weight,
               numeric::Matrix& field);

/// Replaces each entry x with x − curvature · x².
void bend(numeric::FixedMatrix& matrix, float curvature);

/// Turns beliefs into messages: P / (1 + P / cap), with the row and column means removed. The cap
/// keeps a few false pairs from confirming each other.
class Messenger {
 public:
  Messenger(int rows, int columns);

  struct Moments {
    double squares = 0;  ///< Σ P².
    double slopes = 0;   ///< Σ P / (1 + P / cap)²: how strongly the messages follow the field.
  };

  /// `messages` are in units of 1 / `scale`. It does not allocate.
  Moments send(const numeric::Matrix& beliefs, float cap, float scale,
               numeric::FixedMatrix& messages);

 private:
  numeric::Matrix row_sums_;     ///< Of the messages, the squares and the slopes.
  numeric::Matrix column_sums_;  ///< One row for each thread.
};

}  // namespace corrmatch::dense
