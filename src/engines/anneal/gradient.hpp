// The gradient of the relaxed objective at a matrix of beliefs P. For a vertex u of A and y of B,
// U = aP says how surely y is the partner of a neighbour of u, and W = Pb how surely it is a
// neighbour of u's partner. The objective sums their agreement
//     (1 + ε) U W / (ε + (|U| + |W|) / 2) / 2
// over all such pairs and all terms. With a small softness ε this is a harmonic mean: it is
// concave, and weighs faint beliefs by their ratios. With a large one it is the product, which is
// the overlap and is greatest at matchings. At an unweighted matching, every ε gives the overlap.
#pragma once

#include <vector>

#include "model/objective.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::anneal {

/// Rows that are multiplied by b together: one band of the sparse product with AVX2.
inline constexpr int strip_rows = 64;

class Gradient {
 public:
  explicit Gradient(Objective objective);

  /// sum += gradient. It does not allocate.
  void add(const numeric::Matrix& beliefs, float softness, numeric::Matrix& sum);

 private:
  /// Some rows of a matrix, transposed, so that a product from the right is one from the left.
  struct Strips {
    numeric::Matrix in;
    numeric::Matrix out;
  };

  Objective objective_;
  numeric::Matrix half_;        ///< U, and then the derivative by U.
  std::vector<Strips> strips_;  ///< For each thread.
};

}  // namespace corrmatch::anneal
