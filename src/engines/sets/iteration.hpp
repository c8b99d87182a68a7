// Sections 2.1 to 2.3 for one seed sequence after another.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engines/sets/initialise.hpp"
#include "engines/sets/parameters.hpp"
#include "engines/sets/round.hpp"

namespace corrmatch::sets {

/// Both graphs are preprocessed once, and the first sets and degrees of A are kept for as long as
/// its half of the sequence stays the same. Every sequence gets the same random numbers, so its
/// rounds depend on nothing but the sequence, and a trace can repeat them.
class Iteration {
 public:
  /// Throws `InputError` when the parameters have a refusal.
  Iteration(const Problem& problem, Parameters parameters, std::uint64_t seed);

  const Parameters& parameters() const { return parameters_; }

  /// Rounds 0 to t*, or up to the first that has no direction. There are at least K₀ seeds.
  std::vector<Round> run(std::span<const Pair> seeds);

 private:
  /// What one graph's seeds give, whatever those of the other are.
  struct Start {
    std::vector<Vertex> seeds;
    Side side;
    Matrix degrees;  ///< D⁽⁰⁾.
  };

  const Start& start(int graph, std::span<const Pair> seeds);
  Round first_round(std::span<const Pair> seeds, Random& random);
  Round next_round(std::span<const Round> earlier, Random& random) const;

  Parameters parameters_;
  std::uint64_t seed_;
  std::array<Arcs, 2> graphs_;
  std::array<Start, 2> starts_;
};

}  // namespace corrmatch::sets
