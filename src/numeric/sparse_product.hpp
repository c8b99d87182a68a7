#pragma once

#include "corrmatch/graph.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::numeric {

/// out = scale · left · right + keep · out, for a sparse `left`. It does not allocate.
void multiply(const Adjacency& left, const Matrix& right, Matrix& out, float scale = 1,
              float keep = 0);

}  // namespace corrmatch::numeric
