#include "align/naming.hpp"

#include <fmt/core.h>

#include "graph/matching.hpp"
#include "model/columns.hpp"

namespace corrmatch::alignment {

Naming::Naming(std::span<const Graph> graphs, const std::vector<std::string>& same)
    : placed_(graphs.size()), firsts_{0} {
  std::vector<Vertex> sizes;
  for (const Graph& graph : graphs) {
    identities_.emplace_back(graph.size(), none);
    sizes.push_back(graph.size());
    firsts_.push_back(firsts_.back() + graph.size());
  }
  for (const std::string& name : same) {
    std::vector<const Attribute*> attributes;
    for (const Graph& graph : graphs) {
      if (attributes.emplace_back(attribute_named(graph, name)) != nullptr) continue;
      throw InputError(
          fmt::format("--same: graph {} has no vertex attribute '{}'", attributes.size(), name));
    }
    same_.push_back(code_values(attributes, sizes));
  }
}

bool Naming::may_join(Member member, std::int32_t identity) const {
  return std::ranges::none_of(members_[identity], [&](Member other) {
    return other.graph == member.graph || std::ranges::any_of(same_, [&](const Codes& codes) {
             const std::int32_t own = codes[firsts_[member.graph] + member.vertex];
             const std::int32_t theirs = codes[firsts_[other.graph] + other.vertex];
             return own != theirs && own != no_code && theirs != no_code;
           });
  });
}

std::int64_t Naming::place(std::int32_t graph, std::vector<ScoredPair> claims) {
  std::vector<std::int32_t>& own = identities_[graph];
  const std::vector<std::int32_t> before = std::exchange(own, std::vector(own.size(), none));
  for (const std::int32_t identity : before) {
    if (identity != none)
      std::erase_if(members_[identity], [&](Member each) { return each.graph == graph; });
  }
  placed_[graph] = true;
  sort_by_score(claims);
  for (const auto [u, identity, score] : claims) {
    if (own[u] != none || members_[identity].empty() || !may_join({graph, u}, identity)) continue;
    own[u] = identity;
    members_[identity].push_back({graph, u});
  }
  std::int64_t changes = 0;
  for (Vertex u = 0; u < std::ssize(own); ++u) {
    if (own[u] == none) {
      const bool was_alone = before[u] != none && members_[before[u]].empty();
      own[u] = was_alone ? before[u] : size();
      (was_alone ? members_[own[u]] : members_.emplace_back()).push_back({graph, u});
    }
    changes += own[u] != before[u] ? 1 : 0;
  }
  return changes;
}

std::vector<Identity> Naming::rows() const {
  std::vector<Identity> rows;
  std::vector<bool> listed(members_.size());
  for (std::size_t graph = 0; graph < identities_.size(); ++graph) {
    for (Vertex u = 0; u < std::ssize(identities_[graph]); ++u) {
      const std::int32_t identity = identities_[graph][u];
      if (identity != none && listed[identity]) continue;
      auto& vertices =
          rows.emplace_back(Identity{std::vector(identities_.size(), no_vertex)}).vertices;
      vertices[graph] = u;
      if (identity == none) continue;
      listed[identity] = true;
      for (const Member member : members_[identity]) vertices[member.graph] = member.vertex;
    }
  }
  return rows;
}

}  // namespace corrmatch::alignment
