// What the placed graphs say together, as one graph: each edge with its mean weight, and each
// vertex with its members' usual attributes. Matching a graph with that of the others is matching
// it with all of them at once, at the cost of one pair.
#pragma once

#include <map>

#include "align/naming.hpp"

namespace corrmatch::alignment {

class Consensus {
 public:
  /// The graphs outlive it. It keeps a copy of the naming.
  Consensus(std::span<const Graph> graphs, const Settings& settings, Naming naming);

  const Naming& naming() const { return naming_; }
  /// The identities that are the vertices of the others' graph, in order.
  std::vector<std::int32_t> identities_without(std::int32_t graph) const;
  /// A is the graph and B the others', with weights that need no further power.
  Input input(std::int32_t graph) const;
  /// The graph's edges that another has too, without direction.
  std::int64_t shared_edges(std::int32_t graph) const;

 private:
  /// An edge between identities, summed over the graphs that have it.
  struct Sum {
    std::int32_t from;
    std::int32_t to;
    std::uint16_t layer;
    float weight;
    std::int32_t graphs;
    auto key() const { return std::tie(from, to, layer); }
  };

  /// With the direction, layers and weighting that all graphs have, and tempered weights.
  EdgeList comparable(std::int32_t graph) const;
  std::vector<Sum> edges_of(std::int32_t graph) const;
  std::vector<Member> others(std::int32_t identity, std::int32_t graph) const;
  std::optional<Attribute> usual(const Attribute& own, std::span<const std::int32_t> identities,
                                 std::int32_t graph) const;
  Names usual_names(std::span<const std::int32_t> identities, std::int32_t graph) const;

  std::span<const Graph> graphs_;
  const Settings& settings_;
  Naming naming_;
  bool directed_;
  bool weighted_;
  std::vector<std::string> layers_;  ///< Empty if the graphs differ in them.
  std::vector<Sum> sums_;            ///< Sorted.
};

}  // namespace corrmatch::alignment
