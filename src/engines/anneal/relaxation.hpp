// What is left to decide once some pairs are kept: the graphs on the free vertices, with their
// edges reweighted, and a score for each free pair from everything else.
#pragma once

#include <vector>

#include "engines/anneal/annealing.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::anneal {

struct Relaxation {
  std::vector<Vertex> rows;     ///< The free vertices of A.
  std::vector<Vertex> columns;  ///< The free vertices of B.
  Objective objective;          ///< Between positions in those lists.
  numeric::Matrix bias;         ///< From kept neighbours, degrees, evidence and noise.
  numeric::Matrix start;        ///< The first field.
};

Relaxation relax(const Problem& problem, const Matching& kept, const Schedule& schedule,
                 Random& random);

}  // namespace corrmatch::anneal
