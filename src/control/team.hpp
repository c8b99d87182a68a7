// The ranks that work on one candidate together, as the work sees them. All members run the same
// code, each takes its share of a long loop, and they pool the results. Alone, these calls do
// nothing.
//
// Members must make the same calls in the same order. So they branch only on what they have pooled
// or taken from the first, and never on floating-point work that each has done for itself.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace corrmatch::team {

/// What connects the members. Its exchanges throw as `poll` does when a member has left.
class Link {
 public:
  virtual ~Link() = default;
  virtual int member() const = 0;
  virtual int size() const = 0;
  /// Every member's bytes, in their order.
  virtual std::vector<std::vector<std::byte>> gather(std::span<const std::byte> mine) = 0;
  virtual void add(std::span<std::int64_t> sums) = 0;
};

/// While it lives, this thread works in the team of `link`, or alone if that is null.
class Membership {
 public:
  explicit Membership(Link* link);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership();

 private:
  Link* outer_;
};

/// Null when alone.
Link* link();

inline int size() { return link() == nullptr ? 1 : link()->size(); }
inline int member() { return link() == nullptr ? 0 : link()->member(); }

struct Share {
  std::int64_t first;
  std::int64_t last;
};

/// This member's part of `count` items. Parts follow the order of the members, and begin at
/// multiples of `block`.
Share share(std::int64_t count, std::int64_t block = 1);

/// Replaces each number with its sum over the members. Integers make that the same in any team.
inline void add(std::span<std::int64_t> sums) {
  if (link() != nullptr) link()->add(sums);
}

/// Whether it holds for every member.
inline bool all(bool holds) {
  std::int64_t failures = holds ? 0 : 1;
  add({&failures, 1});
  return failures == 0;
}

/// Every member's plain values, end to end.
template <class Vector>
Vector pool(Vector mine) {
  if (link() == nullptr) return mine;
  auto parts = link()->gather(std::as_bytes(std::span(mine)));
  std::size_t bytes = 0;
  for (const auto& part : parts) bytes += part.size();
  mine.clear();
  mine.resize(bytes / sizeof(typename Vector::value_type));
  std::byte* next = std::as_writable_bytes(std::span(mine)).data();
  for (const auto& part : parts) next = std::copy(part.begin(), part.end(), next);
  return mine;
}

/// The first member makes a vector alone, and all receive it.
template <class Work>
auto from_first(const Work& work) {
  decltype(work()) values;
  if (member() == 0) {
    const Membership alone(nullptr);
    values = work();
  }
  return pool(std::move(values));
}

}  // namespace corrmatch::team
