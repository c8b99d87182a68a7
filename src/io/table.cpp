#include "io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace corrmatch::io {
namespace {

/// Rows that are compared with the first.
constexpr int sample_rows = 1000;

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

/// Whether the column has a word at its top, and only numbers below.
bool is_word_over_numbers(const Rows& top, const Rows& below, std::size_t column) {
  const auto has = [&](bool numeric) {
    return any_later(below, [&](const Rows& row) {
      return !row[column].empty() && is_numeric(row[column]) == numeric;
    });
  };
  return !top[column].empty() && !is_numeric(top[column]) && !has(false) && has(true);
}

template <class Test>
bool any_column(const Rows& row, const Test& test) {
  constexpr std::size_t most = 64;
  for (std::size_t column = 0; column < std::min(row.size(), most); ++column) {
    if (test(column)) return true;
  }
  return false;
}

/// Whether a field could be a title: it begins with a letter, and no later row has it.
bool is_title(const Rows& top, const Rows& below, std::size_t column) {
  const std::string name = plain_name(top[column]);
  return !name.empty() && !is_numeric(name.substr(0, 1)) && !any_later(below, [&](const Rows& row) {
    return std::ranges::find(row.fields(), top[column]) != row.fields().end() &&
           row.line() != top.line();
  });
}

/// As "enzyme_a" has, and "HLA-A" and "CDK1" have not.
bool has_mark_apart(std::string_view field) {
  return field.size() > 2 && field.find_last_of(" _") == field.size() - 2;
}

/// Whether later rows have ends like these, as "gene_c" is like "gene_a".
bool stem_recurs(const Ends& ends, const Rows& below) {
  return any_later(below, [&](const Rows& row) {
    return plain_name(row[ends.first]).starts_with(ends.stem) ||
           plain_name(row[ends.second]).starts_with(ends.stem);
  });
}

/// Cytoscape's table of edges has no columns for the ends, and names each edge "x (kind) y".
std::optional<std::pair<std::size_t, std::size_t>> joint_columns(const Header& header,
                                                                 const Rows& below) {
  const auto name = header.find("name sharedname");
  const auto kind = header.find("interaction sharedinteraction");
  const auto is_joint = [&](const Rows& row) {
    return row[*name].find(fmt::format(" ({}) ", row[*kind])) != std::string_view::npos;
  };
  if (!name || !kind || !any_later(below, is_joint)) return std::nullopt;
  return std::pair(*name, *kind);
}

/// "node1 node2", "CDK1 CDK2" and "a b" may just as well be the first edge.
bool is_header(const Rows& row, const Rows& below) {
  if (std::any_of(row.fields().begin(), row.fields().end(), is_numeric)) return false;
  const Header header(row);
  const auto ends = find_ends(header.titles);
  if (!ends) return joint_columns(header, below).has_value();
  if (!ends->serial) return ends->known || is_title(row, below, ends->first);
  if (header.find("confidence score similarity weight probability layer type relation predicate"))
    return true;
  const auto is_end = [&](std::size_t i) { return i == ends->first || i == ends->second; };
  const auto over_numbers = [&](std::size_t i) { return is_word_over_numbers(row, below, i); };
  const auto titled = [&](std::size_t i) { return !is_end(i) && is_title(row, below, i); };
  if (!ends->known || ends->stem.empty()) {
    if (!is_title(row, below, ends->first) || !is_title(row, below, ends->second)) return false;
    const bool all_titled =
        row.size() > 2 && !any_column(row, [&](std::size_t i) { return !is_end(i) && !titled(i); });
    const bool like_edge = ends->first + ends->second == 1 && !has_mark_apart(row[ends->first]);
    if (all_titled && !like_edge && !ends->stem.empty() && !stem_recurs(*ends, below)) return true;
    return (over_numbers(ends->first) && over_numbers(ends->second)) ||
           any_column(row, [&](std::size_t i) { return titled(i) && over_numbers(i); });
  }
  return !stem_recurs(*ends, below) || any_column(row, titled);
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

}  // namespace

Header::Header(const Rows& row) : titles(row.fields().begin(), row.fields().end()) {
  for (const std::string& title : titles) names.push_back(plain_name(title));
}

std::optional<std::size_t> Header::find(std::string_view wanted) const {
  while (!wanted.empty()) {
    const auto found = std::find(names.begin(), names.end(), take_word(wanted));
    if (found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

std::optional<Ends> Header::ends() const {
  std::optional<Ends> ends = find_ends(titles);
  return ends && (ends->known || !ends->serial) ? ends : std::nullopt;
}

std::size_t Table::column(const std::string& choice) const {
  if (const auto number = to_integer(choice); number && *number >= 1) return *number - 1;
  if (const auto found = header.find(plain_name(choice))) return *found;
  throw InputError(
      rows.text().file(),
      fmt::format("no column is named {}{}{}", cite(choice),
                  header.titles.empty() ? "" : ". The columns are ", numbered_list(header.titles)));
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
    table.header.titles.emplace(table.header.titles.begin());
  }
  if (options.columns.size() == 2) {
    table.first = table.column(options.columns[0]);
    table.second = table.column(options.columns[1]);
  } else if (!options.columns.empty()) {
    throw InputError("--columns takes two names or numbers, as in --columns 2,3");
  } else if (const auto ends = find_ends(table.header.titles)) {
    table.first = ends->first;
    table.second = ends->second;
    table.named = true;
  } else if (const auto joint = joint_columns(table.header, table.rows)) {
    table.first = table.second = joint->first;
    table.joint = joint->second;
    table.named = true;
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
  const auto word_over_numbers = [&](std::size_t i) { return is_word_over_numbers(top, top, i); };
  if (is_numeric(first) && is_numeric(second)) return false;
  if (top.size() > 2 && !is_numeric(first) && !is_numeric(second) && word_over_numbers(2)) {
    return true;
  }
  if (top.size() > 2 && !any_column(top, [&](std::size_t i) { return !is_title(top, top, i); })) {
    constexpr std::size_t words_by_chance = 4;
    const auto tells = [&](std::size_t i) {
      return word_over_numbers(i) || (i >= 2 && top[i].size() > 1 && is_column_word(top[i]));
    };
    if (top.size() > words_by_chance || any_column(top, tells)) return true;
  }
  if (recurs(top, first) || (!second.empty() && recurs(top, second))) return false;
  // Pasting from a page can put no-break spaces between a header's words.
  if (top.size() == 1 && first.find("\u00a0") != std::string_view::npos) return true;
  // A title stands alone, with an empty row under it.
  std::string_view below = top.rest();
  const bool set_apart = take_line(below).find_first_not_of(" \t,;") == std::string_view::npos;
  if (top.size() == 1 && set_apart && first.find(' ') != std::string_view::npos) return true;
  if (word_over_numbers(table.first) && (second.empty() || word_over_numbers(table.second))) {
    return true;
  }
  const auto ends = find_ends(Header(top).titles);
  if (ends && has_mark_apart(first) && !stem_recurs(*ends, top)) return true;
  return first.size() > 1 && is_column_word(first) &&
         (is_column_word(second) || word_over_numbers(table.second));
}

}  // namespace corrmatch::io
