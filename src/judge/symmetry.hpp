// Partners that no evidence can tell apart. An automorphism of A, of B or of the common edges
// turns a matching into another that is at least as likely, so a row's probability is shared
// equally by its orbit. Orbits are found by colour refinement, which covers twins, pendant trees
// and small components alike. In rare graphs it joins two orbits, which only lowers confidence.
#pragma once

#include <cstdint>
#include <vector>

#include "judge/evidence.hpp"

namespace corrmatch::judge {

/// For each row, the largest of its three orbits, as a set of vertices of B.
class Peers {
 public:
  Peers(const Overlay& overlay, const Weighing& whole);

  /// At least 1: the row's own partner.
  Vertex count(Vertex u) const { return counts_[u]; }
  bool contains(Vertex u, Vertex y) const { return orbits_[kinds_[u]][y] == names_[u]; }
  /// Gives all rows with the same peers the mean of their values.
  void equalise(std::vector<float>& values) const;
  /// For each row, up to `most` of its peers.
  Adjacency lists(Vertex most) const;

 private:
  std::vector<std::vector<Vertex>> orbits_;  ///< By kind and vertex of B: the name of its orbit.
  std::vector<std::uint8_t> kinds_;
  std::vector<Vertex> names_;
  std::vector<Vertex> counts_;
};

}  // namespace corrmatch::judge
