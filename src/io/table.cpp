#include "io/table.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace corrmatch::io {
namespace {

using Words = std::pair<std::string_view, std::string_view>;

/// The documented names of the two vertex columns.
constexpr std::array<Words, 13> end_names{{
    {"source sourceid sourcenode sourcename src",
     "target targetid targetnode targetname dst dest "
     "destination tgt trg"},
    {"from fromid fromnode fromnodeid", "to toid tonode tonodeid"},
    {"node1", "node2"},
    {"nodea", "nodeb"},
    {"vertex1", "vertex2"},
    {"id1", "id2"},
    {"v1", "v2"},
    {"x1", "x2"},
    {"protein1", "protein2"},
    {"gene1", "gene2"},
    {"interactora", "interactorb"},
    {"sender", "receiver recipient"},
    {"a", "b"},
}};

/// Words that name a column more often than a vertex.
constexpr std::string_view column_words =
    "id name label node vertex user person friend follower followee followed gene protein author "
    "actor character parent child start end head tail left right first second origin source "
    "target from to src dst destination pre post ego alter citing cited item col column x y u v i "
    "j";

/// Rows that are compared with the first.
constexpr int sample_rows = 1000;

std::string plain_name(std::string_view field) {
  std::string name = lower(field);
  std::erase_if(name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return name;
}

/// "node" for "Node_12".
std::string stem(std::string_view field) {
  const std::string name = plain_name(field);
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

template <class Test>
bool any_later(Rows rows, const Test& test) {
  for (int i = 0; i < sample_rows && rows.next(); ++i) {
    if (!rows.doubtful() && test(rows)) return true;
  }
  return false;
}

/// Whether later rows have the same name, or one that differs only in a final number.
bool recurs(const Rows& rows, std::string_view name) {
  const std::string wanted = stem(name);
  const auto same = [&](std::string_view other) {
    return other == name || (!wanted.empty() && stem(other) == wanted);
  };
  return any_later(rows, [&](const Rows& row) { return same(row[0]) || same(row[1]); });
}

/// "node1 node2" and "a b" may just as well be the first edge.
bool is_header(const Rows& row, const Rows& below) {
  const Header header(row);
  const auto ends = header.ends();
  if (!ends) return false;
  if (std::any_of(row.fields().begin(), row.fields().end(), is_numeric)) return false;
  const std::string& name = header.names[ends->first];
  if (name == "a") {
    return header.find("confidence score similarity weight probability layer type").has_value();
  }
  const bool serial = name.ends_with('1') || name == "nodea";
  return !serial || row.size() > 2 ||
         !(recurs(below, row[ends->first]) || recurs(below, row[ends->second]));
}

/// NumPy and SNAP put the header in the last comment above the data.
Header commented_header(const Rows& rows) {
  std::string_view rest = rows.rest();
  std::string_view comment;
  while (!rest.empty()) {
    const std::string_view line = trim(take_line(rest));
    if (!line.empty() && !is_marked(line)) break;
    if (!line.empty()) comment = line.substr(1);
  }
  Rows row(rows.text(), comment, rows.separator());
  Rows data = rows;
  while (data.next_data() && data.size() < 2) continue;
  const bool fits = row.next() && row.size() == data.size() && is_header(row, data);
  return fits ? Header(row) : Header();
}

/// Moves `table.rows` past a documented header and the title above it, if there is one.
void find_header(Table& table) {
  Rows row = table.rows;
  std::vector<std::string_view> above;
  for (int count = 0; count <= max_title_rows && row.next(); ++count) {
    if (is_header(row, row)) {
      // Edges above a row like "source target" show that it is an edge too.
      if (std::find(above.begin(), above.end(), row[0]) != above.end()) break;
      if (count > 0) above.insert(above.end(), {row[0], row[1]});
      const auto is_vertex = [&](std::string_view name) {
        return !name.empty() && any_later(row, [&](const Rows& later) {
          return later[0] == name || later[1] == name;
        });
      };
      if (std::any_of(above.begin(), above.end(), is_vertex)) break;
      table.header = Header(row);
      table.rows = row;
      table.title_rows = count;
      return;
    }
    if (row.size() == 2 || (row.size() == 3 && is_numeric(row[2]))) {
      above.push_back(row[0]);
    }
  }
  table.header = commented_header(table.rows);
}

/// pandas and R leave the corner above their row names empty, and pandas numbers unnamed columns.
bool is_data_frame_header(const Rows& row) {
  const auto has_text = [](const Rows& later) { return !is_numeric(later[0]) && later.size() > 1; };
  const auto has_number = [](const Rows& later) {
    return is_numeric(later[0]) || is_numeric(later[1]);
  };
  if (row[0] == "0" && row[1] == "1")
    return any_later(row, has_text) && !any_later(row, has_number);
  const bool names = !row[1].empty() && !is_numeric(row[1]) && !is_numeric(row[2]);
  return row.size() > 2 && row[0].empty() && (names || (row[1] == "0" && row[2] == "1")) &&
         any_later(row, [](const Rows& later) { return !later[0].empty(); }) &&
         !any_later(row, [](const Rows& later) { return later[0].empty(); });
}

/// R's write.table numbers its rows from 1 and gives that column no place in the header.
bool has_unnamed_row_numbers(const Table& table) {
  Rows row = table.rows;
  return row.next() && row[0] == "1" && row.size() == table.header.names.size() + 1 &&
         !any_later(row, [&](const Rows& later) { return later.size() != row.size(); });
}

/// Past the columns at the left that hold row names or nothing.
std::size_t first_used_column(const Table& table) {
  const std::vector<std::string>& names = table.header.names;
  if (names.size() > 2 && names[0].empty() && !names[1].empty()) return 1;
  std::size_t used = std::numeric_limits<std::size_t>::max();
  const bool reached_left = any_later(table.rows, [&](const Rows& row) {
    std::size_t column = 0;
    while (row[column].empty()) ++column;
    used = std::min(used, column);
    return used == 0;
  });
  return reached_left || used == std::numeric_limits<std::size_t>::max() ? 0 : used;
}

bool is_column_word(std::string_view field) {
  std::string name = stem(field);
  if (is_among(name, column_words)) return true;
  for (const std::string_view suffix : {"id", "name", "a", "b"}) {
    if (name.ends_with(suffix) &&
        is_among(name.substr(0, name.size() - suffix.size()), column_words)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Header::Header(const Rows& row) {
  for (const std::string_view field : row.fields()) names.push_back(plain_name(field));
}

std::optional<std::size_t> Header::find(std::string_view wanted) const {
  while (!wanted.empty()) {
    const auto found = std::find(names.begin(), names.end(), take_word(wanted));
    if (found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

std::optional<std::pair<std::size_t, std::size_t>> Header::ends() const {
  for (const auto& [first_names, second_names] : end_names) {
    const auto first = find(first_names);
    const auto second = find(second_names);
    if (first && second) return std::pair(*first, *second);
  }
  return std::nullopt;
}

std::size_t Table::column(const std::string& choice) const {
  if (const auto number = to_integer(choice); number && *number >= 1) return *number - 1;
  if (const auto named = header.find(plain_name(choice))) return *named;
  throw InputError(rows.text().file(), "no column is named " + cite(choice));
}

Table open_table(Rows rows, const ReadOptions& options) {
  Table table{.rows = std::move(rows), .header = {}};
  const auto is_name = [](const std::string& choice) {
    return !choice.empty() && !to_integer(choice);
  };
  const bool by_name = std::any_of(options.columns.begin(), options.columns.end(), is_name) ||
                       is_name(options.weight_column) || is_name(options.layer_column);
  if (options.header.value_or(true)) find_header(table);
  if (Rows top = table.rows; table.header.names.empty() && top.next() &&
                             options.header.value_or(by_name || is_data_frame_header(top))) {
    table.header = Header(top);
    table.rows = top;
  }
  if (!table.header.names.empty() && has_unnamed_row_numbers(table)) {
    table.header.names.emplace(table.header.names.begin());
  }
  if (options.columns.size() == 2) {
    table.first = table.column(options.columns[0]);
    table.second = table.column(options.columns[1]);
  } else if (!options.columns.empty()) {
    throw InputError("--columns takes two names or numbers, as in --columns 2,3");
  } else if (const auto ends = table.header.ends()) {
    std::tie(table.first, table.second) = *ends;
  } else {
    table.first = first_used_column(table);
    table.second = table.first + 1;
  }
  return table;
}

bool begins_like_header(const Table& table) {
  Rows top = table.rows;
  top.next_data();
  const std::string_view first = top[table.first];
  const std::string_view second = top[table.second];
  if (!any_later(top, [](const Rows&) { return true; })) return false;
  const auto word_over_numbers = [&](std::size_t column) {
    const auto has = [&](bool numeric) {
      return any_later(top, [&](const Rows& row) {
        return !row[column].empty() && is_numeric(row[column]) == numeric;
      });
    };
    return !top[column].empty() && !is_numeric(top[column]) && has(true) && !has(false);
  };
  if (is_numeric(first) && is_numeric(second)) return false;
  if (top.size() > 2 && !is_numeric(first) && !is_numeric(second) && word_over_numbers(2)) {
    return true;
  }
  if (recurs(top, first) || (!second.empty() && recurs(top, second))) return false;
  // A title stands alone, with an empty row under it.
  std::string_view below = top.rest();
  const bool set_apart = take_line(below).find_first_not_of(" \t,;") == std::string_view::npos;
  if (top.size() == 1 && set_apart && first.find(' ') != std::string_view::npos) return true;
  if (word_over_numbers(table.first) && (second.empty() || word_over_numbers(table.second))) {
    return true;
  }
  return first.size() > 1 && is_column_word(first) && is_column_word(second);
}

}  // namespace corrmatch::io
