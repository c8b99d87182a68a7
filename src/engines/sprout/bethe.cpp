// Belief propagation for partial matchings. With weights w, the messages are
//     mu(i, j) = 1 / (1 + Σ_{k≠j} w(i, k) nu(i, k)),   nu(i, j) = 1 / (1 + Σ_{k≠i} w(k, j) mu(k,
//     j)),
// and only w · mu and its column sums are stored.
#include "engines/sprout/bethe.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/sprout/bethe.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::sprout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Block::lanes>;
constexpr std::size_t width = hn::MaxLanes(Floats());

/// The logarithm of a long product, with few calls of `log`.
class LogProduct {
 public:
  void times(double factor) {
    product_ *= factor;
    if (product_ > 1e200 || product_ < 1e-200) logarithm_ += std::log(std::exchange(product_, 1));
  }
  double value() const { return logarithm_ + std::log(product_); }

 private:
  double product_ = 1;
  double logarithm_ = 0;
};

/// 1 / (total − own): the message that leaves out one term of a total that is at least 1.
HWY_INLINE hn::Vec<Floats> cavity(hn::Vec<Floats> weight, hn::Vec<Floats> total,
                                  hn::Vec<Floats> own) {
  return hn::Div(weight, hn::Max(hn::Set(Floats(), 1), hn::Sub(total, own)));
}

/// Updates `sent` = w · mu, and writes its column sums, plus 1, to `next`.
HWY_INLINE void sweep(const Block& weights, float* HWY_RESTRICT sent, const float* columns,
                      float* next) {
  const Floats d;
  const std::size_t stride = weights.stride();
  const float* w = weights.data;
  for (std::size_t j = 0; j < stride; j += width) hn::StoreU(hn::Set(d, 1), d, next + j);
  for (int i = 0; i < weights.rows; ++i, w += stride, sent += stride) {
    auto row = hn::Zero(d);
    for (std::size_t j = 0; j < stride; j += width) {
      const auto received =
          cavity(hn::LoadU(d, w + j), hn::LoadU(d, columns + j), hn::LoadU(d, sent + j));
      hn::StoreU(received, d, sent + j);
      row = hn::Add(row, received);
    }
    row = hn::Add(hn::SumOfLanes(d, row), hn::Set(d, 1));
    for (std::size_t j = 0; j < stride; j += width) {
      const auto message = cavity(hn::LoadU(d, w + j), row, hn::LoadU(d, sent + j));
      hn::StoreU(message, d, sent + j);
      hn::StoreU(hn::Add(hn::LoadU(d, next + j), message), d, next + j);
    }
  }
}

/// Turns `sent` into odds, and returns Σ log(row) + Σ log(column) − Σ log(1 + odds).
HWY_INLINE double free_energy(const Block& weights, float* HWY_RESTRICT sent, const float* columns,
                              float* doubled) {
  const Floats d;
  const auto one = hn::Set(d, 1);
  const std::size_t stride = weights.stride();
  const float* w = weights.data;
  LogProduct total;
  for (std::size_t j = 0; j < stride; j += width) hn::StoreU(one, d, doubled + j);
  for (int i = 0; i < weights.rows; ++i, w += stride, sent += stride) {
    auto row = hn::Zero(d);
    for (std::size_t j = 0; j < stride; j += width) {
      const auto message = hn::LoadU(d, sent + j);
      const auto nu = cavity(one, hn::LoadU(d, columns + j), message);
      const auto odds = hn::Mul(message, nu);
      const auto so_far = hn::LoadU(d, doubled + j);
      row = hn::MulAdd(hn::LoadU(d, w + j), nu, row);
      hn::StoreU(odds, d, sent + j);
      hn::StoreU(hn::MulAdd(so_far, odds, so_far), d, doubled + j);
    }
    total.times(1 + hn::GetLane(hn::SumOfLanes(d, row)));
  }
  for (int j = 0; j < weights.columns; ++j) total.times(columns[j] / doubled[j]);
  return total.value();
}

double bethe_log_sum(const Block& weights, float* odds, float* columns, float lone, int sweeps) {
  float* next = columns + weights.stride();
  std::fill_n(odds, weights.size(), 0.0F);
  std::fill_n(columns, weights.stride(), 1 / lone);
  for (int done = 0; done < sweeps; ++done) {
    sweep(weights, odds, columns, next);
    std::swap(columns, next);
  }
  return free_energy(weights, odds, columns, next);
}

}  // namespace corrmatch::sprout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrmatch::sprout {
HWY_EXPORT(bethe_log_sum);

double Bethe::log_sum(const Block& weights, float lone, int sweeps) {
  odds_ = block_in(odds_memory_, weights.rows, weights.columns);
  if (weights.size() == 0) return 0;
  const Block columns = block_in(column_memory_, 2, weights.columns);
  return HWY_DYNAMIC_DISPATCH(bethe_log_sum)(weights, odds_.data, columns.data, lone, sweeps);
}

}  // namespace corrmatch::sprout
#endif
