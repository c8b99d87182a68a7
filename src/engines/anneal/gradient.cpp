// Products with b are made on transposed strips of rows, which stay in cache between them.
#include "engines/anneal/gradient.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/anneal/gradient.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::anneal::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// out = inᵀ, or out += inᵀ, for a block of `rows` by `columns` of `in`.
void transpose_block(const float* in, std::ptrdiff_t in_stride, int rows, int columns, float* out,
                     std::ptrdiff_t out_stride, bool add) {
  int tiled_rows = 0;
  int tiled_columns = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<float> d;
  const auto tile = [&](int i, int j) HWY_ATTR {
    const auto load = [&](int k) HWY_ATTR { return hn::Load(d, in + (i + k) * in_stride + j); };
    const auto store = [&](int k, auto values) HWY_ATTR {
      float* target = out + (j + k) * out_stride + i;
      hn::Store(add ? hn::Add(values, hn::Load(d, target)) : values, d, target);
    };
    const auto low_even = hn::InterleaveLower(d, load(0), load(2));
    const auto low_odd = hn::InterleaveLower(d, load(1), load(3));
    const auto high_even = hn::InterleaveUpper(d, load(0), load(2));
    const auto high_odd = hn::InterleaveUpper(d, load(1), load(3));
    store(0, hn::InterleaveLower(d, low_even, low_odd));
    store(1, hn::InterleaveUpper(d, low_even, low_odd));
    store(2, hn::InterleaveLower(d, high_even, high_odd));
    store(3, hn::InterleaveUpper(d, high_even, high_odd));
  };
  constexpr int line = 16;  // Floats in a cache line. Each one is read and written whole.
  tiled_rows = rows / 4 * 4;
  tiled_columns = columns / 4 * 4;
  for (int top = 0; top < tiled_rows; top += line) {
    for (int j = 0; j < tiled_columns; j += 4) {
      for (int i = top; i < std::min(top + line, tiled_rows); i += 4) tile(i, j);
    }
  }
#endif
  for (int i = 0; i < rows; ++i) {
    for (int j = i < tiled_rows ? tiled_columns : 0; j < columns; ++j) {
      float& target = out[j * out_stride + i];
      target = in[i * in_stride + j] + (add ? target : 0);
    }
  }
}

/// Replaces U and W by the derivatives of their agreement.
void differentiate(numeric::Matrix& left, numeric::Matrix& right, float softness) {
  const hn::CappedTag<float, numeric::Matrix::lanes> d;
  const auto soft = hn::Set(d, softness);
  const auto half = hn::Set(d, 0.5F);
  const auto scale = hn::Set(d, (softness + 1) / 2);
  for (int i = 0; i < left.rows(); ++i) {
    for (int j = 0; j < left.columns(); j += static_cast<int>(hn::Lanes(d))) {
      const auto u = hn::Load(d, left.row(i) + j);
      const auto w = hn::Load(d, right.row(i) + j);
      const auto with_u = hn::MulAdd(half, hn::Abs(u), soft);
      const auto with_w = hn::MulAdd(half, hn::Abs(w), soft);
      const auto with_both = hn::MulAdd(half, hn::Abs(w), with_u);
      const auto factor = hn::Div(scale, hn::Mul(with_both, with_both));
      hn::Store(hn::Mul(hn::Mul(w, with_w), factor), d, left.row(i) + j);
      hn::Store(hn::Mul(hn::Mul(u, with_u), factor), d, right.row(i) + j);
    }
  }
}

}  // namespace corrmatch::anneal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "numeric/sparse_product.hpp"
#include "numeric/threads.hpp"

namespace corrmatch::anneal {
HWY_EXPORT(transpose_block);
HWY_EXPORT(differentiate);

namespace {

using numeric::Matrix;

void read_strip(const Matrix& matrix, int first, int rows, Matrix& strip) {
  HWY_DYNAMIC_DISPATCH(transpose_block)
  (matrix.row(first), matrix.stride(), rows, matrix.columns(), strip.row(0), strip.stride(), false);
}

void write_strip(const Matrix& strip, int first, int rows, Matrix& matrix, bool add) {
  HWY_DYNAMIC_DISPATCH(transpose_block)
  (strip.row(0), strip.stride(), strip.rows(), rows, matrix.row(first), matrix.stride(), add);
}

}  // namespace

Gradient::Gradient(Objective objective)
    : objective_(std::move(objective)),
      half_(objective_.terms.front().a.size(), objective_.terms.front().b.size()),
      strips_(numeric::block_count(half_.rows()),
              {Matrix(half_.columns(), strip_rows), Matrix(half_.columns(), strip_rows)}) {}

void Gradient::add(const Matrix& beliefs, float softness, Matrix& sum) {
  for (std::size_t index = 0; index < objective_.terms.size(); ++index) {
    const Term& term = objective_.terms[index];
    const Term& transposed = objective_.transposed(index);
    numeric::multiply(transposed.a, beliefs, half_);
    numeric::in_blocks(beliefs.rows(), [&](int begin, int end, int block) {
      Strips& strips = strips_[block];
      // Strips begin at whole vectors, so each thread takes those that begin in its block.
      for (int first = (begin + strip_rows - 1) / strip_rows * strip_rows; first < end;
           first += strip_rows) {
        const int rows = std::min(strip_rows, beliefs.rows() - first);
        read_strip(beliefs, first, rows, strips.in);
        numeric::multiply(term.b, strips.in, strips.out);
        read_strip(half_, first, rows, strips.in);
        HWY_DYNAMIC_DISPATCH(differentiate)(strips.in, strips.out, softness);
        write_strip(strips.in, first, rows, half_, false);
        numeric::multiply(transposed.b, strips.out, strips.in);
        write_strip(strips.in, first, rows, sum, true);
      }
    });
    numeric::multiply(term.a, half_, sum, 1, 1);
  }
}

}  // namespace corrmatch::anneal
#endif
