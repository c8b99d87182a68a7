// From the leaders of a search to a judged match: polishing, the search for rivals, and judging.
#pragma once

#include <memory>

#include "judge/judge.hpp"
#include "search/search.hpp"

namespace corrmatch::search {

/// On rank 0.
struct Conclusion {
  Matching matching;
  judge::Assessment assessment;
  std::unique_ptr<judge::Judge> judge;  ///< For checking it.
  bool hurried = false;                 ///< The deadline left something out.
};

/// Collective. `bytes` is the memory of each rank.
Conclusion conclude(const Problem& problem, const Settings& settings, Findings& found, double bytes,
                    Watch& watch, Communicator& communicator);

/// About how long that takes, after candidates of so many seconds.
double seconds_to_conclude(const Problem& problem, double seconds_each);

}  // namespace corrmatch::search
