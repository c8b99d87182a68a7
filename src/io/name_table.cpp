#include "io/name_table.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>

#include "graph/huge_pages.hpp"

namespace corrmatch::io {
namespace {

constexpr std::size_t longest_inline = 11;
constexpr std::uint32_t hashed = 0xffffffff;
/// Look-ups in flight: about what a core's miss queues hold.
constexpr std::size_t batch = 32;

std::uint64_t four_bytes(const char* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace

Names numbered_names(Vertex count, Vertex first) {
  std::vector<std::uint64_t> offsets{0};
  std::vector<char> text;
  for (Vertex u = 0; u < count; ++u) {
    const std::string name = std::to_string(first + u);
    text.insert(text.end(), name.begin(), name.end());
    offsets.push_back(text.size());
  }
  return {std::move(offsets), std::move(text)};
}

NameTable::NameTable() { make_room(0); }

NameTable::NameTable(const Names& names) {
  const auto count = static_cast<Vertex>(names.offsets.size() - 1);
  make_room(count);
  std::array<std::string_view, batch> some;
  std::array<Vertex, batch> numbers{};
  for (Vertex u = 0; u < count;) {
    std::size_t taken = 0;
    while (taken < batch && u < count) some[taken++] = names[u++];
    add(std::span(some).first(taken), numbers);
  }
}

NameTable::NameTable(const Graph& graph)
    : NameTable(graph.names.empty() ? numbered_names(graph.size(), 0) : graph.names) {}

NameTable::Slot NameTable::key_of(std::string_view name) {
  const std::size_t size = name.size();
  if (size > longest_inline) return {std::hash<std::string_view>()(name), hashed};
  // Overlapping loads cover every byte, with no loop over the length.
  const auto byte = [&](std::size_t i) -> std::uint32_t { return std::uint8_t(name[i]); };
  Slot key{.tail = static_cast<std::uint32_t>(size)};
  if (size >= 4) {
    const char* second = name.data() + std::min<std::size_t>(size - 4, 4);
    key.head = four_bytes(name.data()) | four_bytes(second) << 32;
    key.tail |= byte(size - 3) << 8 | byte(size - 2) << 16 | byte(size - 1) << 24;
  } else if (size > 0) {
    key.head = byte(0) | byte(size / 2) << 8 | byte(size - 1) << 16;
  }
  return key;
}

std::size_t NameTable::home(const Slot& key) const {
  const std::uint64_t mixed = key.head * 0x9e3779b97f4a7c15 + key.tail * 0xc2b2ae3d27d4eb4f;
  return ((mixed ^ mixed >> 32) * 0xd6e8feb86659fd93) >> shift_;
}

std::size_t NameTable::probe(const Slot& key, std::string_view name) const {
  for (std::size_t at = home(key);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.number == no_vertex || (slot.head == key.head && slot.tail == key.tail &&
                                     (key.tail != hashed || (*this)[slot.number] == name))) {
      return at;
    }
  }
}

template <class Visit>
void NameTable::for_each_slot(std::span<const std::string_view> names, const Visit& visit) const {
  std::array<Slot, batch> keys;
  for (std::size_t first = 0; first < names.size(); first += batch) {
    const std::size_t count = std::min(batch, names.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = key_of(names[first + i]);
      // A probe often runs on into the next cache line.
      const std::size_t at = home(keys[i]);
      __builtin_prefetch(&slots_[at]);
      __builtin_prefetch(&slots_[(at + 3) & (slots_.size() - 1)]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      visit(first + i, keys[i], probe(keys[i], names[first + i]));
    }
  }
}

void NameTable::make_room(std::size_t names) {
  // At most 5/8 full, so that probes stay short.
  const std::size_t wanted = names * 8 / 5 + 2;
  if (wanted <= slots_.size()) return;
  const std::vector<Slot> old = std::exchange(slots_, {});
  slots_ = huge_vector<Slot>(std::bit_ceil(wanted));
  shift_ = 64 - std::countr_zero(slots_.size());
  for (const Slot& slot : old) {
    if (slot.number != no_vertex) slots_[probe(slot, {})] = slot;
  }
}

Vertex NameTable::find(std::string_view name) const {
  return slots_[probe(key_of(name), name)].number;
}

void NameTable::find(std::span<const std::string_view> names, std::span<Vertex> numbers) const {
  for_each_slot(
      names, [&](std::size_t i, const Slot&, std::size_t at) { numbers[i] = slots_[at].number; });
}

Vertex NameTable::add(std::string_view name) {
  Vertex number = no_vertex;
  add({&name, 1}, {&number, 1});
  return number;
}

void NameTable::add(std::span<const std::string_view> names, std::span<Vertex> numbers) {
  make_room(size() + names.size());
  for_each_slot(names, [&](std::size_t i, const Slot& key, std::size_t at) {
    if (slots_[at].number == no_vertex) {
      slots_[at] = {key.head, key.tail, size()};
      text_.insert(text_.end(), names[i].begin(), names[i].end());
      offsets_.push_back(text_.size());
    }
    numbers[i] = slots_[at].number;
  });
}

Names NameTable::release() && {
  slots_ = std::vector<Slot>();
  return {std::move(offsets_), std::move(text_)};
}

}  // namespace corrmatch::io
