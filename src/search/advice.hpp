// What more work could do for a run that gave up.
#pragma once

#include "corrmatch/result.hpp"
#include "search/selection.hpp"

namespace corrmatch::search {

/// Adds that to the judge's advice, and keeps the two most useful. The search ran `engines` for
/// `seconds`, with `bytes` of memory in each rank.
void advise_more_work(const Problem& problem, const Settings& settings,
                      const std::vector<Selected>& engines, double bytes, double seconds,
                      Result& result);

}  // namespace corrmatch::search
