#pragma once

#include <span>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Sorts a short row of distinct targets, with its weights if there are any, and returns true.
/// It leaves a long row, or one with a repeat, as it is.
bool sort_if_short(std::span<Vertex> targets, float* weights);

}  // namespace corrmatch
