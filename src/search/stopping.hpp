// When more work cannot be expected to help. The rules see finished candidates alone, in their
// global order, so they give the same answer on any number of ranks.
#pragma once

#include <limits>

#include "corrmatch/result.hpp"
#include "corrmatch/settings.hpp"
#include "model/problem.hpp"
#include "search/selection.hpp"

namespace corrmatch::search {

class Stopping {
 public:
  Stopping(const Problem& problem, const Settings& settings, const std::vector<Selected>& engines);

  /// Whether this candidate ends the search, whatever came before it.
  bool decisive(const CandidateRecord& record) const;

  /// Whether the search ends with a round, given its best candidate so far.
  bool settled(const CandidateRecord& best, std::int32_t round) const;

 private:
  bool stops_early_;
  bool seeks_s3_;
  bool like_model_;  ///< As a whole, in its weights or in its residual: a match is then whole or
                     ///< none.
  bool patient_;     ///< The user has set a limit, and so asks for more than the default effort.
  std::int64_t enough_overlap_ =
      std::numeric_limits<std::int64_t>::max();  ///< With a significant match.
  std::int64_t greatest_overlap_;  ///< Beyond reach when the objective is not the overlap.
};

}  // namespace corrmatch::search
