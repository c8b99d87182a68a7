// Seeded matching by votes, in memory linear in the edges. A matched pair (x, y) votes for every
// pair of a neighbour of x and a neighbour of y. A team shares the
// counting, and results depend neither on it nor on the threads.
//
// Each function takes a matching with an entry for each vertex of A, any of which may be
// `no_vertex`, and keeps `Problem::seeds`.
#pragma once

#include <cstddef>
#include <span>

#include "model/problem.hpp"

namespace corrmatch::refine {

/// Revises and extends the matching, and gives every vertex of A a partner.
Matching spread(const Problem& problem, Matching matching);

/// For graphs like the random model's: adds and revises the pairs that two or more votes make
/// likely, until nothing changes. The result may be partial.
Matching percolate(const Problem& problem, Matching matching);

/// For graphs with hubs and clusters: in each round, chooses all pairs afresh by the Jaccard index
/// of their matched neighbours, and a few more than before. The result may be partial.
Matching regrow(const Problem& problem, Matching matching);

/// Keeps every pair, and gives the other vertices of A their likeliest free partners.
Matching complete(const Problem& problem, Matching matching);

/// The same in linear time: the other vertices are paired in the order of their degrees.
Matching fill(const Problem& problem, Matching matching);

/// Adds `Problem::seeds`, in place of the pairs that contradict them.
Matching with_seeds(const Problem& problem, Matching matching);

}  // namespace corrmatch::refine
