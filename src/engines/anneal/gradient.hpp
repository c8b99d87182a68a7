// The gradient of the relaxed objective at a matrix of beliefs P. For each term it is
//     a P bᵀ − (convexity / 2) (a aᵀ P + P bᵀ b):
// ascent on the overlap when the convexity is 0, and descent on |aP − Pb|² when it is 1.
#pragma once

#include <vector>

#include "graph/problem.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::anneal {

class Gradient {
 public:
  /// Directed terms come in pairs, each the transpose of the other.
  Gradient(std::vector<Term> terms, bool directed);

  /// field += rate · gradient. It does not allocate.
  void add(const numeric::Matrix& beliefs, float convexity, float rate, numeric::Matrix& field);

 private:
  /// Some rows of a matrix, transposed, so that a product from the right is one from the left.
  struct Strips {
    numeric::Matrix in;
    numeric::Matrix out;
  };

  std::vector<Term> terms_;
  bool directed_;
  numeric::Matrix half_;        ///< The gradient before its last product with a.
  std::vector<Strips> strips_;  ///< For each thread.
};

}  // namespace corrmatch::anneal
