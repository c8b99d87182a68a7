// The teams of ranks that share a candidate.
//
// A member may leave its candidate at any poll, so each exchange opens with a ballot of who is
// still there. A rank that has ended its stretch answers "gone" in all its teams, and the others
// then leave.
#pragma once

#include <map>
#include <memory>

#include "control/team.hpp"
#include "search/pace.hpp"

namespace corrmatch::search {

class Teams {
 public:
  /// Collective. The ranks can then form any power of two of teams from `fewest` on.
  Teams(Communicator& communicator, Pace& pace, std::int64_t fewest);
  Teams(const Teams&) = delete;
  Teams& operator=(const Teams&) = delete;
  ~Teams();

  /// The number of teams that can be formed, and is nearest to `wanted` from below.
  int possible(std::int64_t wanted) const;

  /// This rank's team among so many. Teams are runs of neighbouring ranks.
  int own(int teams) const;

  /// Its link to that team, or null if it is alone there.
  team::Link* link(int teams) const;

  /// When this rank ends a stretch, and when all have.
  void leave();
  void regroup();

 private:
  class Member;

  Communicator& communicator_;
  std::map<int, std::unique_ptr<Member>> members_;  ///< By the number of teams.
};

}  // namespace corrmatch::search
