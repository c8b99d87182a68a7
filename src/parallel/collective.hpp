// Everyday collectives on top of a Communicator. All ranks call them, in the same order.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "corrmatch/communicator.hpp"

namespace corrmatch::parallel {

/// Runs `step` on every rank. If it throws on any, all throw the error of the lowest such rank.
void on_every_rank(Communicator& communicator, const std::function<void()>& step);

/// The same for a step that rank 0 alone takes.
inline void on_rank_zero(Communicator& communicator, const std::function<void()>& step) {
  on_every_rank(communicator, [&] {
    if (communicator.rank() == 0) step();
  });
}

/// Replaces a string, or a vector of plain values, with that of `root`.
template <class Sequence>
void broadcast_sequence(Communicator& communicator, Sequence& values, int root = 0) {
  std::uint64_t count = values.size();
  communicator.broadcast(std::as_writable_bytes(std::span(&count, 1)), root);
  values.resize(count);
  if (count > 0) communicator.broadcast(std::as_writable_bytes(std::span(values)), root);
}

}  // namespace corrmatch::parallel
