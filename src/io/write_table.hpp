// Writing edge lists and tables of pairs. A name is quoted only if it would otherwise be misread.
#pragma once

#include <filesystem>
#include <span>

#include "corrmatch/align.hpp"

namespace corrmatch::io {

/// Sorted by vertex, so the order tells nothing that the names do not. A path that ends in .csv
/// gets commas.
void write_edge_list(const std::filesystem::path& path, const Graph& graph);

/// Rows under the header "a b confidence". A path that ends in .csv gets a CSV for spreadsheets,
/// in which every name stays text. An empty path is standard output.
void write_match(const std::filesystem::path& path, const Graph& a, const Graph& b,
                 std::span<const ScoredPair> rows);

/// The same for each vertex of both graphs, under the header "graph name absent".
void write_absences(const std::filesystem::path& path, const Input& input, const Result& result);

/// The same for an alignment, under the graphs' labels and "confidence".
void write_naming(const std::filesystem::path& path, std::span<const Graph> graphs,
                  std::span<const std::string> labels, std::span<const Identity> rows);

/// Two names a line, with no header.
void write_truth(const std::filesystem::path& path, const Graph& a, const Graph& b,
                 const Matching& truth);

}  // namespace corrmatch::io
