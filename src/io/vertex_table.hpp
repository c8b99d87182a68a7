// Tables of vertex attributes: a name, then any columns.
#pragma once

#include "corrmatch/attributes.hpp"
#include "io/text.hpp"

namespace corrmatch::io {

/// `read_vertices` for a text in memory.
std::vector<std::string> parse_vertices(const Text& text, Graph& graph);

}  // namespace corrmatch::io
