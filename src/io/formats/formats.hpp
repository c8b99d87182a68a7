// The parsers, one for each format. Each fills a draft, or throws `InputError` with the line.
#pragma once

#include <filesystem>
#include <string>

#include "io/archive.hpp"
#include "io/draft.hpp"
#include "io/rows.hpp"

namespace corrmatch::io {

/// Plain lists, CSV, SNAP, KONECT and NetworkX. Returns the name of the dialect.
std::string parse_edge_list(const Rows& rows, Draft& draft);
/// Whether the table is an adjacency matrix rather than a list of edges.
bool is_matrix(const Rows& rows);
void parse_matrix(const Text& text, Draft& draft);
void parse_npy(std::string_view bytes, Draft& draft);
/// Whether the archive is a sparse matrix that SciPy saved.
bool is_sparse_npz(std::span<const Member> members);
void parse_sparse_npz(std::span<const Member> members, Draft& draft);
void parse_node_link(const Text& text, Draft& draft);
void parse_matrix_market(const Text& text, Draft& draft);
void parse_graphml(const Text& text, Draft& draft);
void parse_gml(const Text& text, Draft& draft);
void parse_pajek(const Text& text, Draft& draft);
void parse_metis(const Text& text, Draft& draft);
void parse_leda(const Text& text, Draft& draft);
void parse_sif(const Text& text, Draft& draft);
void parse_adjacency_list(const Text& text, Draft& draft);
/// Whether the text is NetworkX's adjacency list with a line for each neighbour.
bool is_multiline_adjacency_list(const Text& text);
/// Gives the last edge its weight and layer from NetworkX's "{'weight': 2, 'layer': 'road'}".
void add_dictionary(const Text& text, std::string_view line, std::string_view dictionary,
                    Draft& draft);
/// Whether the line is a whole graph in graph6.
bool is_graph6(std::string_view line);
void parse_graph6(const Text& text, Draft& draft);

/// Unpacks a file's bytes, finds their format and parses them.
GraphFile parse_graph(const std::string& file, std::string bytes, const ReadOptions& options);

GraphFile load_hdf5(const std::filesystem::path& path, const ReadOptions& options);
void save_hdf5(const std::filesystem::path& path, const Graph& graph);

}  // namespace corrmatch::io
