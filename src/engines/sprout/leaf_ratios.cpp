// The numbers of children are compared exactly, and the children's degrees through moments. The
// sums of order k are nearly normal, and those of a true pair have the correlation rho^(k + 1).
// This holds nearly all the evidence of a sum over the matchings of the children, at any degree,
// and costs one exponential.
#include "engines/sprout/leaf_ratios.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/sprout/leaf_ratios.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// Must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::sprout::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Multiplies `row` by exp(offset + offsets + products).
void weigh_by_moments(float offset, const float* offsets, const float* products, std::size_t stride,
                      float limit, float* row) {
  const hn::CappedTag<float, Block::lanes> d;
  for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
    const auto sum =
        hn::Add(hn::Add(hn::Set(d, offset), hn::LoadU(d, offsets + j)), hn::LoadU(d, products + j));
    // Subnormal numbers would slow every later sweep.
    const auto factor = hn::Exp(d, hn::Min(hn::Max(sum, hn::Set(d, -15)), hn::Set(d, 40)));
    hn::StoreU(hn::Min(hn::Mul(hn::LoadU(d, row + j), factor), hn::Set(d, limit)), d, row + j);
  }
}

/// Multiplies the moments by their roots, and returns the sum of their weighted squares before.
float scale_moments(float* moments, const float* roots, const float* squares, std::size_t count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t k = 0; k < count; ++k) {
    sum += squares[k] * moments[k] * moments[k];
    moments[k] *= roots[k];
  }
  return sum;
}

}  // namespace corrmatch::sprout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <cblas.h>

#include "control/poll.hpp"
#include "graph/random.hpp"
#include "numeric/balance.hpp"

namespace corrmatch::sprout {
HWY_EXPORT(weigh_by_moments);
HWY_EXPORT(scale_moments);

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

Moments shallow_moments(const TreeModel::Side& side, Vertex vertex, Vertex parent, int children) {
  Moments sums{};
  for (const Vertex child : side.graph.neighbours(vertex)) {
    if (child == parent) continue;
    const Moments& moments = side.moments[side.graph.degree(child) - 1];
    for (int k = 0; k < moment_count; ++k) sums[k] += moments[k];
  }
  return normalised(sums, children);
}

/// One rare child makes all of a vertex's features large, and counts once. So the features of an
/// unusual vertex shrink: by this share of their excess, and by a factor for each vertex of a tree
/// beyond three.
constexpr float shrinkage = 0.5F;
constexpr double decay = 0.93;
constexpr int grade_count = 24;
/// Of the vertices on either side whose ratios are averaged, and the most that one ratio counts.
constexpr int draws = 32'768;
constexpr int kept_in_grade = 384;
constexpr float most_sampled_ratio = 600;

}  // namespace

void Summaries::clear() {
  vertices.clear();
  children.clear();
  grades.clear();
  moments.clear();
  offsets.clear();
}

LeafRatios::LeafRatios(const TreeModel& model) : model_(&model) {
  for (const int size : model.a().features ? model.a().features->sizes() : std::vector{2, 3}) {
    // The number of children is compared exactly, so the tree of one vertex is left out.
    const double correlation =
        size > 1 ? std::pow(model.rho(), size) * std::pow(decay, std::max(size - 3, 0)) : 0;
    const double rest = 1 - correlation * correlation;
    roots_.push_back(static_cast<float>(std::sqrt(correlation / rest)));
    squares_.push_back(static_cast<float>(correlation * correlation / rest / 2));
    constant_ -= static_cast<float>(std::log(rest) / 2);
  }
  corrections_.assign(std::size_t{grade_count} * grade_count, 1);
  if (model.a().features) calibrate();
}

/// The features are uncorrelated but not independent, so their ratios do not average 1 over false
/// pairs. A node multiplies the error by its children. This takes it out, for each grade.
void LeafRatios::calibrate() {
  const auto sample = [&](const TreeModel::Side& side, std::vector<double>& shares) {
    Summaries summaries;
    Random random(0, 0);
    Summaries drawn;
    std::vector<int> counts(grade_count);
    for (int draw = 0; draw < draws; ++draw) {
      poll_at(draw);
      const Vertex vertex = side.graph.targets[random.below(side.graph.arcs())];
      const auto around = side.graph.neighbours(vertex);
      const Vertex parent = around[random.below(around.size())];
      drawn.clear();
      summarise(side, vertex, parent, drawn);
      if (++counts[drawn.grades[0]] <= kept_in_grade) summarise(side, vertex, parent, summaries);
    }
    for (const int count : counts) shares.push_back(1.0 * count / draws);
    return summaries;
  };
  std::vector<double> shares_a;
  std::vector<double> shares_b;
  const Summaries in_a = sample(model_->a(), shares_a);
  const Summaries in_b = sample(model_->b(), shares_b);
  // Each cell begins with one pair of ratio 1.
  std::vector<double> sums(corrections_.size(), 1);
  std::vector<double> pairs = sums;
  std::vector<float> memory;
  constexpr int rows_per_poll = 64;
  for (int first = 0; first < in_a.size(); first += rows_per_poll) {
    poll();
    const Block block = block_in(memory, std::min(rows_per_poll, in_a.size() - first), in_b.size());
    fill(in_a, first, in_b, 1, most_sampled_ratio, block);
    for (int i = 0; i < block.rows; ++i) {
      for (int j = 0; j < block.columns; ++j) {
        const int cell = in_a.grades[first + i] * grade_count + in_b.grades[j];
        sums[cell] += block.row(i)[j];
        ++pairs[cell];
      }
    }
  }
  for (std::size_t cell = 0; cell < sums.size(); ++cell)
    corrections_[cell] = static_cast<float>(sums[cell] /= pairs[cell]);
  numeric::balance(corrections_, shares_a, shares_b);
  for (std::size_t cell = 0; cell < sums.size(); ++cell)
    corrections_[cell] /= static_cast<float>(sums[cell]);
}

float LeafRatios::summarise(const TreeModel::Side& side, Vertex vertex, Vertex parent,
                            Summaries& out) const {
  const int children = side.graph.degree(vertex) - (parent != no_vertex ? 1 : 0);
  out.moments.resize(out.moments.size() + roots_.size());
  const auto moments = std::span(out.moments).last(roots_.size());
  if (side.features) {
    side.features->describe(vertex, parent, moments);
  } else {
    std::ranges::copy(shallow_moments(side, vertex, parent, children), moments.begin());
  }
  float norm = HWY_DYNAMIC_DISPATCH(scale_moments)(moments.data(), roots_.data(), squares_.data(),
                                                   roots_.size());
  const float unusual = 2 * norm;
  if (side.features) {
    const float factor = 1 / (1 + shrinkage * (norm / constant_ - 1));
    for (float& moment : moments) moment *= std::sqrt(factor);
    norm *= factor;
  }
  out.vertices.push_back(vertex);
  out.children.push_back(children);
  out.grades.push_back(static_cast<int>(
      std::clamp(10 + 3 * std::log2(unusual / constant_ / 2 + 1e-6F), 0.0F, grade_count - 1.0F)));
  out.offsets.push_back(constant_ / 2 - norm);
  return unusual;
}

void LeafRatios::fill(const Summaries& in_a, int first, const Summaries& in_b, float scale,
                      float limit, const Block& out) {
  if (out.size() == 0) return;
  const auto count = static_cast<int>(roots_.size());
  const Block products = block_in(products_, out.rows, out.columns);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, out.rows, out.columns, count, 1,
              in_a.moments.data() + std::ptrdiff_t{first} * count, count, in_b.moments.data(),
              count, 0, products.data, static_cast<int>(products.stride()));
  offsets_.assign(out.stride(), 0);
  std::copy_n(in_b.offsets.begin(), out.columns, offsets_.begin());
  for (int i = 0; i < out.rows; ++i) {
    const float* by_counts = model_->count_ratios(in_a.children[first + i]);
    const float* by_grades = &corrections_[in_a.grades[first + i] * std::size_t{grade_count}];
    float* row = out.row(i);
    for (int j = 0; j < out.columns; ++j)
      row[j] = scale * by_counts[in_b.children[j]] * by_grades[in_b.grades[j]];
    std::fill(row + out.columns, row + out.stride(), 0.0F);
  }
  for (int i = 0; i < out.rows; ++i) {
    HWY_DYNAMIC_DISPATCH(weigh_by_moments)
    (in_a.offsets[first + i], offsets_.data(), products.row(i), out.stride(), limit, out.row(i));
  }
}

}  // namespace corrmatch::sprout
#endif
