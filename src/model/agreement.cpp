#include "model/agreement.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/agreement.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Columns::lanes>;
constexpr std::size_t width = hn::MaxLanes(Floats());

/// 2^x within 0.4%, for moderate x. A ratio needs no more, and this is most of its cost.
HWY_INLINE hn::Vec<Floats> rough_power_of_two(hn::Vec<Floats> x) {
  const Floats d;
  const hn::RebindToSigned<Floats> integers;
  const auto whole = hn::Floor(x);
  const auto part = hn::Sub(x, whole);
  const auto near_one =
      hn::MulAdd(hn::MulAdd(hn::Set(d, 0.34F), part, hn::Set(d, 0.66F)), part, hn::Set(d, 1));
  constexpr int mantissa_bits = 23;
  const auto exponent = hn::ShiftLeft<mantissa_bits>(hn::ConvertTo(integers, whole));
  return hn::BitCast(d, hn::Add(hn::BitCast(integers, near_one), exponent));
}

/// `table` has six rows of `stride` numbers. Its copula is in bits.
double scalar_ratio(const float* first, const float* rarities, const float* second,
                    const float* table, std::size_t stride, bool any_near) {
  const Floats d;
  // No lane exceeds 10⁸, so four of them fit in single precision.
  constexpr float most_bits = 60;
  constexpr std::size_t stretch = 4 * width;
  double product = 1;
  for (std::size_t from = 0; from < stride; from += stretch) {
    auto ratios = hn::Set(d, 1);
    for (std::size_t k = from; k < std::min(from + stretch, stride); k += width) {
      const auto row = [&](std::size_t number)
                           HWY_ATTR { return hn::LoadU(d, table + number * stride + k); };
      const auto x = hn::LoadU(d, first + k);
      const auto y = hn::LoadU(d, second + k);
      const auto rarity = hn::LoadU(d, rarities + k);
      auto ratio = hn::MulAdd(row(1), hn::IfThenElseZero(hn::Eq(x, y), rarity), row(0));
      const auto known = hn::And(hn::Eq(x, x), hn::Eq(y, y));
      if (any_near) {
        const auto apart = hn::Sub(x, y);
        auto bits = hn::NegMulAdd(row(4), hn::Mul(apart, apart), row(3));
        bits = hn::MulAdd(row(5), hn::MulAdd(x, x, hn::Mul(y, y)), bits);
        bits = hn::Clamp(hn::IfThenElseZero(known, bits), hn::Set(d, -most_bits),
                         hn::Set(d, most_bits));
        ratio = hn::MulAdd(row(2), hn::Min(rough_power_of_two(bits), rarity), ratio);
      }
      ratios = hn::Mul(ratios, hn::IfThenElse(known, ratio, hn::Set(d, 1)));
    }
    std::array<float, width> lanes;  // NOLINT(*-member-init): the store fills it.
    hn::StoreU(ratios, d, lanes.data());
    std::array<double, 4> parts{1, 1, 1, 1};
    for (std::size_t k = 0; k < width; ++k) parts[k % 4] *= lanes[k];
    product = std::clamp(product * (parts[0] * parts[1] * (parts[2] * parts[3])), 1e-100, 1e100);
  }
  return product;
}

float dot_product(const float* first, const float* second, std::size_t length) {
  const Floats d;
  const auto add = [&](std::size_t k, auto sum) HWY_ATTR {
    return hn::MulAdd(hn::LoadU(d, first + k), hn::LoadU(d, second + k), sum);
  };
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t k = 0;
  for (; k + 2 * width <= length; k += 2 * width) {
    even = add(k, even);
    odd = add(k + width, odd);
  }
  if (k < length) even = add(k, even);
  return hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
}

}  // namespace corrmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch {
HWY_EXPORT(scalar_ratio);
HWY_EXPORT(dot_product);

float dot(const float* first, const float* second, std::size_t length) {
  return HWY_DYNAMIC_DISPATCH(dot_product)(first, second, length);
}

Comparer::Comparer(const Columns& columns, const Agreements& agreements)
    : columns_(columns),
      of_vectors_(agreements.columns.begin() + static_cast<std::ptrdiff_t>(columns.scalars),
                  agreements.columns.end()) {
  constexpr std::size_t rows = 6;
  constexpr float bits = std::numbers::log2e_v<float>;
  table_.resize(rows * columns.stride);
  for (std::size_t k = 0; k < columns.scalars; ++k) {
    const auto [equal, near, closeness, offset] = agreements.columns[k];
    const Copula copula(closeness);
    const std::array<float, rows> entries{
        1 - equal - near,     equal, near, bits * (copula.constant + offset), bits * copula.apart,
        bits * copula.outward};
    for (std::size_t row = 0; row < rows; ++row) table_[row * columns.stride + k] = entries.at(row);
    any_scalar_ = any_scalar_ || equal + near > 0;
    any_near_ = any_near_ || near > 0;
  }
}

double Comparer::operator()(Vertex first, Vertex second) const {
  const std::size_t stride = columns_.stride;
  double ratio = 1;
  if (any_scalar_) {
    ratio = HWY_DYNAMIC_DISPATCH(scalar_ratio)(
        &columns_.values[first * stride], &columns_.rarities[first * stride],
        &columns_.values[second * stride], table_.data(), stride, any_near_);
  }
  for (std::size_t k = 0; k < of_vectors_.size(); ++k) {
    const auto [equal, near, slope, offset] = of_vectors_[k];
    if (near == 0) continue;
    const Vectors& vectors = columns_.vectors[k];
    const float cosine = dot(vectors.of(first), vectors.of(second), vectors.width);
    if (std::isnan(cosine)) continue;
    ratio *= 1 - near + near * std::exp(std::min(slope * cosine + offset, most_nats));
  }
  return std::min(ratio, 1e100);
}

}  // namespace corrmatch
#endif
