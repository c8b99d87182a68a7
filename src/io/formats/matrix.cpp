// Dense adjacency matrices, as a table or as NumPy's .npy. Zero is no edge. A symmetric matrix is
// undirected, and one of zeros and ones is unweighted.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "io/formats/formats.hpp"
#include "io/table.hpp"

namespace corrmatch::io {
namespace {

struct Entry {
  Vertex row;
  Vertex column;
  float value;
  friend bool operator==(const Entry&, const Entry&) = default;
  friend bool operator<(const Entry& x, const Entry& y) {
    return std::pair(x.row, x.column) < std::pair(y.row, y.column);
  }
};

bool is_symmetric(std::vector<Entry> entries) {
  std::vector<Entry> mirrored = entries;
  for (Entry& entry : mirrored) std::swap(entry.row, entry.column);
  std::sort(entries.begin(), entries.end());
  std::sort(mirrored.begin(), mirrored.end());
  return entries == mirrored;
}

void add_entries(const std::vector<Entry>& entries, Draft& draft) {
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

template <class T>
double load(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

using Loader = double (*)(const char*);

Loader loader_for(std::string_view type) {
  const std::pair<std::string_view, Loader> loaders[] = {
      {"b1", load<std::uint8_t>},  {"u1", load<std::uint8_t>},  {"i1", load<std::int8_t>},
      {"u2", load<std::uint16_t>}, {"i2", load<std::int16_t>},  {"u4", load<std::uint32_t>},
      {"i4", load<std::int32_t>},  {"u8", load<std::uint64_t>}, {"i8", load<std::int64_t>},
      {"f4", load<float>},         {"f8", load<double>}};
  for (const auto& [name, loader] : loaders) {
    if (name == type) return loader;
  }
  return nullptr;
}

/// In "{'shape': (3, 3), ...}", the text between the next `open` and `close` after the key.
std::string_view npy_field(std::string_view header, std::string_view key, char open, char close) {
  for (const std::string_view mark : {key, std::string_view(&open, 1)}) {
    const std::size_t found = header.find(mark);
    if (found == std::string_view::npos) return {};
    header.remove_prefix(found + mark.size());
  }
  return trim(header.substr(0, header.find(close)));
}

}  // namespace

bool is_matrix(const Rows& rows) {
  const Rows table = past_title(rows);
  Rows top = table;
  top.next();
  if (const auto ends = Header(top).ends();
      ends && lower(top[ends->first]) != "a" && !lower(top[ends->first]).ends_with('1')) {
    return false;
  }
  if (has_row_names(table)) return true;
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

void parse_npy(std::string_view bytes, Draft& draft) {
  static_assert(std::endian::native == std::endian::little);
  const auto require = [&](bool holds, const std::string& cause) {
    if (!holds) throw InputError(draft.file, cause);
  };
  require(bytes.size() >= 12 && bytes.starts_with("\x93NUMPY"), "this is not a .npy file");
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const auto length = static_cast<std::size_t>(start == 10 ? load<std::uint16_t>(&bytes[8])
                                                           : load<std::uint32_t>(&bytes[8]));
  const std::string_view header = bytes.substr(start, length);
  const std::string_view data = bytes.substr(start + header.size());
  const std::string_view type = npy_field(header, "'descr'", '\'', '\'');
  const Loader value_at = type.empty() || type[0] == '>' ? nullptr : loader_for(type.substr(1));
  require(value_at != nullptr,
          "the array's type " + cite(type) + " is not read: save it with .astype(float)");
  const std::string_view shape = npy_field(header, "'shape'", '(', ')');
  const std::size_t comma = shape.find(',');
  const std::int64_t size = to_integer(shape.substr(0, comma)).value_or(-1);
  require(size >= 0 && size <= max_vertices && comma != std::string_view::npos &&
              to_integer(trim(shape.substr(comma + 1))) == size,
          "an adjacency matrix is square, and this array has the shape " + cite(shape));
  const std::int64_t item = type.back() - '0';
  require(std::ssize(data) == size * size * item, "the array's data does not fit its shape");
  const bool by_columns = npy_field(header, "'fortran_order'", ':', ',') == "True";
  std::vector<Entry> entries;
  for (Vertex u = 0; u < size; ++u) {
    for (Vertex v = 0; v < size; ++v) {
      const auto value = static_cast<float>(value_at(&data[(u * size + v) * item]));
      if (value == 0) continue;
      const Entry entry =
          entries.emplace_back(by_columns ? Entry{v, u, value} : Entry{u, v, value});
      if (std::isfinite(value)) continue;
      require(false, fmt::format("the entry [{}, {}] is not finite", entry.row, entry.column));
    }
  }
  draft.number_vertices(static_cast<Vertex>(size), 0);
  add_entries(entries, draft);
}

}  // namespace corrmatch::io
