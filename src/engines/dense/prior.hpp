// The log odds of all pairs before any message is passed.
#pragma once

#include <span>

#include "model/channels.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::dense {

/// From the degrees in each channel, the user's seeds and the problem's prior.
void set_prior(const Problem& problem, std::span<const Channel> channels, float rho,
               numeric::Matrix& prior);

/// From the short cycles through each vertex, in the channels without direction.
void add_cycles(std::span<const Channel> channels, float rho, numeric::Matrix& prior);

/// Adds the evidence of the edges to these pairs, and leaves their vertices no other partner.
void add_seeds(std::span<const Channel> channels, std::span<const Pair> seeds, float rho,
               numeric::Matrix& prior);

}  // namespace corrmatch::dense
