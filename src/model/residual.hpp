// The edges at a vertex that is joined to nearly all, or within a dense block, were to be expected
// and say little about who is who. Without them, what is left may be a pair of random graphs.
#pragma once

#include <optional>

#include "model/problem.hpp"

namespace corrmatch {

/// The problem on the other edges of the skeletons, if that is like the model and the whole is not.
std::optional<Problem> residual(const Problem& problem);

}  // namespace corrmatch
