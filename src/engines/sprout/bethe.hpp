// Sums over the partial matchings between two sets of children, in the Bethe approximation.
#pragma once

#include <cstddef>
#include <vector>

namespace corrmatch::sprout {

/// A small matrix in memory that another owns. Rows are padded with zeros to whole vectors.
struct Block {
  static constexpr int lanes = 8;  ///< Wider vectors would be mostly padding at degree 10.

  float* data = nullptr;
  int rows = 0;
  int columns = 0;

  std::size_t stride() const {
    return static_cast<std::size_t>(columns + lanes - 1) / lanes * lanes;
  }
  std::size_t size() const { return rows * stride(); }
  float* row(int i) const { return data + i * stride(); }
};

/// Makes a block at the start of `memory`, which grows if it must. Its entries are not set.
inline Block block_in(std::vector<float>& memory, int rows, int columns) {
  Block block{nullptr, rows, columns};
  if (memory.size() < block.size()) memory.resize(block.size());
  block.data = memory.data();
  return block;
}

class Bethe {
 public:
  /// The logarithm of the sum, over partial matchings of rows to columns, of the product of their
  /// weights. `lone` is a guess of the share of columns left unmatched, where the sweeps start.
  double log_sum(const Block& weights, float lone, int sweeps);

  /// For each entry of the last call, the odds that a matching has it.
  const Block& odds() const { return odds_; }

 private:
  Block odds_;
  std::vector<float> odds_memory_;
  std::vector<float> column_memory_;
};

}  // namespace corrmatch::sprout
