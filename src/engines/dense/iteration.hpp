// The paper's iteration in the limit of infinitely many sets: message passing on n × n beliefs.
#pragma once

#include <span>

#include "engines/dense/messages.hpp"
#include "model/channels.hpp"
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
/// alone, and are cut out of the rest. Each channel has its own Y, Z and votes, and hears its echo
/// from those of its reverse.
class Iteration {
 public:
  /// What one step hands to the next in a channel. A name with `_t` is held transposed.
  struct Memory {
    numeric::FixedMatrix votes;
    numeric::FixedMatrix previous_t;
    numeric::FixedMatrix y_t;
    numeric::FixedMatrix z;
    numeric::FixedMatrix z_t;
  };

  struct State {
    std::vector<Memory> channels;
    numeric::Sinkhorn sinkhorn;
  };

  explicit Iteration(std::span<const Channel> channels);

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
  struct Graphs {
    numeric::CentredGraph a;
    numeric::CentredGraph b;
    float skew;  ///< The third moment of a standardised edge of A, times that of B.
    std::size_t reverse;
  };

  void reclaim_votes();
  void vote_in(const Graphs& graphs, Memory& memory, numeric::FixedMatrix l,
               std::span<const Pair> seeds, float rho);

  bool torn_ = false;
  std::vector<Graphs> graphs_;
  float cap_ = 1;
  float unit_ = 32767;  ///< The value of 1 in fixed point.
  float slope_ = 1;     ///< The mean slope of the messages, which makes c = ρ · slope.
  State state_;
  numeric::FixedMatrix messages_;  ///< L, from `believe` to `vote`, in the memory of the votes.
  numeric::FixedMatrix spare_t_;
  numeric::Matrix beliefs_;
  Messenger messenger_;
};

}  // namespace corrmatch::dense
