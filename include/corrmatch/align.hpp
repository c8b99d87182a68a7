// One naming for many graphs. docs/align.md is the guide.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corrmatch/match.hpp"
#include "corrmatch/store.hpp"

namespace corrmatch {

/// One vertex of the underlying network.
struct Identity {
  std::vector<Vertex> vertices;  ///< One for each graph, or `no_vertex` where the graph lacks it.
  double confidence = 0;         ///< The probability that all of them are the same.
};

/// How one graph fits what the others say together.
struct GraphFit {
  Verdict verdict = Verdict::no_match;
  std::int64_t shared_vertices = 0;  ///< That have a counterpart in another graph.
  std::int64_t shared_edges = 0;     ///< That another graph has too, without direction.
  /// Another way to place this graph that is about as good, such as its mirror image. Its `check`
  /// is a vertex of this graph.
  std::optional<Rival> rival{};
};

/// Two graphs that were matched with each other.
struct PairFit {
  std::int32_t a = 0;  ///< A position in the list of graphs.
  std::int32_t b = 0;
  Verdict verdict = Verdict::no_match;
  std::int64_t common_edges = 0;
  double kept = 0;  ///< The share of its rows that the naming keeps.
};

struct Alignment {
  /// Every vertex of every graph is in exactly one row. The rows are in the order of the first
  /// graph's vertices, then of those of the second that the first lacks, and so on.
  std::vector<Identity> rows;
  std::vector<GraphFit> graphs;
  std::vector<PairFit> pairs;
  Verdict verdict = Verdict::no_match;  ///< `matched` if every graph is, `no_match` if none fits.
  Ending ending = Ending::exhausted;
  std::int64_t resumed_matches = 0;  ///< That the store already had.
  std::string
      store_error;  ///< Why the naming could not be stored, if so. The last checkpoint stays.
  double seconds = 0;
  std::vector<std::string> notes;
};

struct AlignOptions {
  /// With a path, each finished match is kept there, and so is the naming.
  StoreOptions store{};
  /// Called on rank 0. `candidates` and `budget` count matches.
  std::function<void(const Progress&)> progress{};
  /// Polled on every rank. When it is true on any, the alignment ends with what it has.
  std::function<bool()> cancelled{};
  /// What the store's summary calls the graphs. By default "graph 1" and so on.
  std::vector<std::string> labels{};
};

/// Names the vertices of two or more graphs consistently. `time_limit` holds for the whole, and
/// the other settings for each match. A row below `min_confidence` is split into its vertices.
/// With a communicator it is collective, as `match` is.
Alignment align(std::span<const Graph> graphs, const Settings& settings = {},
                const AlignOptions& options = {}, Communicator* communicator = nullptr);

}  // namespace corrmatch
