// The reduction (2.28): the few candidates with the greatest objective.
#pragma once

#include <map>
#include <vector>

#include "corrmatch/communicator.hpp"
#include "corrmatch/result.hpp"

namespace corrmatch::search {

/// Every rank knows the leaders' records. A matching stays on the rank that found it until rank 0
/// needs it.
class Leaders {
 public:
  struct Entry {
    std::int64_t index = 0;
    CandidateRecord record;
    int holder = 0;  ///< The rank that has the matching.
  };

  /// Keeps this rank's matching, unless enough earlier ones are as good that it can never lead.
  /// Returns whether it was kept.
  bool hold(std::int64_t index, double objective, Matching matching);

  /// Enters a held candidate, on every rank and in the global order. Ties go to the earlier.
  void enter(Entry entry);

  /// Frees the matchings of the candidates before `index` that do not lead.
  void release_before(std::int64_t index);

  /// Collective. Moves the leaders' matchings to rank 0.
  void collect(Communicator& communicator);

  /// Best first.
  const std::vector<Entry>& entries() const { return entries_; }
  Matching& matching(const Entry& entry) { return held_.at(entry.index); }

 private:
  std::vector<Entry> entries_;
  std::map<std::int64_t, Matching> held_;
  std::vector<double> own_best_;  ///< The greatest objectives of this rank, descending.
};

}  // namespace corrmatch::search
