// What every format's parser fills, and the one place where a file's word on direction, weights
// and layers meets the user's options.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corrmatch/io.hpp"
#include "io/cells.hpp"
#include "io/name_table.hpp"
#include "io/repeats.hpp"
#include "io/text.hpp"

namespace corrmatch::io {

/// The most vertices that a file may declare by a count: ten times what a match has been run on.
inline constexpr std::int64_t max_vertices = 100'000'000;
/// Each layer costs memory for every vertex.
inline constexpr std::int64_t max_layers = 256;
/// Of lists in GML and of graphs in GraphML.
inline constexpr int max_nesting = 64;

/// The documented names of columns and attributes, the likeliest first.
inline constexpr std::string_view weight_names = "weight weights edgeweight value";
inline constexpr std::string_view layer_names = "layer interaction relation edgetype type";

class Draft {
 public:
  Draft(std::string file_name, const ReadOptions& read_options)
      : file(std::move(file_name)), options(read_options) {}

  const std::string file;
  const ReadOptions& options;
  NameTable names;
  std::vector<Edge> edges;
  VertexData vertex_data;
  std::optional<bool> directed;  ///< What the file says of an edge that does not say for itself.
  Repeats repeats = Repeats::add;
  std::int64_t graphs = 1;
  std::vector<std::string> notes;

  bool wants_layers() const { return options.layers || !options.layer_column.empty(); }
  bool wants_weights() const { return options.weighted.value_or(!options.weight_column.empty()); }
  bool discards_weights() const { return !options.weighted.value_or(true); }

  // These describe the edge that was added last. An edge with no weight has weight 1.
  void set_weight(double weight);
  void set_layer(std::string_view name);
  void set_directed(bool is_arc);

  /// Reads a count of vertices from `field`, a part of `text`.
  Vertex vertex_count(const Text& text, std::string_view field) const;
  /// Reads a vertex that is given by its place, counting from 1.
  Vertex vertex(const Text& text, std::string_view field) const {
    return static_cast<Vertex>(text.integer(field, 1, names.size(), "a vertex") - 1);
  }
  /// Names the vertices by counting from `first`.
  void number_vertices(Vertex count, Vertex first);
  /// Renames the vertices, in order, if every label is there and no two are equal.
  void use_labels(const std::vector<std::string>& labels);
  /// Records that the file has `count` graphs, and returns the index of the one to read.
  std::int64_t choose_graph(std::int64_t count);

  GraphFile finish(std::string format) &&;

 private:
  /// Settles the direction. Among arcs, an undirected edge becomes two.
  bool resolve_direction();

  std::vector<float> weights_;
  std::vector<std::uint16_t> layers_;
  NameTable layer_names_;
  std::vector<std::optional<bool>> is_arc_;
};

}  // namespace corrmatch::io
