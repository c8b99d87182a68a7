// Everything that one round of the iteration holds.
#pragma once

#include <array>
#include <vector>

#include "engines/sets/algebra.hpp"

namespace corrmatch::sets {

/// A round in one graph. Each matrix has a row for each vertex.
struct Side {
  Matrix members;   ///< Column k is the indicator of Γₖ, or of Πₖ.
  Matrix standard;  ///< The same with mean 0 and variance 1.
  Matrix combined;  ///< Column j is the combination ηⱼ of those columns.
  Matrix degrees;   ///< Column j is W(j) + ⟨ηⱼ, D⟩, of (2.22) and (2.26).
};

/// What the paper expects of a round's sets, if the seeds are true.
struct Prediction {
  double density = 0;  ///< 𝔞ₜ.
  double epsilon = 0;  ///< εₜ: the correlation of Γₖ with Πₖ.
  Matrix phi;          ///< Φ: the correlations of the sets within one graph.
  Matrix psi;          ///< Ψ: those between the graphs.
};

struct Round {
  Prediction predicted;
  int draws = 0;              ///< Of the β that made these sets.
  std::array<Side, 2> sides;  ///< A and B.
  Matrix eta;                 ///< A direction in each row. The iteration ends when there is none.
  std::vector<float> signal;  ///< ηⱼΨηⱼ* / ηⱼΦηⱼ*, for each direction.
};

}  // namespace corrmatch::sets
