// Formats in which a row is a vertex and its neighbours: Cytoscape's SIF, which has the type of the
// edges between them, and NetworkX's adjacency lists.
#include "io/formats/formats.hpp"
#include "io/table.hpp"

namespace corrmatch::io {
namespace {

void read_lists(Rows row, bool typed, Draft& draft) {
  while (row.next()) {
    // SIF has no comments, so "#tag" is a name there.
    if (row.doubtful() && (!typed || row.size() < 3)) continue;
    if (row[0].empty()) row.fail("the row has no vertex name in its first field");
    if (typed && row.size() == 2) row.fail("expected a name, an edge type and further names");
    const Vertex from = draft.names.add(row[0]);
    for (std::size_t column = typed ? 2 : 1; column < row.size(); ++column) {
      if (row[column].empty()) continue;
      draft.edges.push_back({from, draft.names.add(row[column])});
      if (typed) draft.set_layer(row[1]);
    }
  }
}

}  // namespace

void parse_sif(const Text& text, Draft& draft) {
  // Cytoscape's rule: if there is a tab, names may hold spaces.
  const bool tabs = trim(text.body()).find('\t') != std::string_view::npos;
  const std::string& chosen = draft.options.separator;
  read_lists(open_rows(text, chosen.empty() ? (tabs ? "tab" : "space") : chosen), true, draft);
}

void parse_adjacency_list(const Text& text, Draft& draft) {
  read_lists(open_rows(text, draft.options.separator), false, draft);
}

}  // namespace corrmatch::io
