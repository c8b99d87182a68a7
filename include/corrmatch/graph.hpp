// Graphs as corrmatch holds them: immutable, in compressed rows, and cheap to copy.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corrmatch/array.hpp"

namespace corrmatch {

using Vertex = std::int32_t;
inline constexpr Vertex no_vertex = -1;

/// The most arcs in one graph. An undirected edge is two arcs.
inline constexpr std::int64_t max_arcs = std::numeric_limits<std::int32_t>::max();

/// A vertex of graph A and a vertex of graph B.
struct Pair {
  Vertex a = no_vertex;
  Vertex b = no_vertex;
  friend bool operator==(const Pair&, const Pair&) = default;
};

struct ScoredPair {
  Vertex a = no_vertex;
  Vertex b = no_vertex;
  double score = 0;
  friend bool operator==(const ScoredPair&, const ScoredPair&) = default;
};

/// For each vertex of A, its partner in B or `no_vertex`. One-to-one.
using Matching = std::vector<Vertex>;

/// A sparse matrix by rows. The targets of a row are sorted and distinct.
struct Adjacency {
  Array<std::uint32_t> offsets;  ///< One more than the rows.
  Array<Vertex> targets;
  Array<float> weights;  ///< One for each target, or none when all are 1.

  Vertex size() const { return offsets.empty() ? 0 : static_cast<Vertex>(offsets.size() - 1); }
  std::int64_t arcs() const { return static_cast<std::int64_t>(targets.size()); }
  Vertex degree(Vertex u) const { return static_cast<Vertex>(offsets[u + 1] - offsets[u]); }
  std::span<const Vertex> neighbours(Vertex u) const {
    return {targets.data() + offsets[u], targets.data() + offsets[u + 1]};
  }
  /// The weight at a position of `targets`.
  float weight(std::size_t arc) const { return weights.empty() ? 1.0F : weights[arc]; }
  /// The position of (u, v) in `targets`, or -1.
  std::int64_t find(Vertex u, Vertex v) const {
    const Vertex* last = targets.data() + offsets[u + 1];
    const Vertex* found = std::lower_bound(targets.data() + offsets[u], last, v);
    return found != last && *found == v ? found - targets.data() : -1;
  }
};

/// The edges of one type. In an undirected graph, `out` and `in` are the same symmetric matrix.
struct Layer {
  std::string name;
  Adjacency out;
  Adjacency in;
};

/// The users' names of the vertices, end to end in one buffer.
struct Names {
  Array<std::uint64_t> offsets;  ///< One more than the names.
  Array<char> text;

  bool empty() const { return offsets.empty(); }
  std::string_view operator[](Vertex u) const {
    return {text.data() + offsets[u], text.data() + offsets[u + 1]};
  }
};

/// One thing that is known of each vertex: a text, a number or a vector. `corrmatch/attributes.hpp`
/// makes them. Attributes of two graphs correspond by name.
struct Attribute {
  std::string name;
  Names texts{};            ///< An empty one is a gap. There are none if it has numbers.
  Array<double> numbers{};  ///< `width` for each vertex. NaN is a gap.
  std::int32_t width = 1;
  /// Whether a match uses it unasked. Those that came in a graph's own file are only carried along.
  bool evidence = true;

  bool is_text() const { return !texts.empty(); }
  std::span<const double> numbers_of(Vertex u) const {
    return {numbers.data() + static_cast<std::size_t>(u) * width, static_cast<std::size_t>(width)};
  }
};

struct Graph {
  Adjacency skeleton;         ///< All edges, without direction, weight or type. Symmetric.
  std::vector<Layer> layers;  ///< At least one. A plain graph's layer shares the skeleton's arrays.
  bool directed = false;
  bool weighted = false;
  Names names;  ///< Empty when the vertices are known by number.
  std::vector<Attribute> attributes{};

  Vertex size() const { return skeleton.size(); }
  /// Edges, or arcs if directed, summed over the layers.
  std::int64_t edges() const;
  /// The vertex's name, or its number when there are no names.
  std::string name(Vertex u) const;
};

struct Edge {
  Vertex from = 0;
  Vertex to = 0;
};

/// Edges in any order, as a reader or a program collects them.
struct EdgeList {
  Vertex vertices = 0;
  std::vector<Edge> edges{};
  std::vector<float> weights{};            ///< One for each edge, or none.
  std::vector<std::uint16_t> layers{};     ///< For each edge an index into `layer_names`, or none.
  std::vector<std::string> layer_names{};  ///< Layers of two graphs correspond by name.
  bool directed = false;
  Names names{};
  std::vector<Attribute> attributes{};
};

/// What `make_graph` left out.
struct Dropped {
  std::int64_t self_loops = 0;
  std::int64_t repeated_edges = 0;
};

/// Builds a graph in linear time. Self-loops are dropped. A repeated edge counts once, with the sum
/// of its weights; without direction, (v, u) repeats (u, v). Throws `InputError` for a vertex out
/// of range, a weight that is not finite, an attribute that `set_attribute` refuses, or more than
/// `max_arcs` arcs.
Graph make_graph(EdgeList list, Dropped* dropped = nullptr);

/// The graph's edges, each once, so that `make_graph(edge_list(g))` equals `g`.
EdgeList edge_list(const Graph& graph);

}  // namespace corrmatch
