// Vertex names to numbers, in order of first appearance. Open addressing with short names inside
// the slots, so a look-up costs one cache miss, and a batch of look-ups overlaps its misses.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch::io {

/// The names "first", "first + 1" and so on.
Names numbered_names(Vertex count, Vertex first);

class NameTable {
 public:
  NameTable();
  /// A repeated name counts once.
  explicit NameTable(const Names& names);
  /// The graph's names, or its numbers as text when it has none.
  explicit NameTable(const Graph& graph);

  Vertex size() const { return static_cast<Vertex>(offsets_.size() - 1); }
  std::string_view operator[](Vertex u) const {
    return {text_.data() + offsets_[u], text_.data() + offsets_[u + 1]};
  }

  /// The name's number, or `no_vertex`.
  Vertex find(std::string_view name) const;
  void find(std::span<const std::string_view> names, std::span<Vertex> numbers) const;
  /// The same, but a new name gets the next number.
  Vertex add(std::string_view name);
  void add(std::span<const std::string_view> names, std::span<Vertex> numbers);

  Names release() &&;

 private:
  /// A name of up to 11 bytes and its length, or the hash of a longer one.
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
    Vertex number = no_vertex;
  };

  static Slot key_of(std::string_view name);
  std::size_t home(const Slot& key) const;
  /// The slot that holds the name, or the empty one where it belongs.
  std::size_t probe(const Slot& key, std::string_view name) const;
  template <class Visit>
  void for_each_slot(std::span<const std::string_view> names, const Visit& visit) const;
  void make_room(std::size_t names);

  std::vector<Slot> slots_;
  int shift_ = 0;
  std::vector<std::uint64_t> offsets_{0};
  std::vector<char> text_;
};

}  // namespace corrmatch::io
