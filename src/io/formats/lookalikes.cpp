#include "io/formats/lookalikes.hpp"

#include <cmath>
#include <set>

namespace corrmatch::io {
namespace {

constexpr int rows_tried = 200;
/// No list of edges has this many columns of nothing but numbers.
constexpr std::size_t matrix_width = 8;

/// The second column has a few words, and the third has the vertices.
bool looks_like_sif(Rows row) {
  std::set<std::string_view> first;
  std::set<std::string_view> second;
  std::set<std::string_view> third;
  for (int i = 0; i < rows_tried && row.next_data(); ++i) {
    if (row.size() == 1) continue;
    if (row.size() == 2 || is_numeric(row[1])) return false;
    first.insert(row[0]);
    second.insert(row[1]);
    third.insert(row[2]);
  }
  const auto meets_first = [&](const std::set<std::string_view>& names) {
    return std::any_of(names.begin(), names.end(), [&](auto name) { return first.contains(name); });
  };
  return second.size() * 2 <= third.size() && meets_first(third) && !meets_first(second);
}

}  // namespace

void check_not_matrix(const Table& table, const ReadOptions& options) {
  if (!options.columns.empty() || table.first != 0) return;
  Rows row = table.rows;
  while (row.next_data() && row.size() == 1) continue;
  if (row.size() >= matrix_width &&
      std::all_of(row.fields().begin(), row.fields().end(), is_numeric)) {
    row.fail(
        "these rows of numbers look like a matrix, but it is not square. For lists of "
        "neighbours give --format adjlist, and for edges --columns 1,2");
  }
}

void check_shape(const Table& table, const ReadOptions& options) {
  Rows row = table.rows;
  row.next_data();
  if (!options.header && begins_like_header(table)) {
    row.fail(cite(row.line()) +
             " looks like a header or a title. Give --header to skip it or --no-header to read "
             "it, choose the ends with --columns, or name them source and target");
  }
  if (!options.columns.empty() || table.first != 0) return;
  if (looks_like_sif(table.rows)) {
    row.fail(
        "the second column looks like edge types. Give --format sif, or --columns 1,2 if it "
        "holds vertices");
  }
}

void check_spelling(const Table& table) {
  const auto is_decorated = [](std::string_view name) {
    const std::optional<double> value = to_number(name);
    return value && !to_integer(name) && *value == std::floor(*value);
  };
  for (const auto& [plain, other] :
       {std::pair(table.first, table.second), {table.second, table.first}}) {
    Rows row = table.rows;
    std::optional<Rows> example;
    int rows = 0;
    while (rows >= 0 && rows < rows_tried && row.next_data()) {
      if (row[plain].empty() || row[other].empty()) continue;
      rows = to_integer(row[plain]) && is_decorated(row[other]) ? rows + 1 : -1;
      if (rows == 1) example = row;
    }
    if (rows > 1 && example) {
      example->fail("one column spells its numbers like " + cite((*example)[other]) +
                    " and the other does not, and names are text. Spell them alike, or give "
                    "--columns if they are different vertices");
    }
  }
}

void check_counts(const Table& table, const Draft& draft) {
  constexpr std::int64_t too_few_to_tell = 2;
  Rows row = table.rows;
  row.next_data();
  const std::int64_t edges = std::ssize(draft.edges) - 1;
  const auto vertices = to_integer(row[0]);
  const std::size_t last = row.size() == 3 && row[0] == row[1] ? 2 : 1;
  if (draft.options.header || edges <= too_few_to_tell || !vertices || row.size() != last + 1 ||
      to_integer(row[last]) != edges) {
    return;
  }
  for (Vertex u = 0; u < draft.names.size(); ++u) {
    const auto number = to_integer(draft.names[u]);
    if (!number || (*number > *vertices && *number != edges)) return;
  }
  row.fail(cite(row.line()) +
           " looks like the numbers of vertices and edges. Give --header to "
           "skip it, or --no-header to read it as an edge");
}

void check_lone_name(const Text& text, std::string_view name, const NameTable& names) {
  for (const char separator : {blanks, ',', ';'}) {
    Rows row(text, name, separator);
    const auto is_vertex = [&](std::size_t i) { return names.find(row[i]) != no_vertex; };
    const auto may_be_vertex = [&](std::size_t i) { return is_vertex(i) || to_integer(row[i]); };
    if (row.next() && row.size() >= 2 && may_be_vertex(0) && may_be_vertex(1)) {
      row.fail(
          "this row has another separator than the rest. One holds for a whole file; if the "
          "row is one name, put it in quotes");
    }
  }
}

}  // namespace corrmatch::io
