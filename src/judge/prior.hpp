// The user's similarity scores as a prior: vertex u takes the partner v with probability
// proportional to exp(scale × score(u, v)). Scores come in any unit, so the scale is the one that
// makes the match likeliest.
#pragma once

#include <vector>

#include "graph/problem.hpp"

namespace corrmatch::judge {

struct Prior {
  double scale = 0;  ///< Nats for each unit of score. 0 when the scores do not favour the match.
  /// For each row, how much likelier the prior makes its partner than a uniform choice, in nats.
  /// Empty when `scale` is 0.
  std::vector<float> gains;

  float gain(Vertex u) const { return gains.empty() ? 0 : gains[u]; }
};

Prior fit_prior(const Problem& problem, const Matching& matching);

/// The similarity of a pair: 0 when the user gave none.
float similarity(const Problem& problem, Vertex u, Vertex v);

}  // namespace corrmatch::judge
