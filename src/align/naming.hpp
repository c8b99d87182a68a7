// Which vertices of the graphs are the same. Each has the number of its identity, or none.
#pragma once

#include <span>
#include <vector>

#include "corrmatch/align.hpp"
#include "model/constraint.hpp"

namespace corrmatch::alignment {

struct Member {
  std::int32_t graph = 0;
  Vertex vertex = no_vertex;
};

class Naming {
 public:
  static constexpr std::int32_t none = -1;

  /// No graph is placed yet. Throws `InputError` if one lacks an attribute of `same`.
  Naming(std::span<const Graph> graphs, const std::vector<std::string>& same);

  bool is_placed(std::int32_t graph) const { return placed_[graph]; }
  std::int32_t size() const { return static_cast<std::int32_t>(members_.size()); }
  std::int32_t identity(Member member) const { return identities_[member.graph][member.vertex]; }
  const std::vector<Member>& members(std::int32_t identity) const { return members_[identity]; }

  /// Gives the graph's vertices (`a`) the identities (`b`) that they claim, by falling score, as
  /// far as those are free and `same` allows. The others get new ones. Returns how many vertices
  /// are now with other vertices than before.
  std::int64_t place(std::int32_t graph, std::vector<ScoredPair> claims);

  /// Every vertex, in the order of `Alignment::rows`. The confidences are 0.
  std::vector<Identity> rows() const;

 private:
  bool may_join(Member member, std::int32_t identity) const;

  std::vector<std::vector<std::int32_t>> identities_;  ///< By graph, then by vertex.
  std::vector<std::vector<Member>> members_;           ///< Some may be empty.
  std::vector<bool> placed_;
  std::vector<std::size_t> firsts_;  ///< Of each graph's part of the codes.
  std::vector<Codes> same_;
};

}  // namespace corrmatch::alignment
