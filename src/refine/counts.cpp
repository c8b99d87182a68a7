// A row of counts is a sum of rows of b. Dense graphs add them as bytes, in bands of columns that
// stay in cache, and sparse ones visit their entries.
#include "refine/counts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "refine/counts.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <array>

HWY_BEFORE_NAMESPACE();
namespace corrmatch::refine::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Adds to some rows of `scores` the rows of `bytes` that their neighbours' partners select.
void add_byte_rows(const Adjacency& a, const Matching& matching, const std::uint8_t* bytes,
                   std::ptrdiff_t stride, numeric::Matrix& scores, int first, int last) {
  const hn::CappedTag<std::uint8_t, 32> d;
  constexpr int width = hn::MaxLanes(decltype(d)());
  constexpr int vectors = 4;
  constexpr int band = vectors * width;
  constexpr std::uint32_t byte_holds = 255;
  std::array<std::uint8_t, band> totals{};
  for (int column = 0; column < scores.columns(); column += band) {
    const int columns = std::min(band, scores.columns() - column);
    for (int u = first; u < last; ++u) {
      for (auto arc = a.offsets[u]; arc < a.offsets[u + 1];) {
        hn::Vec<decltype(d)> sums[vectors];
        for (auto& sum : sums) sum = hn::Zero(d);
        for (const auto end = std::min(arc + byte_holds, a.offsets[u + 1]); arc < end; ++arc) {
          const std::uint8_t* row = bytes + (matching[a.targets[arc]] + 1) * stride + column;
          for (int k = 0; k < vectors; ++k)
            sums[k] = hn::Add(sums[k], hn::LoadU(d, row + std::ptrdiff_t{k} * width));
        }
        for (int k = 0; k < vectors; ++k)
          hn::StoreU(sums[k], d, totals.data() + std::ptrdiff_t{k} * width);
        float* out = scores.row(u) + column;
        for (int j = 0; j < columns; ++j) out[j] += totals[j];
      }
    }
  }
}

}  // namespace corrmatch::refine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "control/poll.hpp"
#include "graph/rows.hpp"
#include "numeric/product.hpp"
#include "numeric/threads.hpp"

namespace corrmatch::refine {
HWY_EXPORT(add_byte_rows);

namespace {

// Above this density, adding whole rows with vectors beats visiting their entries.
constexpr double dense_rows = 0.02;
// With weights, BLAS does from this one.
constexpr double dense_weights = 0.12;
// Rows of bytes are padded to an odd number of the widest bands, to spread them over the cache.
constexpr int widest_band = 128;

}  // namespace

Counts::Counts(const Problem& problem)
    : problem_(problem),
      stride_(((problem.b.size() - 1) / widest_band + 1) * widest_band | widest_band) {
  const Vertex size = problem.b.size();
  const bool weighted = problem.objective.weighted();
  if (problem.profile.b.density < (weighted ? dense_weights : dense_rows)) return;
  for (std::size_t term = 0; term < problem.objective.terms.size(); ++term) {
    if (weighted) {
      numeric::Matrix& floats = floats_.emplace_back(size, size);
      for (Vertex y = 0; y < size; ++y)
        for_each_arc(problem.objective.transposed(term).b, y,
                     [&](Vertex v, float weight) { floats(y, v) = weight; });
      continue;
    }
    auto& bytes = bytes_.emplace_back((size + 1) * stride_);
    for (Vertex y = 0; y < size; ++y) {
      std::uint8_t* row = bytes.data() + (y + 1) * stride_;
      for (const Vertex v : problem.objective.transposed(term).b.neighbours(y)) row[v] = 1;
    }
  }
}

void Counts::add_products(const Matching& matching, numeric::Matrix& scores) const {
  constexpr int band = 256;  // Rows between two polls.
  numeric::Matrix moved(band, scores.columns());
  numeric::Matrix sums(band, scores.columns());
  for (int first = 0; first < scores.rows(); first += band) {
    poll();
    const int rows = std::min(band, scores.rows() - first);
    for (std::size_t term = 0; term < floats_.size(); ++term) {
      moved.fill(0);
      for (int i = 0; i < rows; ++i) {
        for_each_arc(problem_.objective.terms[term].a, first + i, [&](Vertex x, float weight) {
          if (matching[x] != no_vertex) moved(i, matching[x]) = weight;
        });
      }
      numeric::multiply(moved, floats_[term], sums, {.keep = term > 0 ? 1.0F : 0.0F});
    }
    std::copy(sums.row(0), sums.row(rows), scores.row(first));
  }
}

double Counts::count(const Matching& matching, numeric::Matrix& scores) const {
  numeric::in_blocks(scores.rows(), [&](int first, int last, int) {
    std::fill(scores.row(first), scores.row(last), 0.0F);
    for (std::size_t term = 0; term < bytes_.size(); ++term) {
      HWY_DYNAMIC_DISPATCH(add_byte_rows)
      (problem_.objective.terms[term].a, matching, bytes_[term].data(), stride_, scores, first,
       last);
    }
    for (Vertex u = first; u < last && bytes_.empty() && floats_.empty(); ++u) {
      float* row = scores.row(u);
      problem_.objective.for_each_gain(matching, u,
                                       [row](Vertex v, float amount) { row[v] += amount; });
    }
  });
  if (!floats_.empty()) add_products(matching, scores);
  const PairScores& evidence = problem_.prior.evidence;
  double objective = 0;
  for (Vertex u = 0; u < scores.rows(); ++u) {
    const Vertex v = matching[u];
    if (v != no_vertex) objective += scores(u, v) / 2.0 + evidence.score(u, v);
    evidence.add_row(u, Scale::exact(), scores.entries(u));
  }
  return objective;
}

}  // namespace corrmatch::refine
#endif
