#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace corrmatch::numeric {

/// A dense single-precision matrix by rows. Rows are aligned and padded to whole vectors of any
/// width, and the padding is zero, so kernels need no remainder loops. Kernels keep it zero.
class Matrix {
 public:
  static constexpr int lanes = 16;  ///< Floats in the widest vector.

  Matrix() = default;
  /// All zero.
  Matrix(int rows, int columns);
  Matrix(const Matrix& other);
  Matrix(Matrix&&) noexcept = default;
  /// Allocates only when the shapes differ.
  Matrix& operator=(const Matrix& other);
  Matrix& operator=(Matrix&&) noexcept = default;
  ~Matrix() = default;

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  /// Floats from one row to the next: a multiple of `lanes`.
  std::ptrdiff_t stride() const { return stride_; }

  float* row(int i) { return data_.get() + i * stride_; }
  const float* row(int i) const { return data_.get() + i * stride_; }
  /// A row without its padding.
  std::span<float> entries(int i) { return {row(i), static_cast<std::size_t>(columns_)}; }
  float& operator()(int i, int j) { return row(i)[j]; }
  float operator()(int i, int j) const { return row(i)[j]; }

  void fill(float value);

 private:
  struct Free {
    void operator()(float* data) const;
  };
  int rows_ = 0;
  int columns_ = 0;
  std::ptrdiff_t stride_ = 0;
  std::unique_ptr<float, Free> data_;
};

}  // namespace corrmatch::numeric
