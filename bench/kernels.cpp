// The speed of the dense kernels on one core, beside that core's limits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <fmt/core.h>
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <functional>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Independent multiply-adds in registers. Returns the number of operations.
double multiply_adds(float factor, float& sink) {
  constexpr int rounds = 10'000'000;
  constexpr int chains = 12;
  const hn::ScalableTag<float> d;
  hn::Vec<decltype(d)> sums[chains];
  for (int k = 0; k < chains; ++k) sums[k] = hn::Set(d, sink + static_cast<float>(k));
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums) sum = hn::MulAdd(sum, hn::Set(d, factor), hn::Set(d, factor));
  }
  for (const auto& sum : sums) sink += hn::GetLane(sum);
  return 2.0 * rounds * chains * static_cast<double>(hn::Lanes(d));
}

}  // namespace corrmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "control/stopwatch.hpp"
#include "graph/models.hpp"
#include "numeric/fixed_point.hpp"
#include "numeric/product.hpp"
#include "numeric/sinkhorn.hpp"

namespace corrmatch {
HWY_EXPORT(multiply_adds);

namespace {

double best_seconds(const std::function<void()>& work) {
  double best = 1e9;
  for (int run = 0; run < 5; ++run) {
    const Stopwatch clock;
    work();
    best = std::min(best, clock.seconds());
  }
  return best;
}

void measure_kernels(int n, double degree, double peak) {
  const auto report = [&](const char* name, double seconds, double operations) {
    fmt::print("| n = {}, {} | {:.3g} ms | {:.0f} Gop/s | {:.0f}% of the peak |\n", n, name,
               1e3 * seconds, operations / seconds / 1e9, 100 * operations / seconds / peak);
  };
  const numeric::Matrix in(n, n);
  numeric::Matrix out(n, n);
  report("BLAS product", best_seconds([&] { multiply(in, in, out); }), 2.0 * n * n * n);

  const numeric::CentredGraph graph(correlated_pair(n, degree, 1, 1).a.skeleton);
  const numeric::FixedMatrix fixed_in(n, n);
  numeric::FixedMatrix fixed_out(n, n);
  const double seconds =
      best_seconds([&] { fixed_out = graph.times(fixed_in, 0.5F, std::move(fixed_out)); });
  report("fixed-point product, additions made", seconds, degree * n * n);
  report("fixed-point product, as a dense one", seconds, 2.0 * n * n * n);

  numeric::Sinkhorn sinkhorn(n, n);
  fmt::print("| n = {}, exp and two sweeps | {:.3g} ms |\n", n,
             1e3 * best_seconds([&] { sinkhorn.scale(in, out, 2); }));
}

void measure() {
  float sink = 0;
  double operations = 0;
  const double seconds =
      best_seconds([&] { operations = HWY_DYNAMIC_DISPATCH(multiply_adds)(0.5F, sink); });
  fmt::print("| peak of multiply-adds | {:.0f} Gop/s |\n", operations / seconds / 1e9);

  const numeric::Matrix from(8192, 8192);
  numeric::Matrix to(8192, 8192);
  fmt::print("| copying, read and written | {:.0f} GB/s |\n",
             8.0 * 8192 * 8192 / best_seconds([&] { to = from; }) / 1e9);
  measure_kernels(500, 80, operations / seconds);
  measure_kernels(2000, 200, operations / seconds);
}

}  // namespace
}  // namespace corrmatch

int main() { corrmatch::measure(); }
#endif
