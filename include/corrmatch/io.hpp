// Reading and writing graphs. docs/formats.md gives the rules of each format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "corrmatch/error.hpp"
#include "corrmatch/graph.hpp"

namespace corrmatch {

struct ReadOptions {
  std::string format{};  ///< Empty: from the file's first bytes or its name.
  /// True: how to take a file that does not say. False: discard what the file has.
  std::optional<bool> directed{};
  std::optional<bool> weighted{};       ///< Likewise.
  bool layers = false;                  ///< Keep the types of edges apart.
  std::optional<bool> header{};         ///< Whether a table's first row names its columns.
  std::string separator{};              ///< "tab", "space" or one character. Empty: from the file.
  std::vector<std::string> columns{};   ///< Of an edge's two ends: names, or numbers from 1.
  std::string weight_column{};          ///< A column or an attribute. It implies `weighted`.
  std::string layer_column{};           ///< A column or an attribute. It implies `layers`.
  std::string names{};                  ///< The attribute that names the vertices, or "id".
  std::optional<std::int64_t> graph{};  ///< Which of a file's several graphs, from 1.
};

/// A graph, and how its file was read.
struct GraphFile {
  Graph graph;
  std::string format;
  std::int64_t graphs = 1;  ///< In the file.
  Dropped dropped;
  std::vector<std::string> notes;  ///< For the user: what was ignored, merged or dropped.
};

/// Reads a graph in any known format, gzipped or not. The path "-" is standard input. Throws
/// `InputError` with the file, the line and the cause. Several threads may read at once.
GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes HDF5 (.h5, .hdf5), GraphML (.graphml), CSV (.csv) or else an edge list, whole or not at
/// all. `read_graph` gives the same graph back.
void write_graph(const std::filesystem::path& path, const Graph& graph);

}  // namespace corrmatch
