// In a nearly complete graph, such as a table of distances or correlations, an edge says nothing by
// being there. What tells vertices apart is the pairs that are much heavier or lighter than usual.
#pragma once

#include "model/problem.hpp"

namespace corrmatch::anneal {

/// The problem with two sparser layers for each of its own: the heavy pairs and the light ones. A
/// pair without an edge has weight 0.
Problem contrasted(const Problem& problem);

}  // namespace corrmatch::anneal
