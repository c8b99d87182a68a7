// Products that return their result, and symmetric eigenproblems, through BLAS and LAPACK.
#pragma once

#include <vector>

#include "numeric/matrix.hpp"
#include "numeric/product.hpp"

namespace corrmatch::sets {

using numeric::Matrix;

Matrix product(const Matrix& left, const Matrix& right, numeric::Product how = {});

/// leftᵀ · right over the number of rows. For standardised sets, that is M or P of (2.16).
Matrix mean_products(const Matrix& left, const Matrix& right);

/// The mean of each column.
std::vector<float> column_means(const Matrix& matrix);

struct Spectrum {
  std::vector<float> values;  ///< Rising.
  Matrix vectors;             ///< One in each row.
};

/// (2.12).
Spectrum decompose(Matrix symmetric);
std::vector<float> eigenvalues(Matrix symmetric);

}  // namespace corrmatch::sets
