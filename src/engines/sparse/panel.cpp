// A panel keeps its storage, so laying out one list after another soon allocates nothing.
#include "engines/sparse/panel.hpp"

#include <algorithm>

namespace corrmatch::sparse {

Panel::Panel(const Adjacency& graph)
    : graph_(&graph), position_(graph.size(), absent), first_slot_(graph.size()) {}

void Panel::assign(std::span<const Vertex> vertices) {
  for (const Vertex v : vertices_) position_[v] = absent;
  keys_.clear();
  for (const Vertex v : vertices) {
    keys_.push_back(static_cast<std::uint64_t>(graph_->size() - graph_->degree(v)) << 32 | v);
  }
  std::sort(keys_.begin(), keys_.end());

  vertices_.clear();
  degrees_.clear();
  groups_.clear();
  arcs_.clear();
  for (const std::uint64_t key : keys_) {
    const auto v = static_cast<Vertex>(key & 0xFFFFFFFF);
    const int lane = static_cast<int>(vertices_.size()) & (lanes_ - 1);
    if (lane == 0) {
      groups_.push_back({static_cast<std::int32_t>(arcs_.size()), graph_->degree(v)});
      arcs_.resize(arcs_.size() + std::int64_t{graph_->degree(v)} * lanes_, absent);
    }
    position_[v] = static_cast<std::int32_t>(vertices_.size());
    first_slot_[v] = groups_.back().offset + lane;
    vertices_.push_back(v);
    degrees_.push_back(graph_->degree(v));
    for (int y = 0; y < graph_->degree(v); ++y) arcs_[slot(v, y)] = graph_->offsets[v] + y;
  }
}

}  // namespace corrmatch::sparse
