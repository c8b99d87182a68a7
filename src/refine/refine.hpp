// From an engine's rough matching to a finished one. Both steps keep `Problem::seeds`, and take
// memory linear in the edges on large graphs.
#pragma once

#include <cstdint>

#include "model/problem.hpp"

namespace corrmatch::refine {

/// Seeded matching: gives every vertex of A a partner, and revises the pairs by their matched
/// neighbours. `matching` has an entry for each vertex of A, and any may be `no_vertex`.
Matching seeded_matching(const Problem& problem, Matching matching);

/// The same from a matching of `part`, which lacks some edges. `finished` says that it needs no
/// seeded matching there.
Matching seeded_from_part(const Problem& problem, const Problem& part, Matching matching,
                          bool finished);

/// Improves a whole matching by local search. The objective does not fall.
Matching polish(const Problem& problem, Matching best, std::uint64_t seed);

}  // namespace corrmatch::refine
