// Files that would parse as edge lists and mean something else. Each check throws `InputError` with
// the cause and the option that settles it.
#pragma once

#include "io/draft.hpp"
#include "io/table.hpp"

namespace corrmatch::io {

/// For a table with no header, before reading: a broken matrix.
void check_not_matrix(const Table& table, const ReadOptions& options);

/// For a table with no header, before reading: an unknown header, or SIF.
void check_shape(const Table& table, const ReadOptions& options);

/// Names are text, so "7" in one column and "7.0" in the other would be two vertices.
void check_spelling(const Table& table);

/// For a table with no header, after reading: a first row that counts the vertices and edges.
void check_counts(const Table& table, const Draft& draft);

/// A row of one field, such as "3 4" in a CSV file, may be an edge with another separator.
void check_lone_name(const Text& text, std::string_view name, const NameTable& names);

}  // namespace corrmatch::io
