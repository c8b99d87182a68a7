// Vertices of B laid out for the kernels: side by side in groups, with a slot for each arc.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "corrmatch/graph.hpp"
#include "engines/sparse/kernels.hpp"

namespace corrmatch::sparse {

class Panel {
 public:
  /// Marks a vertex outside the panel, and a slot that is padding.
  static constexpr std::int32_t absent = -1;

  /// An empty panel. The graph outlives it.
  explicit Panel(const Adjacency& graph);

  /// Lays out these distinct vertices by falling degree, so that little padding is needed.
  void assign(std::span<const Vertex> vertices);

  /// By position.
  std::span<const Vertex> vertices() const { return vertices_; }
  std::span<const float> degrees() const { return degrees_; }
  std::span<const Group> groups() const { return groups_; }
  /// The arc in each slot.
  std::span<const std::int32_t> arcs() const { return arcs_; }
  /// The positions, with those that pad the last group.
  std::size_t padded_size() const { return groups_.size() * lanes_; }

  std::int32_t position(Vertex v) const { return position_[v]; }
  /// The slot of the y-th arc of a vertex in the panel.
  std::int32_t slot(Vertex v, int y) const { return first_slot_[v] + y * lanes_; }

 private:
  const Adjacency* graph_;
  int lanes_ = lanes();
  std::vector<Vertex> vertices_;
  std::vector<float> degrees_;
  std::vector<Group> groups_;
  std::vector<std::int32_t> arcs_;
  std::vector<std::int32_t> position_;
  std::vector<std::int32_t> first_slot_;
  std::vector<std::uint64_t> keys_;
};

}  // namespace corrmatch::sparse
