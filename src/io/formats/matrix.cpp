// Dense adjacency matrices as tables. Zero is no edge.
#include <fmt/format.h>

#include <cmath>
#include <set>

#include "io/formats/entries.hpp"
#include "io/formats/formats.hpp"
#include "io/repeats.hpp"
#include "io/table.hpp"

namespace corrmatch::io {
namespace {

/// Where the numbers are in a table that may have names above them and to their left.
struct Layout {
  Rows data;                             ///< Before the first row of numbers.
  std::vector<std::string_view> labels;  ///< Of the columns.
  std::size_t size = 0;
  std::size_t skip = 0;  ///< 1 if each row begins with its name.
};

/// Passes over rows of one word or sentence.
Rows past_title(Rows rows) {
  for (Rows row = rows; row.next() && row.size() == 1 && !is_numeric(row[0]);) rows = row;
  return rows;
}

/// Whether rows of numbers begin with the names in the first row. Such a table is meant as a
/// matrix even if it is faulty, and then gets a matrix's errors.
bool has_row_names(Rows row) {
  constexpr std::size_t sample_rows = 20;
  if (!row.next() || (!row[0].empty() && is_numeric(row[1]))) return false;
  const Header header(row);
  std::set<std::string> found;
  for (std::size_t i = 0; i < sample_rows && row.next(); ++i) {
    if (i > header.names.size()) return false;  // Too long even for a matrix with totals.
    const std::string name = Header(row).names.front();
    if (!name.empty() && is_numeric(row[1]) && header.find(name)) found.insert(name);
  }
  return found.size() >= 2 && header.names.size() > 2;
}

/// The layout, if the rows are as many as the columns.
std::optional<Layout> find_layout(const Rows& rows, std::optional<bool> header) {
  Rows top = rows;
  if (!top.next()) return std::nullopt;
  const std::size_t most = top.size() + 1;
  std::size_t below = 0;
  std::size_t width = 0;
  for (Rows row = top; below <= most && row.next(); ++below) width = std::max(width, row.size());
  const auto& fields = top.fields();
  const bool numbers = std::all_of(fields.begin(), fields.end(), is_numeric);
  if (!header.value_or(false) && numbers && below + 1 == top.size()) {
    return Layout{rows, {}, top.size(), 0};
  }
  if (!header.value_or(true) || below == 0 || width > below + 1) return std::nullopt;
  if (top.size() != below && top.size() != below + 1) return std::nullopt;
  Layout layout{top, {fields.end() - static_cast<std::ptrdiff_t>(below), fields.end()}, below};
  Rows first = top;
  first.next();
  layout.skip = top.size() > below || width > below || !is_numeric(first[0]) ? 1 : 0;
  return layout;
}

/// A few edges with weights also make a square of numbers, so a small one must look like a graph.
bool looks_like_adjacency(const Layout& layout) {
  constexpr std::size_t widest_edge_list = 6;
  if (layout.size > widest_edge_list) return true;
  std::vector<Entry> entries;
  Rows row = layout.data;
  bool named_alike = layout.skip == 1;
  for (Vertex u = 0; row.next(); ++u) {
    named_alike = named_alike && row[0] == layout.labels[u];
    if (layout.skip == 0 && row.size() != layout.size) return false;
    for (std::size_t v = 0; v < layout.size; ++v) {
      const std::string_view field = row[layout.skip + v];
      if (!field.empty() && !is_numeric(field)) return false;
      const auto value = static_cast<float>(to_number(field).value_or(field.empty() ? 0 : 2));
      if (std::isnan(value)) return false;
      if (value != 0) entries.push_back({u, static_cast<Vertex>(v), value});
    }
  }
  if (layout.skip == 1) return named_alike && layout.size >= 2;
  const auto all = [&](auto test) { return std::all_of(entries.begin(), entries.end(), test); };
  const bool hollow = all([](Entry entry) { return entry.row != entry.column; });
  const bool binary = all([](Entry entry) { return entry.value == 1; });
  if (layout.size < 4) return layout.size == 3 && (binary || (hollow && is_symmetric(entries)));
  return hollow || binary || is_symmetric(entries);
}

}  // namespace

bool is_symmetric(std::span<const Entry> entries) {
  Symmetry symmetry;
  for (const auto [row, column, value] : entries) symmetry.add(row, column, value);
  return symmetry.holds();
}

void add_entries(std::span<const Entry> entries, Draft& draft) {
  draft.directed = draft.options.directed.value_or(false) || !is_symmetric(entries);
  const bool weighted =
      draft.wants_weights() ||
      std::any_of(entries.begin(), entries.end(), [](Entry entry) { return entry.value != 1; });
  for (const auto [row, column, value] : entries) {
    if (!*draft.directed && row > column) continue;
    draft.edges.push_back({row, column});
    if (weighted) draft.set_weight(value);
  }
}

bool is_matrix(const Rows& rows) {
  const Rows table = past_title(rows);
  Rows top = table;
  top.next();
  const Header header(top);
  const auto ends = header.ends();
  if (ends && !ends->serial && ends->known) return false;
  if (has_row_names(table)) return true;
  const bool has_words = top.next() && !top[1].empty() && !is_numeric(top[1]);
  if (ends && (!ends->serial || has_words)) return false;
  const std::optional<Layout> layout = find_layout(rows, std::nullopt);
  return layout && looks_like_adjacency(*layout);
}

void parse_matrix(const Text& text, Draft& draft) {
  const Rows rows = past_title(open_rows(text, draft.options.separator));
  const auto layout = find_layout(rows, draft.options.header);
  if (!layout)
    throw InputError(text.file(), "this adjacency matrix does not have as many rows as columns");
  const auto size = static_cast<Vertex>(layout->size);
  if (layout->labels.empty()) draft.number_vertices(size, 0);
  for (const std::string_view label : layout->labels) {
    const Vertex next = draft.names.size();
    if (label.empty() || draft.names.add(label) != next) {
      layout->data.fail("the column name " + cite(label) + " is empty or repeated");
    }
  }
  std::vector<Entry> entries;
  std::vector<bool> seen(size);
  Rows row = layout->data;
  for (Vertex place = 0; row.next(); ++place) {
    const Vertex u = layout->skip == 1 ? draft.names.find(row[0]) : place;
    if (u == no_vertex || seen[u]) {
      row.fail("the row name " + cite(row[0]) + " is repeated, or is not a column's name");
    }
    seen[u] = true;
    const std::size_t width = layout->size + layout->skip;
    if (row.size() > width || (row.size() < width && row.separator() == blanks)) {
      row.fail(fmt::format("this row has {} fields, not {}", row.size(), width));
    }
    for (std::size_t column = layout->skip; column < row.size(); ++column) {
      if (row[column].empty() || row[column] == "0") continue;
      const auto value = static_cast<float>(row.number(column, "entry"));
      if (value != 0) entries.push_back({u, static_cast<Vertex>(column - layout->skip), value});
    }
  }
  add_entries(entries, draft);
}

}  // namespace corrmatch::io
