// The log odds of each pair that do not change while the iteration runs.
#pragma once

#include <span>

#include "model/problem.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::dense {

/// Overwrites `prior` with the evidence of the degrees and of the problem's prior and
/// seeds, for graphs whose edges have correlation `rho`.
void set_prior(const Problem& problem, float rho, numeric::Matrix& prior);

/// Adds the evidence of the short cycles through each vertex.
void add_cycles(const Problem& problem, float rho, numeric::Matrix& prior);

/// Adds the exact evidence of the edges to these pairs, and makes each pair certain.
void add_seeds(const Problem& problem, std::span<const Pair> seeds, float rho,
               numeric::Matrix& prior);

}  // namespace corrmatch::dense
