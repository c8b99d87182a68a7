// The parsers, one for each format. Each fills a draft, or throws `InputError` with the line.
#pragma once

#include <string>

#include "io/draft.hpp"
#include "io/rows.hpp"

namespace corrmatch::io {

/// Plain lists, CSV, SNAP, KONECT and NetworkX. Returns the name of the dialect.
std::string parse_edge_list(const Rows& rows, Draft& draft);

/// Finds the format of a file's bytes and parses them.
GraphFile parse_graph(const std::string& file, std::string bytes, const ReadOptions& options);

}  // namespace corrmatch::io
