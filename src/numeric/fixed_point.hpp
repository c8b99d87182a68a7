// Products of a graph with a matrix of 16-bit integers. Without weights they need additions alone,
// on twice as many lanes as floats have, and at density 0.16 take a tenth of the time of BLAS.
#pragma once

#include <cstdint>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch::numeric {

/// A matrix stored in panels of 32 columns, so that a product works on one panel in cache. Rows and
/// columns are padded with zeros to whole tiles of 32 × 32.
class FixedMatrix {
 public:
  static constexpr int width = 32;
  /// One row of a panel: a cache line.
  struct alignas(64) Line {
    std::int16_t entries[width];
  };

  FixedMatrix() = default;
  FixedMatrix(int rows, int columns);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  int panels() const { return (columns_ + width - 1) / width; }
  /// Line `rows()` of a panel exists and is zero.
  Line* panel(int index) { return lines_.data() + index * height_; }
  const Line* panel(int index) const { return lines_.data() + index * height_; }
  std::int16_t& operator()(int i, int j) { return panel(j / width)[i].entries[j % width]; }
  std::int16_t operator()(int i, int j) const { return panel(j / width)[i].entries[j % width]; }

  void clear();
  void clear_cross(int row, int column);

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::ptrdiff_t height_ = 0;
  std::vector<Line> lines_;
};

/// The result takes the memory of `spare`, which has its shape.
FixedMatrix transposed(const FixedMatrix& in, FixedMatrix&& spare);

/// The adjacency matrix with its row and column means removed, scaled to a variance of 1/n.
class CentredGraph {
 public:
  explicit CentredGraph(const Adjacency& graph);

  /// this · in − c · minus, for an `in` whose columns sum to zero and 0 ≤ c ≤ 1. The result takes
  /// the memory of `minus`, and is right while it is below 32767 / `deviation()`.
  FixedMatrix times(const FixedMatrix& in, float c, FixedMatrix&& minus) const;

  /// The mean entry.
  float density() const { return density_; }
  /// The deviation of a row's sum, with weights of at most 1, and at least 1. It is √(n q (1 − q))
  /// without weights.
  float deviation() const { return deviation_; }

  /// Rows have a multiple of this many neighbours, the spare ones being the zero line.
  static constexpr int unroll = 8;
  struct Rows {
    std::vector<std::uint32_t> offsets;
    std::vector<std::uint32_t> sources;  ///< Of each neighbour's line, in entries.
    std::vector<std::int16_t> weights;   ///< In units of 2⁻¹⁵, or none.
    std::vector<float> shares;           ///< The mean of each column.
  };

 private:
  Rows rows_;
  float density_;
  float deviation_;
};

}  // namespace corrmatch::numeric
