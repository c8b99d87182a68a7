// Graphs from adjacency matrices, whatever library holds them. `corrmatch/eigen.hpp` is one client.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corrmatch/error.hpp"
#include "corrmatch/graph.hpp"

namespace corrmatch {

struct MatrixOptions {
  std::optional<bool> directed{};  ///< By default, whether some matrix is not symmetric.
  std::optional<bool> weighted{};  ///< By default, whether some entry is neither 0 nor 1.
};

/// A square matrix, given row by row. Zero is no edge, and the diagonal is left out.
class AdjacencyMatrix {
 public:
  /// `entries` is a guess, used to reserve memory. Throws `InputError` unless the shape is square.
  AdjacencyMatrix(std::int64_t rows, std::int64_t columns, std::size_t entries = 0);

  /// An entry of the current row. Columns must rise, and values be finite in single precision.
  void add(std::int64_t column, double value) {
    if (value == 0) return;
    if (column <= last_column_ || column >= size_) refuse(column, "is out of place");
    last_column_ = column;
    if (column == row()) {
      ++self_loops_;
      return;
    }
    if (value != 1 || !weights_.empty()) add_weight(column, value);
    targets_.push_back(static_cast<Vertex>(column));
  }
  void end_row();

  std::int64_t self_loops() const { return self_loops_; }
  /// Throws `InputError` unless every row has ended.
  Adjacency release() &&;

 private:
  std::int64_t row() const { return std::ssize(offsets_) - 1; }
  void add_weight(std::int64_t column, double value);
  [[noreturn]] void refuse(std::int64_t column, const char* cause) const;

  std::int64_t size_;
  std::int64_t last_column_ = -1;
  std::int64_t self_loops_ = 0;
  std::vector<std::uint32_t> offsets_{0};
  std::vector<Vertex> targets_;
  std::vector<float> weights_;  ///< Empty while all are 1.
};

/// One matrix for each type of edge. Several layers get the names "0", "1" and so on.
Graph make_graph(std::vector<AdjacencyMatrix> layers, const MatrixOptions& options = {},
                 Dropped* dropped = nullptr);

}  // namespace corrmatch
