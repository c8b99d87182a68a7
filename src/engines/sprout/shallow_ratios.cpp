// The numbers of children are compared exactly, and the children's degrees through moments. The
// sums of order k are nearly normal, and those of a true pair have the correlation rho^(k + 1).
// This holds nearly all the evidence of a sum over the matchings of the children, at any degree,
// and costs one exponential.
#include "engines/sprout/shallow_ratios.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/sprout/shallow_ratios.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// Must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::sprout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Multiplies `row` by exp(offset + the last row of `others` + moments · its other rows).
void weigh_by_moments(const Moments& moments, float offset, const Block& others, float limit,
                      float* row) {
  const hn::CappedTag<float, Block::lanes> d;
  const std::size_t stride = others.stride();
  for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
    auto sum = hn::Add(hn::Set(d, offset), hn::LoadU(d, others.data + moment_count * stride + j));
    for (int k = 0; k < moment_count; ++k) {
      sum = hn::MulAdd(hn::Set(d, moments[k]), hn::LoadU(d, others.data + k * stride + j), sum);
    }
    // Subnormal numbers would slow every later sweep.
    const auto factor = hn::Exp(d, hn::Max(sum, hn::Set(d, -15)));
    hn::StoreU(hn::Min(hn::Mul(hn::LoadU(d, row + j), factor), hn::Set(d, limit)), d, row + j);
  }
}

}  // namespace corrmatch::sprout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch::sprout {
HWY_EXPORT(weigh_by_moments);

namespace {

/// Sums over a few children are far from normal, and their tails would win every comparison. So the
/// second sum loses the part that the first explains, and its skew (Wilson and Hilferty's cube
/// root).
Moments normalised(Moments sums, int children) {
  constexpr float skew = 2.4F;  // Of the second polynomial, where most of its values lie.
  constexpr float max_deviation = 4;
  const float scale = 1 / std::sqrt(static_cast<float>(std::max(children, 1)));
  const float first = sums[0] * scale;
  const float explained = scale * (first * first - 1) / std::numbers::sqrt2_v<float>;
  const float second =
      (sums[1] * scale - explained) / std::sqrt(std::max(0.25F, 1 - scale * scale));
  const float bend = skew * scale / 6;
  const float straight = (std::cbrt(std::max(0.02F, 1 + 3 * bend * second)) - 1) / bend + bend;
  return {std::clamp(first, -max_deviation, max_deviation),
          std::clamp(straight, -max_deviation, max_deviation)};
}

}  // namespace

Summary summarise(const TreeModel::Side& side, Vertex vertex, Vertex parent) {
  Moments sums{};
  int children = 0;
  for (const Vertex child : side.graph.neighbours(vertex)) {
    if (child == parent) continue;
    const Moments& moments = side.moments[side.graph.degree(child) - 1];
    for (int k = 0; k < moment_count; ++k) sums[k] += moments[k];
    ++children;
  }
  return {vertex, children, normalised(sums, children)};
}

ShallowRatios::ShallowRatios(const TreeModel& model) : model_(&model) {
  for (int k = 0; k < moment_count; ++k) {
    const double correlation = std::pow(model.rho(), k + 2);
    const double rest = 1 - correlation * correlation;
    cross_[k] = static_cast<float>(correlation / rest);
    square_[k] = static_cast<float>(correlation * correlation / rest / 2);
    constant_ -= static_cast<float>(std::log(rest) / 2);
  }
}

float ShallowRatios::own_term(const Moments& moments) const {
  float term = 0;
  for (int k = 0; k < moment_count; ++k) term -= square_[k] * moments[k] * moments[k];
  return term;
}

void ShallowRatios::fill(std::span<const Summary> in_a, std::span<const Summary> in_b, float scale,
                         float limit, const Block& out) {
  const Block others = block_in(memory_, moment_count + 1, out.columns);
  std::fill_n(others.data, others.size(), 0.0F);
  for (int j = 0; j < out.columns; ++j) {
    for (int k = 0; k < moment_count; ++k) others.row(k)[j] = cross_[k] * in_b[j].moments[k];
    others.row(moment_count)[j] = own_term(in_b[j].moments);
  }
  for (int i = 0; i < out.rows; ++i) {
    const float* by_counts = model_->count_ratios(in_a[i].children);
    float* row = out.row(i);
    for (int j = 0; j < out.columns; ++j) row[j] = scale * by_counts[in_b[j].children];
    std::fill(row + out.columns, row + out.stride(), 0.0F);
  }
  for (int i = 0; i < out.rows; ++i) {
    const Moments& moments = in_a[i].moments;
    HWY_DYNAMIC_DISPATCH(weigh_by_moments)
    (moments, constant_ + own_term(moments), others, limit, out.row(i));
  }
}

}  // namespace corrmatch::sprout
#endif
