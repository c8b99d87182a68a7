// Which columns of a table make its edges. Files and data frames share these rules.
#pragma once

#include <optional>
#include <string>

#include "io/repeats.hpp"
#include "io/table.hpp"

namespace corrmatch::io {

struct EdgeColumns {
  std::size_t first = 0;
  std::size_t second = 1;
  std::optional<std::size_t> weight{};
  std::optional<std::size_t> layer{};
  std::optional<std::size_t> direction{};  ///< Gephi's "Type" gives each edge's.
  /// Cytoscape has both ends in one column, `first`, as "x (kind) y". This one has the kind.
  std::optional<std::size_t> joint{};
  std::string weight_label{};  ///< Of PSI-MI's weights, such as "miscore:" in "miscore:0.5|pv:1".
  bool directed = false;       ///< By the names of the ends.
  bool dashes = false;         ///< "-" is a missing end, as in the exports of databases.
  Repeats repeats = Repeats::counts;
  std::string note{};  ///< Says which were taken. Empty if there was nothing to choose.
};

/// `weighted` is the file's own word that the column after the ends is the weight.
EdgeColumns choose_edge_columns(const Table& table, const ReadOptions& options, bool weighted);

/// Throws `InputError`, with the columns listed, for a wide table whose ends cannot be told.
void check_ends(const Table& table, const ReadOptions& options);

/// The number with this label, in a field such as "miscore:0.5|pv:1". Empty if there is none.
std::string_view labelled_value(std::string_view field, std::string_view label);

}  // namespace corrmatch::io
