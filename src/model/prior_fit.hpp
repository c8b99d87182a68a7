// The evidence for pairs as a probability: vertex u takes the partner v in proportion to
// exp(scale × evidence(u, v)). Users' scores come in any unit, so the scale is the one that makes
// a given match likeliest.
#pragma once

#include <vector>

#include "model/problem.hpp"

namespace corrmatch {

struct PriorFit {
  double scale = 0;  ///< Nats for each unit of score. 0 when the scores do not favour the match.
  /// For each row, how much likelier the prior makes its partner than a uniform choice, in nats.
  /// Empty when `scale` is 0.
  std::vector<float> gains;

  float gain(Vertex u) const { return gains.empty() ? 0 : gains[u]; }
};

PriorFit fit_prior(const Problem& problem, const Matching& matching);

}  // namespace corrmatch
