// The paper's iteration in the limit of infinitely many sets: message passing on n × n beliefs.
#pragma once

#include <span>

#include "engines/dense/messages.hpp"
#include "model/problem.hpp"
#include "numeric/fixed_point.hpp"
#include "numeric/sinkhorn.hpp"

namespace corrmatch::dense {

/// With a and b the centred graphs and L the messages, a step is
///
///     Y′ = a L − c Z,    Z′ = L b − c Y,    votes = a Z′ − c (Z b − the previous L),
///     beliefs = Sinkhorn(prior + ρ · votes).
///
/// The terms in c take out each vertex's echo of its own belief. Edges are rare, so that echo grows
/// faster than the belief does, and the previous L is bent to match. Seeds act through the prior
/// alone, and are cut out of the rest.
class Iteration {
 public:
  /// All that one step hands to the next. A name with `_t` is held transposed.
  struct State {
    numeric::FixedMatrix votes;
    numeric::FixedMatrix previous_t;
    numeric::FixedMatrix y_t;
    numeric::FixedMatrix z;
    numeric::FixedMatrix z_t;
    numeric::Sinkhorn sinkhorn;
  };

  explicit Iteration(const Problem& problem);

  /// Forgets everything.
  void restart();
  /// Between steps.
  const State& state() const { return state_; }
  void restore(const State& state);

  /// The first half of a step: beliefs from the votes. Returns the share of the vertices outside
  /// the seeds that the beliefs expect to have right.
  double believe(const numeric::Matrix& prior, std::span<const Pair> seeds, float rho);
  /// The second half: votes from the beliefs. Neither half allocates.
  void vote(std::span<const Pair> seeds, float rho);

  const numeric::Matrix& beliefs() const { return beliefs_; }

  /// A poll ended `vote` half way, and the iteration cannot be used again.
  bool is_torn() const { return torn_; }

 private:
  bool torn_ = false;

  void reclaim_votes();

  numeric::CentredGraph a_;
  numeric::CentredGraph b_;
  float skew_;  ///< The third moment of a standardised edge of A, times that of B.
  float cap_;
  float unit_;       ///< The value of 1 in fixed point.
  float slope_ = 1;  ///< The mean slope of the messages, which makes c = ρ · slope.
  State state_;
  numeric::FixedMatrix messages_;  ///< L, from `believe` to `vote`, in the memory of the votes.
  numeric::FixedMatrix spare_t_;
  numeric::Matrix beliefs_;
  Messenger messenger_;
};

}  // namespace corrmatch::dense
