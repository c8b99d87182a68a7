#include "numeric/matrix.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "control/poll.hpp"
#include "numeric/huge_pages.hpp"

namespace corrmatch::numeric {
namespace {

constexpr std::size_t least_huge = std::size_t{4} << 20;

std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

/// An odd number of cache lines, so that the entries of a column fall into different cache sets.
std::ptrdiff_t padded(int columns) {
  return static_cast<std::ptrdiff_t>(round_up(columns, Matrix::lanes) | Matrix::lanes);
}

float* allocate(std::size_t count) {
  return static_cast<float*>(allocate_pages(count * sizeof(float), least_huge));
}

}  // namespace

void Matrix::Free::operator()(float* data) const { std::free(data); }

Matrix::Matrix(int rows, int columns)
    : rows_(rows), columns_(columns), stride_(padded(columns)), data_(allocate(rows * stride_)) {
  for (int i = 0; i < rows_; ++i) {
    poll_at(i + 1);
    std::fill(row(i), row(i + 1), 0.0F);
  }
}

Matrix::Matrix(const Matrix& other) { *this = other; }

Matrix& Matrix::operator=(const Matrix& other) {
  if (this == &other) return *this;
  if (!data_ || rows_ != other.rows_ || columns_ != other.columns_) {
    *this = Matrix(other.rows_, other.columns_);
  }
  std::copy(other.row(0), other.row(rows_), row(0));
  return *this;
}

void Matrix::fill(float value) {
  for (int i = 0; i < rows_; ++i) std::fill_n(row(i), columns_, value);
}

}  // namespace corrmatch::numeric
