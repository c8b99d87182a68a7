#pragma once

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Whether a symmetric graph has no more spread of degrees and no more triangles than an
/// Erdős–Rényi graph of its density might. Regular graphs pass. Triangles are sampled.
bool looks_random(const Adjacency& graph);

}  // namespace corrmatch
