// From an engine's rough matching to a finished one. Both steps keep `Problem::seeds`, and take
// memory linear in the edges on large graphs.
#pragma once

#include <cstdint>
#include <vector>

#include "model/problem.hpp"

namespace corrmatch::refine {

/// Seeded matching: gives every vertex of A a partner, and revises the pairs by their matched
/// neighbours. `matching` has an entry for each vertex of A, and any may be `no_vertex`.
Matching seeded_matching(const Problem& problem, Matching matching);

/// Recombines the whole matchings of the best candidates, best first, and improves the result by
/// local search. Its objective is at least that of the first.
Matching polish(const Problem& problem, const std::vector<Matching>& leaders, std::uint64_t seed);

}  // namespace corrmatch::refine
