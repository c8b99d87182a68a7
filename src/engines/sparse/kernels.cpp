// The sum over matchings is itself belief propagation, on the complete bipartite graph between the
// arcs x of u and the arcs y of v. With weights w, its messages are
//     μ(x, y) = 1 / (1 + Σ_{y' ≠ y} w ν),    ν(x, y) = 1 / (1 + Σ_{x' ≠ x} w μ),
// and the sum is Π_x (1 + Σ_y w ν) · Π_y (1 + Σ_x w μ) / Π_xy (1 + w μ ν). Reciprocals are the
// processor's approximations: their error is far below that of the Bethe approximation.
#include "engines/sparse/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/sparse/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <limits>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::sparse::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr std::ptrdiff_t width = hn::MaxLanes(Floats());

/// These two keep products of beliefs, cavities and messages clear of underflow.
constexpr float least_log_belief = -30;
constexpr float least_message = 1e-12F;

HWY_INLINE Vector load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Vector value, float* to) { hn::StoreU(value, Floats(), to); }
HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }

/// 1 / (sum − term), where the difference is at least 1 but for rounding.
HWY_INLINE Vector without(Vector sum, Vector term) {
  return hn::ApproximateReciprocal(hn::Max(all(1), hn::Sub(sum, term)));
}

/// Multiplies mantissa · 2^exponent by a positive factor, and keeps the mantissa in [1, 2).
HWY_INLINE void multiply(Vector factor, Vector& mantissa, Vector& exponent) {
  const hn::RebindToSigned<Floats> integers;
  const auto bits = hn::BitCast(integers, hn::Mul(mantissa, factor));
  const auto power = hn::Sub(hn::ShiftRight<23>(bits), hn::Set(integers, 127));
  mantissa = hn::BitCast(Floats(), hn::Sub(bits, hn::ShiftLeft<23>(power)));
  exponent = hn::Add(exponent, hn::ConvertTo(Floats(), power));
}

/// One group's sums. A `fixed` number of rows lets their totals stay in registers; 0 is any number.
template <int fixed>
HWY_INLINE Vector sum_group(std::span<float* const> rows, Group group,
                            float* HWY_RESTRICT scratch) {
  const int d = fixed > 0 ? fixed : static_cast<int>(rows.size());
  alignas(64) float local[std::size_t{2} * std::max(fixed, 1) * width];
  float* HWY_RESTRICT total = fixed > 0 ? local : scratch;  // 1 + Σ_y w ν
  float* HWY_RESTRICT next = total + d * width;
  float* HWY_RESTRICT terms = scratch + std::size_t{2} * d * width;  // w ν or w μ, by y and then x
  const auto weight = [&](int x, int y) HWY_ATTR { return rows[x] + group.offset + y * width; };

  for (int x = 0; x < d; ++x) store(all(1), next + x * width);
  for (int y = 0; y < group.degree; ++y) {
    for (int x = 0; x < d; ++x) {
      const Vector w = load(weight(x, y));
      store(w, terms + (y * d + x) * width);
      store(hn::Add(load(next + x * width), w), next + x * width);
    }
  }

  Vector mantissa = all(1);
  Vector exponent = all(0);
  const auto round = [&](auto last) HWY_ATTR {
    for (int x = 0; x < d; ++x) {
      store(load(next + x * width), total + x * width);
      store(all(1), next + x * width);
    }
    for (int y = 0; y < group.degree; ++y) {
      float* term = terms + y * width * d;
      Vector column = all(1);
      for (int x = 0; x < d; ++x) {
        const Vector mu = without(load(total + x * width), load(term + x * width));
        const Vector product = hn::Mul(load(weight(x, y)), mu);
        store(product, term + x * width);
        column = hn::Add(column, product);
      }
      Vector doubled = all(1);  // Π_x (1 + w μ ν)
      for (int x = 0; x < d; ++x) {
        const Vector nu = without(column, load(term + x * width));
        const Vector product = hn::Mul(load(weight(x, y)), nu);
        store(hn::Add(load(next + x * width), product), next + x * width);
        if constexpr (last) {
          doubled = hn::MulAdd(doubled, hn::Mul(nu, load(term + x * width)), doubled);
          store(nu, weight(x, y));
        } else {
          store(product, term + x * width);
        }
      }
      if constexpr (last) multiply(hn::Div(column, doubled), mantissa, exponent);
    }
  };
  // One round is exact on a star. Elsewhere it solves a quarter as many hard instances as two
  // rounds do, and three solve no more.
  if (d > 1 && group.degree > 1) round(std::false_type());
  round(std::true_type());

  for (int x = 0; x < d; ++x) {
    multiply(load(next + x * width), mantissa, exponent);
    const Vector share = hn::ApproximateReciprocal(load(next + x * width));
    for (int y = 0; y < group.degree; ++y) store(hn::Mul(load(weight(x, y)), share), weight(x, y));
  }
  return hn::MulAdd(exponent, all(std::numbers::ln2_v<float>), hn::Log(Floats(), mantissa));
}

template <int fixed>
HWY_NOINLINE void sum_groups(std::span<float* const> rows, std::span<const Group> groups,
                             float* scratch, float* log_sums) {
  for (const Group group : groups) {
    store(sum_group<fixed>(rows, group, scratch), log_sums);
    log_sums += width;
  }
}

void sum_matchings_kernel(std::span<float* const> rows, std::span<const Group> groups,
                          float* scratch, float* log_sums) {
  constexpr decltype(&sum_groups<0>) kernels[] = {sum_groups<0>, sum_groups<1>, sum_groups<2>,
                                                  sum_groups<3>, sum_groups<4>, sum_groups<5>,
                                                  sum_groups<6>};
  kernels[rows.size() < std::size(kernels) ? rows.size() : 0](rows, groups, scratch, log_sums);
}

float greatest_kernel(std::span<const float> values) {
  Vector top = all(std::numeric_limits<float>::lowest());
  for (std::size_t i = 0; i < values.size(); i += width) top = hn::Max(top, load(&values[i]));
  return hn::GetLane(hn::MaxOfLanes(Floats(), top));
}

float exponentiate_kernel(std::span<float> field) {
  const float top = greatest_kernel(field);
  for (std::size_t i = 0; i < field.size(); i += width) {
    const Vector shifted = hn::Sub(load(&field[i]), all(top));
    store(hn::Exp(Floats(), hn::Max(shifted, all(least_log_belief))), &field[i]);
  }
  return top;
}

void to_messages_kernel(const float* cavities, std::span<const Group> groups, const float* beliefs,
                        float least_doubt, float gain, float* messages) {
  for (const Group group : groups) {
    const Vector support = hn::MulAdd(load(beliefs), all(gain), all(least_message));
    const Vector doubt = hn::Max(hn::Sub(all(1), load(beliefs)), all(least_doubt));
    beliefs += width;
    for (auto i = group.offset; i < group.offset + group.degree * width; i += width) {
      const Vector weight = hn::Mul(support, load(cavities + i));
      store(
          hn::MulAdd(weight, hn::ApproximateReciprocal(hn::Add(doubt, weight)), all(least_message)),
          messages + i);
    }
  }
}

void gather_kernel(const float* source, std::span<const std::int32_t> index, float scale,
                   const float* factors, float* out) {
  const hn::RebindToSigned<Floats> integers;
  for (std::size_t i = 0; i < index.size(); i += width) {
    const Vector value = hn::GatherIndex(Floats(), source, hn::LoadU(integers, &index[i]));
    store(hn::Mul(value, hn::Mul(all(scale), load(factors + i))), out + i);
  }
}

int lanes_kernel() { return width; }

}  // namespace corrmatch::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch::sparse {
HWY_EXPORT(lanes_kernel);
HWY_EXPORT(sum_matchings_kernel);
HWY_EXPORT(greatest_kernel);
HWY_EXPORT(exponentiate_kernel);
HWY_EXPORT(to_messages_kernel);
HWY_EXPORT(gather_kernel);

int lanes() { return HWY_DYNAMIC_DISPATCH(lanes_kernel)(); }

std::size_t scratch_size(std::size_t rows, std::size_t greatest_degree) {
  return rows * (greatest_degree + 2) * lanes();
}

void sum_matchings(std::span<float* const> rows, std::span<const Group> groups, float* scratch,
                   float* log_sums) {
  HWY_DYNAMIC_DISPATCH(sum_matchings_kernel)(rows, groups, scratch, log_sums);
}

float greatest(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(greatest_kernel)(values);
}

float exponentiate(std::span<float> field) {
  return HWY_DYNAMIC_DISPATCH(exponentiate_kernel)(field);
}

void to_messages(const float* cavities, std::span<const Group> groups, const float* beliefs,
                 float least_doubt, float gain, float* messages) {
  HWY_DYNAMIC_DISPATCH(to_messages_kernel)(cavities, groups, beliefs, least_doubt, gain, messages);
}

void gather(const float* source, std::span<const std::int32_t> index, float scale,
            const float* factors, float* out) {
  HWY_DYNAMIC_DISPATCH(gather_kernel)(source, index, scale, factors, out);
}

}  // namespace corrmatch::sparse
#endif
