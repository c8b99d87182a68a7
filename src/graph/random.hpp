// Counter-based random numbers (Philox), so that any rank can compute any stream on its own.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// A hash of an integer: the finaliser of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// The draws are defined here, not by the standard library, so they are the same on every system.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : key_{seed, stream} {}

  std::uint64_t bits() {
    if (used_ == 4) {
      block_ = philox(counter_++, key_);
      used_ = 0;
    }
    return block_[used_++];
  }
  std::int64_t draws() const { return 4 * static_cast<std::int64_t>(counter_) - 4 + used_; }
  /// Continues as if it had made so many draws.
  void seek(std::int64_t draws) {
    counter_ = static_cast<std::uint64_t>(draws / 4);
    block_ = philox(counter_++, key_);
    used_ = static_cast<int>(draws % 4);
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
  using Key = std::array<std::uint64_t, 2>;
  using Block = std::array<std::uint64_t, 4>;

  /// Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011). conda-forge has no package of it.
  static Block philox(std::uint64_t counter, Key key) {
    Block x{counter, 0, 0, 0};
    for (int round = 0; round < 10; ++round) {
      const __uint128_t p = __uint128_t{0xD2E7470EE14C6C93} * x[0];
      const __uint128_t q = __uint128_t{0xCA5A826395121157} * x[2];
      x = {static_cast<std::uint64_t>(q >> 64) ^ x[1] ^ key[0], static_cast<std::uint64_t>(q),
           static_cast<std::uint64_t>(p >> 64) ^ x[3] ^ key[1], static_cast<std::uint64_t>(p)};
      key = {key[0] + 0x9E3779B97F4A7C15, key[1] + 0xBB67AE8584CAA73B};
    }
    return x;
  }

  Key key_;
  std::uint64_t counter_ = 0;
  Block block_{};
  int used_ = 4;
};

}  // namespace corrmatch
