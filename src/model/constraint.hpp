// Partners must agree on some attributes. A gap agrees with anything.
#pragma once

#include <span>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// One value for each vertex of A, then of B, as numbers from 0. Equal values have equal codes.
using Codes = std::vector<std::int32_t>;
inline constexpr std::int32_t no_code = -1;

/// Vertices with the same values, gaps included, are one group.
class Constraint {
 public:
  /// B gets as many stand-ins as are needed to give every vertex of A a partner.
  Constraint(Vertex size_a, Vertex size_b, const std::vector<Codes>& columns);

  Vertex stand_ins() const { return stand_ins_; }
  /// Of a vertex of A, or of the vertex of B that many places further.
  std::int32_t group(Vertex place) const { return groups_[place]; }
  bool allows(Vertex u, Vertex v) const { return agree(groups_[u], groups_[size_a_ + v]); }
  bool agree(std::int32_t first, std::int32_t second) const {
    for (std::size_t k = 0; k < width_ && first != second; ++k) {
      const std::int32_t x = values_[first * width_ + k];
      const std::int32_t y = values_[second * width_ + k];
      if (x != y && x != no_code && y != no_code) return false;
    }
    return true;
  }
  /// The vertices of B that a group allows, stand-ins included.
  Vertex choices(std::int32_t group) const { return choices_[group]; }
  /// The vertices of A, or of B, that fit none of the other graph's own.
  const std::vector<Vertex>& hopeless(bool of_b) const { return of_b ? hopeless_b_ : hopeless_a_; }

  /// Drops the pairs that disagree, and gives as many vertices of A a partner as can have one. It
  /// moves other rows only where gaps make that necessary, and never those of `fixed`.
  Matching obey(Matching matching, std::span<const Pair> fixed) const;

 private:
  void list_fits();
  void count_choices();

  Vertex size_a_;
  Vertex stand_ins_ = 0;
  std::size_t width_;
  std::vector<std::int32_t> groups_;
  std::vector<std::int32_t> values_;  ///< `width_` for each group.
  std::vector<std::vector<std::int32_t>>
      fits_;  ///< For each group, those that agree: itself first.
  std::vector<Vertex> choices_;
  std::vector<Vertex> hopeless_a_;
  std::vector<Vertex> hopeless_b_;
};

}  // namespace corrmatch
