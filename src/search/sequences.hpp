// Algorithm 2's list of seed sequences, which is never stored.
#pragma once

#include <memory>
#include <vector>

#include "engines/engine.hpp"

namespace corrmatch::search {

/// One fixed sequence in A, its vertices of highest degree, against every sequence of distinct
/// vertices of B. The user's seeds are in neither.
class Sequences {
 public:
  /// A has `length` vertices beside the seeds. Throws `InputError` when the count passes 2⁶².
  Sequences(const Problem& problem, std::int64_t length);

  std::int64_t count() const { return count_; }
  std::vector<Pair> operator[](std::int64_t index) const;

 private:
  std::vector<Vertex> in_a_;
  std::vector<Vertex> in_b_;
  std::int64_t count_ = 1;
};

/// The algorithm's engine, with every sequence as its candidates.
std::unique_ptr<Engine> exhaustive(const Algorithm& algorithm, const Problem& problem,
                                   const Settings& settings);

}  // namespace corrmatch::search
