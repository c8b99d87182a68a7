// From the search's best matching to a judged one: polishing, and the search for its rivals.
#pragma once

#include <memory>

#include "judge/judge.hpp"
#include "search/search.hpp"

namespace corrmatch::search {

/// Collective. Returns the judge of the final matching on rank 0, and null elsewhere. `bytes` is
/// the memory that each rank may use.
std::unique_ptr<judge::Judge> conclude(const Problem& problem, const Settings& settings,
                                       Findings& found, double bytes, const Hooks& hooks,
                                       const Stopwatch& clock, Communicator& communicator);

}  // namespace corrmatch::search
