// The options that say how to read graphs, and the reading itself, for every command.
#pragma once

#include <string>
#include <vector>

#include "corrmatch/io.hpp"
#include "corrmatch/match.hpp"

namespace corrmatch::cli {

/// How to read a graph, as the command line spells it.
struct GraphOptions {
  ReadOptions read;
  bool directed = false;
  bool undirected = false;
  bool weighted = false;
  bool unweighted = false;
  bool header = false;
  bool no_header = false;
  std::string format;   ///< One value, or A's and B's with a comma between.
  std::string graph;    ///< Likewise.
  std::string columns;  ///< Two, with a comma between.
};

/// --directed, --weighted, --format and the like.
std::vector<Setting> graph_options(GraphOptions& options);
/// For A (`side` 0) or B (1). Throws `InputError` for options that exclude each other.
ReadOptions read_options(const GraphOptions& options, int side = 0);

struct InputOptions {
  std::string a;
  std::string b;
  std::string seeds;
  std::string similarity;
  std::string start;
  std::string truth;
  GraphOptions graphs;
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

/// Reads A and B side by side if OpenMP has two threads.
Inputs read_inputs(const InputOptions& options);

/// Prints notes to standard error.
void print_notes(const std::vector<std::string>& notes);

}  // namespace corrmatch::cli
