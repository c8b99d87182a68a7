// Sinkhorn scaling. A sweep reads the matrix once: each row is scaled and added to the column sums
// while it is in cache.
#include "numeric/sinkhorn.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/sinkhorn.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::numeric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Matrix::lanes>;
constexpr int width = hn::MaxLanes(Floats());

/// Keeps every product of an entry and its scalings clear of underflow.
constexpr float least_log_odds = -40;

/// kernel = exp(field + shift − the greatest of these).
void exponentiate(const float* field, const float* shift, float* kernel, int columns) {
  const Floats d;
  const auto lowest = hn::Set(d, std::numeric_limits<float>::lowest());
  const auto odds = [&](int j) HWY_ATTR {
    return hn::Add(hn::Load(d, field + j), hn::Load(d, shift + j));
  };
  auto top = lowest;
  int j = 0;
  for (; j + width <= columns; j += width) top = hn::Max(top, odds(j));
  if (j < columns) top = hn::Max(top, hn::IfThenElse(hn::FirstN(d, columns - j), odds(j), lowest));
  top = hn::MaxOfLanes(d, top);
  for (j = 0; j < columns; j += width) {
    const auto exponent = hn::Max(hn::Sub(odds(j), top), hn::Set(d, least_log_odds));
    hn::Store(hn::Exp(d, exponent), d, kernel + j);
  }
  std::fill(kernel + columns, kernel + j, 0.0F);
}

float row_scaling(const float* kernel, const float* scaling, std::ptrdiff_t stride) {
  const Floats d;
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::ptrdiff_t j = 0;
  for (; j + width + width <= stride; j += width + width) {
    even = hn::MulAdd(hn::Load(d, kernel + j), hn::Load(d, scaling + j), even);
    odd = hn::MulAdd(hn::Load(d, kernel + j + width), hn::Load(d, scaling + j + width), odd);
  }
  if (j < stride) even = hn::MulAdd(hn::Load(d, kernel + j), hn::Load(d, scaling + j), even);
  return 1 / hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
}

/// One pass over some rows. With a `field` it first makes the kernel. With `sums` it adds up the
/// scaled columns, and without them it scales the kernel into beliefs.
void sinkhorn_pass(const Matrix* field, const float* shift, Matrix& kernel, const float* scaling,
                   float* sums, int first, int last) {
  const Floats d;
  const int columns = kernel.columns();
  for (int i = first; i < last; ++i) {
    float* row = kernel.row(i);
    if (field != nullptr) exponentiate(field->row(i), shift, row, columns);
    const auto factor = hn::Set(d, row_scaling(row, scaling, kernel.stride()));
    if (sums != nullptr) {
      for (int j = 0; j < columns; j += width) {
        hn::Store(hn::MulAdd(factor, hn::Load(d, row + j), hn::Load(d, sums + j)), d, sums + j);
      }
    } else {
      for (int j = 0; j < columns; j += width) {
        const auto scaled = hn::Mul(hn::Load(d, row + j), hn::Load(d, scaling + j));
        hn::Store(hn::Mul(factor, scaled), d, row + j);
      }
    }
  }
}

}  // namespace corrmatch::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "numeric/threads.hpp"

namespace corrmatch::numeric {
HWY_EXPORT(sinkhorn_pass);

Sinkhorn::Sinkhorn(int rows, int columns, float lead)
    : lead_(lead),
      shift_(1, columns),
      drift_(1, columns),
      scaling_(1, columns),
      sums_(block_count(rows), columns) {}

void Sinkhorn::reset() {
  shift_.fill(0);
  drift_.fill(0);
}

void Sinkhorn::scale(const Matrix& field, Matrix& beliefs, int sweeps, float capacity) {
  constexpr float widest_scaling = 1e9F;  // With `least_log_odds`, no product leaves the floats.
  const bool spare_columns = field.columns() > field.rows();
  for (int j = 0; j < field.columns(); ++j) {
    drift_(0, j) *= lead_;
    if (spare_columns) drift_(0, j) = std::min(drift_(0, j), -shift_(0, j));
    shift_(0, j) += drift_(0, j);
  }
  scaling_.fill(1);
  for (int sweep = 0; sweep <= sweeps; ++sweep) {
    sums_.fill(0);
    in_blocks(field.rows(), [&](int first, int last, int block) {
      HWY_DYNAMIC_DISPATCH(sinkhorn_pass)
      (sweep == 0 ? &field : nullptr, shift_.row(0), beliefs, scaling_.row(0),
       sweep < sweeps ? sums_.row(block) : nullptr, first, last);
    });
    for (int j = 0; sweep < sweeps && j < field.columns(); ++j) {
      float sum = 0;
      for (int block = 0; block < sums_.rows(); ++block) sum += sums_(block, j);
      const float scaling =
          spare_columns ? std::min(capacity / sum, std::exp(-shift_(0, j))) : 1 / sum;
      scaling_(0, j) = std::clamp(scaling, 1 / widest_scaling, widest_scaling);
    }
  }
  for (int j = 0; j < field.columns(); ++j) {
    const float change = std::log(scaling_(0, j));
    shift_(0, j) += change;
    drift_(0, j) += change;
  }
}

}  // namespace corrmatch::numeric
#endif
