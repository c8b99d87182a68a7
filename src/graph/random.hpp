// Counter-based random numbers (Philox), so that any rank can compute any stream on its own.
#pragma once

#include <Random123/philox.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// The draws are defined here, not by the standard library, so they are the same on every system.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : key_{{seed, stream}} {}

  std::uint64_t bits() {
    if (used_ == 4) {
      block_ = philox4x64(counter_, key_);
      ++counter_.v[0];
      used_ = 0;
    }
    return block_.v[used_++];
  }
  /// Uniform on (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  bool chance(double probability) { return uniform() < probability; }
  /// Uniform on 0 … count − 1.
  template <class Integer>
  Integer below(Integer count) {
    return static_cast<Integer>(uniform() * static_cast<double>(count));
  }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }
  std::vector<Vertex> permutation(Vertex size) {
    std::vector<Vertex> order(size);
    std::iota(order.begin(), order.end(), 0);
    shuffle(order);
    return order;
  }

 private:
  philox4x64_key_t key_;
  philox4x64_ctr_t counter_{};
  philox4x64_ctr_t block_{};
  int used_ = 4;
};

}  // namespace corrmatch
