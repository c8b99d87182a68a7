#include "numeric/matrix.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "control/poll.hpp"

namespace corrmatch::numeric {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

/// An odd number of cache lines, so that the entries of a column fall into different cache sets.
std::ptrdiff_t padded(int columns) {
  return static_cast<std::ptrdiff_t>(round_up(columns, Matrix::lanes) | Matrix::lanes);
}

float* allocate(std::size_t count) {
  const std::size_t bytes = std::max<std::size_t>(count, 1) * sizeof(float);
  const std::size_t unit = bytes >= 2 * huge_page ? huge_page : cache_line;
  void* memory = std::aligned_alloc(unit, round_up(bytes, unit));
  if (memory == nullptr) throw std::bad_alloc();
  if (unit == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return static_cast<float*>(memory);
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
