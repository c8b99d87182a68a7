// Plain matrix arithmetic to check tuned kernels against.
#pragma once

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "graph/random.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::test {

/// Runs `check` with the kernels of each instruction set that this processor has.
inline void on_every_target(const std::function<void()>& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

inline numeric::Matrix random_matrix(int rows, int columns, std::uint64_t seed) {
  Random random(seed, 1);
  numeric::Matrix matrix(rows, columns);
  for (int i = 0; i < rows; ++i) {
    std::generate_n(matrix.row(i), columns, [&] { return static_cast<float>(random.normal()); });
  }
  return matrix;
}

inline numeric::Matrix plain_product(const numeric::Matrix& left, const numeric::Matrix& right) {
  numeric::Matrix out(left.rows(), right.columns());
  for (int i = 0; i < left.rows(); ++i) {
    for (int k = 0; k < left.columns(); ++k) {
      for (int j = 0; j < right.columns(); ++j) out(i, j) += left(i, k) * right(k, j);
    }
  }
  return out;
}

inline float greatest_difference(const numeric::Matrix& x, const numeric::Matrix& y) {
  float greatest = 0;
  for (int i = 0; i < x.rows(); ++i) {
    for (int j = 0; j < x.columns(); ++j)
      greatest = std::max(greatest, std::abs(x(i, j) - y(i, j)));
  }
  return greatest;
}

}  // namespace corrmatch::test
