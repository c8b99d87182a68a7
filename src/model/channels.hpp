// Direction, layers and weights as uncorrelated matrices, each of which is evidence of its own.
// With c of them, message passing solves correlations that are lower by the factor √c.
#pragma once

#include <vector>

#include "model/problem.hpp"

namespace corrmatch {

/// Which pairs have an edge of one kind, or else the normal scores of those edges' weights. Scores
/// follow the ranks alone, so no weight is wild.
struct Channel : Term {
  std::size_t reverse = 0;  ///< The channel that is its transpose.
};

/// How many there are at most. It is quick.
std::size_t count_channels(const Problem& problem);

/// At least one. Where kinds of edge mostly coincide, or are many, the skeletons stand for them
/// all.
std::vector<Channel> make_channels(const Problem& problem);

/// Whether the graphs are tables of all pairs whose weights look independent.
bool has_random_weights(const Problem& problem);

/// Both graphs join most pairs of their vertices, in every layer.
bool nearly_complete(const Problem& problem);

}  // namespace corrmatch
