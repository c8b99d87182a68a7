// Graphs of a given shape, of which the models of graph/models.hpp take two views.
#pragma once

#include "corrmatch/graph.hpp"
#include "graph/random.hpp"

namespace corrmatch {

/// Points in the unit square, joined within the distance that gives this degree away from the rim.
EdgeList geometric_graph(Vertex n, double degree, Random& random);

/// Chung and Lu's model, with expected degrees that fall as the power −0.8 of the rank.
EdgeList power_law_graph(Vertex n, double degree, Random& random);

}  // namespace corrmatch
