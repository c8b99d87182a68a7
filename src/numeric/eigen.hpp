// Eigen views of a Matrix, for set-up and small algebra. Inner loops use the run-time kernels.
#pragma once

#include <Eigen/Core>

#include "numeric/matrix.hpp"

namespace corrmatch::numeric {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowMajor, Eigen::Aligned16, Eigen::OuterStride<>> view(Matrix& m) {
  return {m.row(0), m.rows(), m.columns(), Eigen::OuterStride<>(m.stride())};
}

inline Eigen::Map<const RowMajor, Eigen::Aligned16, Eigen::OuterStride<>> view(const Matrix& m) {
  return {m.row(0), m.rows(), m.columns(), Eigen::OuterStride<>(m.stride())};
}

}  // namespace corrmatch::numeric
