// The worth of every pair given a matching: with plain edges, the count N(u, v) of the neighbours
// of u whose partners are neighbours of v.
#pragma once

#include <cstdint>
#include <vector>

#include "model/problem.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::refine {

class Counts {
 public:
  explicit Counts(const Problem& problem);

  /// Fills `scores`, and returns the objective of `matching`, which may be partial.
  double count(const Matching& matching, numeric::Matrix& scores) const;

 private:
  void add_products(const Matching& matching, numeric::Matrix& scores) const;

  const Problem& problem_;
  std::ptrdiff_t stride_;
  /// For each term, a row of zeros for `no_vertex`, then the transpose of b as bytes. Empty
  /// when the graphs are sparse or weighted.
  std::vector<std::vector<std::uint8_t>> bytes_;
  /// For each term, the transpose of b. Empty unless the graphs are dense and weighted.
  std::vector<numeric::Matrix> floats_;
};

}  // namespace corrmatch::refine
