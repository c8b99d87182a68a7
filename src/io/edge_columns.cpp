#include "io/edge_columns.hpp"

#include <fmt/core.h>

#include <set>

#include "io/draft.hpp"

namespace corrmatch::io {
namespace {

/// Two ends, a weight and a time or a type are a plain list of edges.
constexpr std::size_t widest_plain = 4;
constexpr int rows_compared = 1000;

Rows first_edge(const Table& table) {
  Rows row = table.rows;
  while (row.next_data() && row.size() < 2) continue;
  return row;
}

bool has_column(const Table& table, std::size_t column) {
  for (Rows row = table.rows; row.next();) {
    if ((!row.doubtful() || is_marked(row[1])) && row.size() > column) return true;
  }
  return false;
}

std::string_view take_part(std::string_view& rest) {
  const std::string_view part = rest.substr(0, rest.find('|'));
  rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  return part;
}

/// That of IntAct's own score, or else of the first number.
std::string label_in(std::string_view field) {
  std::string label;
  while (!field.empty()) {
    const std::string_view part = take_part(field);
    const std::string_view start = part.substr(0, part.rfind(':') + 1);
    if (start.empty() || is_numeric(part.substr(0, 1))) continue;
    if (!to_number(labelled_value(part, start))) continue;
    if (label.empty() || start.ends_with("miscore:")) label = start;
  }
  return label;
}

/// The first of the column's fields for which `test` holds, or nothing. One odd row decides
/// nothing.
template <class Test>
std::string_view first_such(const Table& table, std::size_t column, const Test& test) {
  Rows row = table.rows;
  for (int i = 0; i < rows_compared && row.next_data(); ++i) {
    if (test(row[column])) return row[column];
  }
  return {};
}

std::optional<std::size_t> named_weight(const Table& table, bool wanted) {
  const Header& header = table.header;
  if (const auto usual = header.find(weight_names)) return usual;
  for (const std::string_view names : {sure_score_names, count_names}) {
    const auto found = header.find(names);
    if (found && !first_such(table, *found, is_numeric).empty()) return found;
  }
  return wanted ? header.find(score_names) : std::nullopt;
}

std::string note_on(const Table& table, const EdgeColumns& taken, std::size_t width) {
  const std::vector<std::string>& titles = table.header.titles;
  std::set<std::size_t> used;
  const auto name = [&](std::size_t column) {
    used.insert(column);
    const bool titled = column < titles.size() && !titles[column].empty();
    return titled ? cite(titles[column]) : std::to_string(column + 1);
  };
  std::string note = "columns taken: " + name(taken.first);
  if (!taken.joint) note += (taken.directed ? " to " : " and ") + name(taken.second);
  note += " as the ends";
  for (const auto& [column, meaning] : {std::pair(taken.weight, "weight"),
                                        {taken.layer, "layer"},
                                        {taken.direction, "direction"}}) {
    if (column) note += fmt::format(", {} as the {}", name(*column), meaning);
  }
  if (!titles.empty() && titles.front().empty()) used.insert(0);  // Row names.
  if (width > used.size())
    return note + "; further columns were ignored (see --columns, --weighted and --layers)";
  return titles.empty() ? "" : note;
}

/// The ends of edges are drawn from the same names, which a column of row numbers only seems to be.
bool share_names(const Table& table) {
  std::set<std::string_view> first;
  std::set<std::string_view> second;
  int rows = 0;
  bool counts_rows = true;
  std::optional<std::int64_t> before;
  for (Rows row = table.rows; rows < rows_compared && row.next_data(); ++rows) {
    first.insert(row[table.first]);
    second.insert(row[table.second]);
    const auto number = to_integer(row[table.first]);
    counts_rows = counts_rows && number && (rows == 0 || number > before);
    before = number;
  }
  const auto in_first = [&](std::string_view name) { return first.contains(name); };
  if (rows < 3) return true;
  if (counts_rows) return false;
  // A large sorted file may begin with the edges of a few vertices.
  return std::ranges::any_of(second, in_first) ||
         (rows == rows_compared && std::ssize(first) < rows);
}

}  // namespace

std::string_view labelled_value(std::string_view field, std::string_view label) {
  while (!field.empty()) {
    std::string_view part = take_part(field);
    if (!part.starts_with(label)) continue;
    part.remove_prefix(label.size());
    return part.substr(0, part.find('('));  // A remark may follow.
  }
  return {};
}

EdgeColumns choose_edge_columns(const Table& table, const ReadOptions& options, bool weighted) {
  const Header& header = table.header;
  const Rows first = first_edge(table);
  const std::size_t width = std::max(header.names.size(), first.size());
  EdgeColumns taken{.first = table.first, .second = table.second, .joint = table.joint};
  if (std::max(table.first, table.second) < header.titles.size()) {
    const auto ends =
        find_ends(std::array{header.titles[table.first], header.titles[table.second]});
    taken.directed = ends && ends->directed && options.directed.value_or(true);
    taken.dashes = ends && ends->serial && width > widest_plain;
  }
  if (const auto type = header.find("type direction");
      type && is_among(lower(first[*type]), "directed undirected")) {
    taken.direction = type;
  }
  std::size_t spare = std::max(table.first, table.second) + 1;
  if (spare == taken.direction) ++spare;
  if (!options.layer_column.empty()) {
    taken.layer = table.column(options.layer_column);
  } else if (options.layers) {
    taken.layer = header.find(layer_names);
    if (!taken.layer || taken.layer == taken.direction) taken.layer = header.find(kind_names);
  }
  if (spare == taken.layer) ++spare;
  const bool wanted = weighted || options.weighted.value_or(false);
  if (!options.weight_column.empty()) {
    taken.weight = table.column(options.weight_column);
  } else {
    taken.weight = named_weight(table, wanted);
    if (taken.weight == taken.first || taken.weight == taken.second) taken.weight.reset();
  }
  if (!taken.weight && wanted && has_column(table, spare)) taken.weight = spare;
  if (spare == taken.weight) ++spare;
  if (options.layers && !taken.layer && has_column(table, spare)) taken.layer = spare;
  const bool discarded = !options.weighted.value_or(true) && (taken.weight || header.names.empty());
  if (!options.weighted.value_or(true)) taken.weight.reset();
  if (taken.weight) taken.weight_label = label_in(first[*taken.weight]);
  if (taken.weight && *taken.weight < header.names.size()) {
    const std::string& name = header.names[*taken.weight];
    if (is_among(name, sure_score_names) || is_among(name, score_names))
      taken.repeats = Repeats::scores;
  }
  taken.note = note_on(table, taken, width - (discarded ? 1 : 0));
  return taken;
}

void check_ends(const Table& table, const ReadOptions& options) {
  const Rows first = first_edge(table);
  if (!options.columns.empty() || table.named || first.size() <= table.first + widest_plain) return;
  Rows top = table.rows;
  top.next();
  const bool marked_header = top.doubtful() && top.size() >= first.size();
  const bool titled = !table.header.names.empty() || (options.header.value_or(true) &&
                                                      (marked_header || begins_like_header(table)));
  if (!titled && share_names(table)) return;
  const Header shown =
      table.header.names.empty() ? Header(marked_header ? top : first) : table.header;
  throw InputError(
      first.text().file(),
      fmt::format("it is not clear which two columns are the ends of the edges. Choose "
                  "them with --columns, by name or number. The columns {} {}",
                  titled ? "are" : "begin with", numbered_list(shown.titles)));
}

}  // namespace corrmatch::io
