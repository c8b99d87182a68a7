// What the readers of adjacency matrices share.
#pragma once

#include <span>

#include "io/draft.hpp"

namespace corrmatch::io {

/// One that is not zero.
struct Entry {
  Vertex row;
  Vertex column;
  float value;
};

bool is_symmetric(std::span<const Entry> entries);

/// A symmetric matrix is undirected, and one of zeros and ones is unweighted.
void add_entries(std::span<const Entry> entries, Draft& draft);

}  // namespace corrmatch::io
