// Sparse times dense, in bands of columns: a band of the result's row stays in registers, and the
// same band of `right` stays in cache.
#include "numeric/sparse_product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/sparse_product.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::numeric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Matrix::lanes>;
constexpr int width = hn::MaxLanes(Floats());

template <int vectors>
void sparse_band(const Adjacency& left, const Matrix& right, Matrix& out, float scale, float keep,
                 int first_row, int last_row, int column) {
  const Floats d;
  for (int u = first_row; u < last_row; ++u) {
    hn::Vec<Floats> sums[vectors];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (auto arc = left.offsets[u]; arc < left.offsets[u + 1]; ++arc) {
      const float* source = right.row(left.targets[arc]) + column;
      const auto weight = hn::Set(d, left.weight(arc));
      for (int k = 0; k < vectors; ++k) {
        sums[k] = hn::MulAdd(weight, hn::Load(d, source + std::ptrdiff_t{k} * width), sums[k]);
      }
    }
    for (int k = 0; k < vectors; ++k) {
      float* target = out.row(u) + column + std::ptrdiff_t{k} * width;
      const auto old = keep == 0 ? hn::Zero(d) : hn::Mul(hn::Set(d, keep), hn::Load(d, target));
      hn::Store(hn::MulAdd(hn::Set(d, scale), sums[k], old), d, target);
    }
  }
}

void sparse_rows(const Adjacency& left, const Matrix& right, Matrix& out, float scale, float keep,
                 int first_row, int last_row) {
  constexpr int vectors = 8;  // Enough sums to hide the latency of an addition.
  int column = 0;
  for (; column + vectors * width <= out.stride(); column += vectors * width) {
    sparse_band<vectors>(left, right, out, scale, keep, first_row, last_row, column);
  }
  if (column + vectors / 2 * width <= out.stride() && column + width < out.columns()) {
    sparse_band<vectors / 2>(left, right, out, scale, keep, first_row, last_row, column);
    column += vectors / 2 * width;
  }
  for (; column < out.columns(); column += width) {
    sparse_band<1>(left, right, out, scale, keep, first_row, last_row, column);
  }
}

}  // namespace corrmatch::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "numeric/threads.hpp"

namespace corrmatch::numeric {
HWY_EXPORT(sparse_rows);

void multiply(const Adjacency& left, const Matrix& right, Matrix& out, float scale, float keep) {
  in_blocks(left.size(), [&](int first, int last, int) {
    HWY_DYNAMIC_DISPATCH(sparse_rows)(left, right, out, scale, keep, first, last);
  });
}

}  // namespace corrmatch::numeric
#endif
