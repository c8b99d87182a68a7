// S³, the symmetric substructure score (Saraph and Milenković, 2014): the common edges, over the
// edges that either skeleton has among the matched vertices. Evidence for pairs counts as common
// edges.
#pragma once

#include "graph/random.hpp"
#include "model/problem.hpp"

namespace corrmatch::refine {

/// Of a whole matching.
double symmetric_score(const Problem& problem, const Matching& matching);

/// Simulated annealing of a whole matching for that score, by `moves` proposals. The temperature is
/// in edges, and falls from `warmth`. The score does not fall, and seeds stay.
Matching anneal_symmetric_score(const Problem& problem, Matching matching, std::int64_t moves,
                                double warmth, Random& random);

/// A short, cool annealing.
Matching polish_symmetric_score(const Problem& problem, Matching matching, std::uint64_t seed);

}  // namespace corrmatch::refine
