#include "numeric/fixed_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/fixed_point.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::numeric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Line = FixedMatrix::Line;
constexpr int line_width = FixedMatrix::width;

/// Σ_j shares[j] · in[j]: the mean of each column of the product, before it is made.
Line product_means(const std::vector<float>& shares, const Line* in) {
  const hn::CappedTag<float, line_width> d;
  const hn::Rebind<std::int32_t, decltype(d)> wide;
  const hn::Rebind<std::int16_t, decltype(d)> narrow;
  constexpr std::ptrdiff_t lanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> sums[line_width / lanes];
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t j = 0; j < shares.size(); ++j) {
    for (int k = 0; k < line_width / lanes; ++k) {
      const auto entries = hn::PromoteTo(wide, hn::Load(narrow, in[j].entries + k * lanes));
      sums[k] = hn::MulAdd(hn::Set(d, shares[j]), hn::ConvertTo(d, entries), sums[k]);
    }
  }
  Line means;
  for (int k = 0; k < line_width / lanes; ++k) {
    hn::Store(hn::DemoteTo(narrow, hn::NearestInt(sums[k])), narrow, means.entries + k * lanes);
  }
  return means;
}

/// Partial sums may wrap around, since only the whole sum has to fit. Factors are in units of 2⁻¹⁵.
template <bool weighted>
void multiply_rows(const CentredGraph::Rows& rows, const Line* in, Line* out, std::int16_t density,
                   std::int16_t scale, std::int16_t echo) {
  const hn::CappedTag<std::int16_t, line_width> d;
  constexpr std::ptrdiff_t lanes = hn::MaxLanes(d);
  constexpr int vectors = line_width / lanes;
  const Line means = product_means(rows.shares, in);
  const std::uint32_t* source = rows.sources.data();
  const auto term = [&](int x, int k) HWY_ATTR {
    const auto entries = hn::Load(d, in->entries + k * lanes + source[x]);
    if constexpr (!weighted) return entries;
    return hn::MulFixedPoint15(hn::Set(d, rows.weights[source - rows.sources.data() + x]), entries);
  };
  for (std::size_t u = 0; u < rows.shares.size(); ++u) {
    hn::Vec<decltype(d)> even[vectors];
    hn::Vec<decltype(d)> odd[vectors];
    for (int k = 0; k < vectors; ++k) {
      // The diagonal of a centred graph is zero, not minus the density.
      even[k] = hn::MulFixedPoint15(hn::Set(d, density), hn::Load(d, in[u].entries + k * lanes));
      odd[k] = hn::Neg(hn::Load(d, means.entries + k * lanes));
    }
    for (const std::uint32_t* last = rows.sources.data() + rows.offsets[u + 1]; source < last;
         source += CentredGraph::unroll) {
      for (int x = 0; x < CentredGraph::unroll; x += 2) {
        for (int k = 0; k < vectors; ++k) {
          even[k] = hn::Add(even[k], term(x, k));
          odd[k] = hn::Add(odd[k], term(x + 1, k));
        }
      }
    }
    for (int k = 0; k < vectors; ++k) {
      std::int16_t* target = out[u].entries + k * lanes;
      const auto product = hn::MulFixedPoint15(hn::Set(d, scale), hn::Add(even[k], odd[k]));
      const auto old = hn::MulFixedPoint15(hn::Set(d, echo), hn::Load(d, target));
      hn::Store(hn::SaturatedSub(product, old), d, target);
    }
  }
}

void multiply_panel(const CentredGraph::Rows& rows, const Line* in, Line* out, std::int16_t density,
                    std::int16_t scale, std::int16_t echo) {
  (rows.weights.empty() ? multiply_rows<false> : multiply_rows<true>)(rows, in, out, density, scale,
                                                                      echo);
}

/// Transposes 32 × 32 entries, as blocks of 8 × 8 that three perfect shuffles turn.
void transpose_tile(const Line* in, Line* out) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < line_width; ++i) {
    for (int j = 0; j < line_width; ++j) out[j].entries[i] = in[i].entries[j];
  }
#else
  constexpr int side = 8;
  const hn::Full128<std::int16_t> d;
  for (int j = 0; j < line_width; j += side) {
    for (int i = 0; i < line_width; i += side) {
      hn::Vec<decltype(d)> rows[4][side];
      for (int k = 0; k < side; ++k) rows[0][k] = hn::Load(d, in[i + k].entries + j);
      for (int round = 0; round < 3; ++round) {
        for (std::ptrdiff_t k = 0; k < side / 2; ++k) {
          const auto upper = rows[round][k];
          const auto lower = rows[round][k + side / 2];
          rows[round + 1][2 * k] = hn::InterleaveLower(d, upper, lower);
          rows[round + 1][2 * k + 1] = hn::InterleaveUpper(d, upper, lower);
        }
      }
      for (int k = 0; k < side; ++k) hn::Store(rows[3][k], d, out[j + k].entries + i);
    }
  }
#endif
}

}  // namespace corrmatch::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "control/poll.hpp"
#include "numeric/threads.hpp"

namespace corrmatch::numeric {
HWY_EXPORT(multiply_panel);
HWY_EXPORT(transpose_tile);

namespace {

std::int16_t fraction(float value) {
  return static_cast<std::int16_t>(std::clamp(std::round(value * 32768), -32767.0F, 32767.0F));
}

}  // namespace

// The spare line also keeps the panels from falling into the same cache sets.
FixedMatrix::FixedMatrix(int rows, int columns)
    : rows_(rows),
      columns_(columns),
      height_((rows + width - 1) / width * width + 1),
      lines_(height_ * panels()) {
  poll();
}

void FixedMatrix::clear() {
  poll();
  std::fill(lines_.begin(), lines_.end(), Line{});
}

void FixedMatrix::clear_cross(int row, int column) {
  for (int p = 0; p < panels(); ++p) panel(p)[row] = {};
  for (int i = 0; i < rows_; ++i) (*this)(i, column) = 0;
}

FixedMatrix transposed(const FixedMatrix& in, FixedMatrix&& spare) {
  FixedMatrix out = std::move(spare);
#pragma omp parallel for schedule(static) if (in.rows() >= least_parallel_rows)
  for (int to = 0; to < out.panels(); ++to) {
    for (int from = 0; from < in.panels(); ++from) {
      HWY_DYNAMIC_DISPATCH(transpose_tile)
      (in.panel(from) + to * std::ptrdiff_t{FixedMatrix::width},
       out.panel(to) + from * std::ptrdiff_t{FixedMatrix::width});
    }
  }
  return out;
}

CentredGraph::CentredGraph(const Adjacency& graph) {
  const auto n = static_cast<float>(graph.size());
  float greatest = graph.weights.empty() ? 1 : std::numeric_limits<float>::min();
  for (const float weight : graph.weights) greatest = std::max(greatest, std::abs(weight));
  double sum = 0;
  double squares = 0;
  rows_.offsets.push_back(0);
  rows_.shares.resize(graph.size());
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (auto arc = graph.offsets[u]; arc < graph.offsets[u + 1]; ++arc) {
      const float weight = graph.weight(arc) / greatest;
      rows_.sources.push_back(graph.targets[arc] * FixedMatrix::width);
      if (!graph.weights.empty()) rows_.weights.push_back(fraction(weight));
      rows_.shares[graph.targets[arc]] += weight;
      sum += weight;
      squares += weight * weight;
    }
    while (rows_.sources.size() % unroll != 0)
      rows_.sources.push_back(graph.size() * FixedMatrix::width);
    if (!graph.weights.empty()) rows_.weights.resize(rows_.sources.size());
    rows_.offsets.push_back(rows_.sources.size());
  }
  for (float& share : rows_.shares) share /= n;
  const double pairs = std::max(n * (n - 1), 1.0F);
  density_ = static_cast<float>(sum / pairs);
  deviation_ =
      static_cast<float>(std::sqrt(std::max(n * (squares / pairs - density_ * density_), 1.0)));
}

FixedMatrix CentredGraph::times(const FixedMatrix& in, float c, FixedMatrix&& minus) const {
  poll();
  FixedMatrix out = std::move(minus);
#pragma omp parallel for schedule(static) if (in.rows() >= least_parallel_rows)
  for (int p = 0; p < in.panels(); ++p) {
    HWY_DYNAMIC_DISPATCH(multiply_panel)
    (rows_, in.panel(p), out.panel(p), fraction(density_), fraction(1 / deviation_), fraction(c));
  }
  return out;
}

}  // namespace corrmatch::numeric
#endif
