// Dense products through BLAS. No function allocates, and `out` has its shape beforehand.
#pragma once

#include "numeric/matrix.hpp"

namespace corrmatch::numeric {

struct Product {
  float scale = 1;
  float keep = 0;
  bool transpose_left = false;
  bool transpose_right = false;
};

/// out = scale · left · right + keep · out.
void multiply(const Matrix& left, const Matrix& right, Matrix& out, Product how = {});

void transpose(const Matrix& in, Matrix& out);

}  // namespace corrmatch::numeric
