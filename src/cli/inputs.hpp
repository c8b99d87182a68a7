// The options that say how to read graphs, and the reading itself, for every command.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/io.hpp"
#include "corrmatch/match.hpp"

namespace corrmatch::cli {

/// How to read graphs, as the command line spells it. A list has no value, one for all graphs, or
/// one for each.
struct GraphOptions {
  std::vector<std::string> format;
  std::vector<std::string> direction;  ///< The flags, without their dashes.
  std::vector<std::string> weighting;
  std::vector<std::string> header;
  std::vector<std::string> separator;
  std::vector<std::string> columns;  ///< Each has two, with a comma between.
  std::vector<std::string> weight_column;
  std::vector<std::string> layer_column;
  std::vector<std::string> names;
  std::vector<std::string> graph;
  bool layers = false;
  std::vector<std::string> vertices;  ///< None, or one table for each graph.
};

/// --directed, --weighted, --format, --vertices and the like.
std::vector<Setting> graph_options(GraphOptions& options);
/// For one of `count` graphs. Throws `InputError` for options that exclude each other, or that
/// are given too often.
ReadOptions read_options(const GraphOptions& options, std::size_t index = 0, std::size_t count = 1);

/// The user's word on the header of a table of pairs: that for the graphs, if they have one in
/// common.
std::optional<bool> header_of_pairs(const GraphOptions& options);

/// Reads the graphs with their tables of vertices, side by side if OpenMP has threads. Each note
/// begins with its file.
std::vector<GraphFile> read_graphs(const std::vector<std::string>& paths,
                                   const GraphOptions& options);

struct InputOptions {
  std::string a;
  std::string b;
  std::string seeds;
  std::string similarity;
  std::string start;
  std::string truth;
  bool skip_unknown = false;
  GraphOptions graphs;

  std::vector<std::string> paths() const;
};

/// The positional A and B.
std::vector<Setting> graph_arguments(InputOptions& options);
/// `graph_options`, and --seeds, --similarity, --start and --truth.
std::vector<Setting> input_options(InputOptions& options);

struct Inputs {
  Input input;
  Matching truth;                  ///< Empty without --truth. The search never receives it.
  std::vector<std::string> notes;  ///< For the summary: what was ignored or dropped.
};

Inputs read_inputs(const InputOptions& options);

/// Prints notes to standard error.
void print_notes(const std::vector<std::string>& notes);

}  // namespace corrmatch::cli
