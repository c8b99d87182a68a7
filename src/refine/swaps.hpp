// Local search on a whole matching. A move gives a vertex of A another partner, whose owner, if it
// has one, receives the old partner in exchange. Seeds stay. Memory is linear in the vertices.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/problem.hpp"
#include "graph/random.hpp"

namespace corrmatch::refine {

/// Enough steps to finish a climb on a million edges, and a fraction of a second.
inline constexpr std::int64_t climb_steps = 60'000'000;

/// A whole matching, and the moves that change it.
class Swaps {
 public:
  Swaps(const Problem& problem, Matching matching);

  const Matching& matching() const { return partners_; }
  /// The rise of the objective since the start.
  double gained() const { return gained_; }
  /// Arcs visited so far: a measure of time that is the same on every machine.
  std::int64_t steps() const { return steps_; }

  /// Makes improving moves until none is left, or until about `steps` more arcs have been visited.
  void climb(std::int64_t steps);

  /// Lets each vertex choose among its moves with odds exp(gain / temperature). A vertex that has
  /// had no real choice is asked less and less often. It ends early when `steps()` reaches
  /// `limit`, and returns whether any vertex had a choice.
  bool sweep(double temperature, Random& random, std::int64_t limit);

  /// Gives `u` the partner `v`. Neither belongs to a seed.
  void move(Vertex u, Vertex v);

 private:
  /// Sums by vertex, cleared in the time that it took to fill them.
  class Tally {
   public:
    explicit Tally(Vertex size) : sums_(size), seen_(size), touched_(size + std::size_t{1}) {}
    void add(Vertex v, float amount) {
      touched_[count_] = v;
      count_ += seen_[v] ^ 1U;
      seen_[v] = 1;
      sums_[v] += amount;
    }
    double operator[](Vertex v) const { return sums_[v]; }
    std::span<const Vertex> touched() const { return {touched_.data(), count_}; }
    void clear();

   private:
    std::vector<double> sums_;
    std::vector<std::uint16_t> seen_;
    std::vector<Vertex> touched_;
    std::size_t count_ = 0;
  };

  struct Option {
    Vertex partner;
    double gain;
  };

  double holding(Vertex u);
  bool beyond_chance(Vertex u) const;
  void list_options(Vertex u, double greatest_loss);

  const Problem& problem_;
  Matching partners_;
  Matching owners_;
  std::vector<double> held_;  ///< What each vertex adds to the objective with its partner.
  std::vector<bool> fixed_;
  std::vector<std::uint16_t> rests_;  ///< Sweeps since the vertex last had a choice.
  std::vector<Option> options_;
  Tally offers_;  ///< By vertex of B: what the vertex being priced would hold there.
  Tally bids_;    ///< By vertex of A: what it would hold with that vertex's partner.
  double gained_ = 0;
  std::int64_t steps_ = 0;
};

/// `matching` after `Swaps::climb`.
Matching climb(const Problem& problem, Matching matching, std::int64_t steps);

}  // namespace corrmatch::refine
