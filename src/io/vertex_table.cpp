// One pass parses the numbers. The columns that turn out to hold something else get a second.
#include "io/vertex_table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <set>

#include "io/cells.hpp"
#include "io/name_table.hpp"
#include "io/table.hpp"

namespace corrmatch::io {
namespace {

/// Rows that show the shape of a table.
constexpr int sampled_rows = 200;
/// Vertices that have no row take no room in the file, so a small one could ask for gigabytes.
constexpr std::size_t free_cells = 100'000'000;

bool is_name_word(std::string_view field) {
  return is_among(lower(field), "name names id node vertex label");
}

class VertexTable {
 public:
  VertexTable(const Text& text, const Graph& graph)
      : names_(graph), data_(open_rows(text, "")), lines_(graph.size()) {
    find_header();
    find_name_column();
    if (header_.size() * lines_.size() > free_cells + text.body().size()) {
      throw InputError(text.file(), fmt::format("{} columns are too many for so few rows of {} "
                                                "vertices",
                                                header_.size(), lines_.size()));
    }
  }

  std::vector<Attribute> read(std::vector<std::string>& notes) {
    std::vector<std::vector<double>> numbers = read_numbers(notes);
    std::vector<std::vector<std::string_view>> cells(header_.size());
    bool any_other = false;
    for (const std::size_t column : columns_) {
      const auto is_gap = [](double x) { return std::isnan(x); };
      if (!std::ranges::all_of(numbers[column], is_gap)) continue;
      cells[column].resize(lines_.size());
      any_other = true;
    }
    for (Rows row = data_; any_other && row.next();) {
      const Vertex u = vertex_of(row);
      for (const std::size_t column : columns_) {
        if (u != no_vertex && !cells[column].empty()) cells[column][u] = trim(row[column]);
      }
    }
    std::vector<Attribute> attributes;
    for (const std::size_t column : columns_) {
      attributes.push_back(cells[column].empty()
                               ? number_attribute(header_[column], std::move(numbers[column]))
                               : attribute_of(header_[column], cells[column]));
    }
    return attributes;
  }

 private:
  Vertex vertex_of(const Rows& row) const {
    const std::string_view name = row[name_column_];
    const Vertex u = names_.find(name);
    if (u != no_vertex) return u;
    // A spreadsheet keeps a name as text with ="007", and pandas turns 7 into 7.0.
    if (name.size() > 3 && name.starts_with("=\"") && name.ends_with('"'))
      return names_.find(name.substr(2, name.size() - 3));
    return name.ends_with(".0") ? names_.find(name.substr(0, name.size() - 2)) : no_vertex;
  }

  /// Whether the row is one of data, though a vertex may well be called "name" or "0".
  bool is_data(const Rows& top) const {
    if (vertex_of(top) == no_vertex || is_name_word(top[0])) return false;
    Rows row = top;
    while (row.next() && row[0] != top[0]) continue;
    return row.size() == 0 || row.fields() == top.fields();
  }

  /// The header is the first row that is as wide as most. Narrower ones above it are a title.
  void find_header() {
    std::vector<std::size_t> widths;
    for (Rows row = data_; std::ssize(widths) < sampled_rows && row.next();)
      widths.push_back(row.size());
    if (widths.empty() || std::ranges::max(widths) < 2) {
      throw InputError(data_.text().file(),
                       "a table of vertices needs a name and at least one "
                       "more column in each row");
    }
    const std::size_t widest = std::ranges::max(widths);
    std::erase(widths, 1);
    std::ranges::sort(widths);
    const std::size_t usual = widths[widths.size() / 2];
    Rows top = data_;
    Rows above = data_;
    for (top.next(); top.size() < usual && vertex_of(top) == no_vertex; top.next()) above = top;
    if (!is_data(top)) {
      header_.assign(top.fields().begin(), top.fields().end());
      data_ = top;
    } else if (above.size() + 1 == widest && (above.size() > 1 || widths.size() == 1 ||
                                              above[0].find(' ') == std::string_view::npos)) {
      header_.assign(above.fields().begin(), above.fields().end());
      header_.emplace(header_.begin());  // R gives its row names no place in the header.
      data_ = above;
    } else {
      for (std::size_t k = 0; k < widest; ++k) header_.push_back(fmt::format("{}", k + 1));
      data_ = above;
    }
  }

  /// The first, unless that holds row numbers or nothing.
  void find_name_column() {
    const auto finds_any = [&](std::size_t column) {
      name_column_ = column;
      Rows row = data_;
      while (row.next() && vertex_of(row) == no_vertex) continue;
      return row.size() > 0;
    };
    const bool numbered = header_.size() > 2 && header_[0].empty() && is_name_word(header_[1]);
    bool found = (numbered && finds_any(1)) || finds_any(0);
    for (std::size_t column = 1; !found && column < header_.size(); ++column) {
      found = (is_name_word(header_[column]) || (column < 3 && header_[column - 1].empty())) &&
              finds_any(column);
    }
    if (Rows row = data_; !found) {
      row.next();
      row.fail(
          fmt::format("no row begins with a vertex of the graph. This one has {}, and the "
                      "graph's names are like {}. Are the tables in the order of the graphs?",
                      cite(row[0]), cite(names_[0])));
    }
    std::set<std::string> seen;
    for (std::size_t column = 0; column < header_.size(); ++column) {
      if (column == name_column_ || header_[column].empty()) continue;
      if (!seen.insert(header_[column]).second)
        data_.fail("two columns are named " + cite(header_[column]));
      columns_.push_back(column);
    }
  }

  /// Returns whether the row is the vertex's first.
  bool check(const Rows& row, Vertex u) {
    if (row.unclosed()) row.fail("a quote is not closed");
    if (row.size() > header_.size())
      row.fail(
          fmt::format("this row has {} fields, and the header {}", row.size(), header_.size()));
    if (lines_[u].empty()) return !(lines_[u] = row.line()).empty();
    if (lines_[u] != row.line()) {
      row.fail(fmt::format("{} has other values on line {}", cite(names_[u]),
                           row.text().line_of(lines_[u])));
    }
    return false;
  }

  /// A column that holds anything else is left empty.
  std::vector<std::vector<double>> read_numbers(std::vector<std::string>& notes) {
    std::vector<std::vector<double>> numbers(header_.size());
    for (const std::size_t column : columns_)
      numbers[column].assign(lines_.size(), std::numeric_limits<double>::quiet_NaN());
    std::int64_t unknown = 0;
    std::string example;
    std::size_t found = 0;
    for (Rows row = data_; row.next();) {
      const Vertex u = vertex_of(row);
      if (u == no_vertex && !row.doubtful() && unknown++ == 0) example = cite(row[name_column_]);
      if (u == no_vertex || !check(row, u)) continue;
      ++found;
      for (const std::size_t column : columns_) {
        if (numbers[column].empty()) continue;
        const std::string_view cell = trim(row[column]);
        if (const auto number = cell_number(cell)) {
          numbers[column][u] = *number;
        } else if (row.separator() != ',' && !to_number(cell) && is_numeric(cell)) {
          numbers[column][u] = row.number(column, "value");  // With a decimal comma.
        } else {
          numbers[column] = std::vector<double>();
        }
      }
    }
    if (unknown > 0) {
      notes.push_back(fmt::format(
          "rows skipped because the graph has no such vertex: {}, such as {}", unknown, example));
    }
    if (found < lines_.size())
      notes.push_back(fmt::format("vertices that have no row: {}", lines_.size() - found));
    return numbers;
  }

  NameTable names_;
  Rows data_;                            ///< Before the first row of data.
  std::vector<std::string_view> lines_;  ///< Of each vertex.
  std::vector<std::string> header_;
  std::size_t name_column_ = 0;
  std::vector<std::size_t> columns_;  ///< That are attributes.
};

}  // namespace

std::vector<std::string> parse_vertices(const Text& text, Graph& graph) {
  std::vector<std::string> notes;
  for (Attribute& attribute : VertexTable(text, graph).read(notes))
    set_attribute(graph, std::move(attribute));
  return notes;
}

}  // namespace corrmatch::io

std::vector<std::string> corrmatch::read_vertices(const std::filesystem::path& path, Graph& graph) {
  return io::parse_vertices(io::Text(io::display_name(path), io::read_bytes(path)), graph);
}
