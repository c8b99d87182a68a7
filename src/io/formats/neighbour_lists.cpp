// Formats in which a row is a vertex and its neighbours: Cytoscape's SIF, which has the type of the
// edges between them, and NetworkX's adjacency lists.
#include <fmt/core.h>

#include <set>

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

/// How many of the first rows begin with a name that is also some row's neighbour.
std::ptrdiff_t known_heads(Rows row) {
  constexpr int rows_tried = 2000;
  std::set<std::string_view> heads;
  std::set<std::string_view> met;
  for (Rows ahead = row; std::ssize(heads) < rows_tried && ahead.next_data();)
    heads.insert(ahead[0]);
  for (int i = 0; i < rows_tried && row.next_data(); ++i) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      if (heads.contains(row[column])) met.insert(row[column]);
    }
  }
  return std::ssize(met);
}

/// The next line that is neither empty nor a comment.
std::string_view next_line(std::string_view& rest) {
  while (!rest.empty()) {
    const std::string_view line = trim(take_line(rest));
    if (!line.empty() && !line.starts_with('#')) return line;
  }
  return rest;
}

constexpr std::string_view delimiters = " \t,;|";

/// "x 3" as a name and a count, which is -1 if there is none.
std::pair<std::string_view, std::int64_t> name_and_count(std::string_view line) {
  const std::size_t at = line.find_last_of(delimiters);
  if (at == std::string_view::npos) return {line, -1};
  return {trim(line.substr(0, at)), to_integer(line.substr(at + 1)).value_or(-1)};
}

/// Where the dictionary of "y {}" begins, or 0.
std::size_t dictionary_in(std::string_view line) {
  const std::size_t at = line.find('{');
  const bool fits = at != std::string_view::npos && at > 1 && line.ends_with('}');
  return fits && delimiters.find(line[at - 1]) != std::string_view::npos ? at : 0;
}

void read_multiline(const Text& text, Draft& draft) {
  std::string_view rest = text.body();
  for (std::string_view head = next_line(rest); !head.empty(); head = next_line(rest)) {
    auto [name, count] = name_and_count(head);
    if (count < 0)
      text.fail(head, "expected a name and its number of neighbours, and found " + cite(head));
    for (const Vertex from = draft.names.add(name); count > 0; --count) {
      const std::string_view line = next_line(rest);
      const std::size_t at = dictionary_in(line);
      if (at == 0)
        text.fail(line, "expected a neighbour of " + cite(name) + " and its {attributes}");
      draft.edges.push_back({from, draft.names.add(trim(line.substr(0, at - 1)))});
      add_dictionary(text, line, line.substr(at), draft);
    }
  }
}

std::string_view dictionary_value(std::string_view dictionary, std::string_view key) {
  const std::size_t found = dictionary.find(fmt::format("'{}':", key));
  if (found == std::string_view::npos) return {};
  std::string_view value = trim(dictionary.substr(found + key.size() + 3));
  if (value.starts_with('\'')) return value.substr(1, value.find('\'', 1) - 1);
  value = value.substr(0, value.find_first_of(",})"));
  return value.substr(value.find('(') + 1);  // As in np.float64(0.5).
}

}  // namespace

void add_dictionary(const Text& text, std::string_view line, std::string_view dictionary,
                    Draft& draft) {
  const auto named = [&](const std::string& choice, std::string_view otherwise) {
    return dictionary_value(dictionary, choice.empty() ? otherwise : choice);
  };
  const std::string_view weight = named(draft.options.weight_column, "weight");
  if (!weight.empty() && !draft.discards_weights()) {
    draft.set_weight(finite_number(text, line, weight, "weight"));
  }
  const std::string_view layer = named(draft.options.layer_column, "layer");
  if (!layer.empty()) draft.set_layer(layer);
}

bool is_multiline_adjacency_list(const Text& text) {
  std::string_view rest = text.body();
  std::string_view head = next_line(rest);
  while (name_and_count(head).second == 0) head = next_line(rest);
  const std::string_view line = next_line(rest);
  const std::size_t at = dictionary_in(line);
  // In a list of edges, two names stand before the dictionary.
  const auto gaps = [](std::string_view part) {
    return std::ranges::count_if(
        part, [](char c) { return delimiters.find(c) != std::string_view::npos; });
  };
  return name_and_count(head).second > 0 && at > 0 &&
         (gaps(trim(line.substr(0, at - 1))) == 0 ||
          extension_of(text.file()).ends_with("adjlist"));
}

void parse_sif(const Text& text, Draft& draft) {
  // Cytoscape's rule: if there is a tab, names may hold spaces.
  const bool tabs = trim(text.body()).find('\t') != std::string_view::npos;
  const std::string& chosen = draft.options.separator;
  read_lists(open_rows(text, chosen.empty() ? (tabs ? "tab" : "space") : chosen), true, draft);
}

void parse_adjacency_list(const Text& text, Draft& draft) {
  if (is_multiline_adjacency_list(text)) return read_multiline(text, draft);
  Rows rows = open_rows(text, draft.options.separator);
  if (draft.options.separator.empty() && rows.separator() != blanks) {
    // Rows of any length fit any separator, and names such as "sp|P04637|P53" hold one.
    const Rows spaced = open_rows(text, "space");
    if (known_heads(spaced) > known_heads(rows)) rows = spaced;
  }
  read_lists(rows, false, draft);
}

}  // namespace corrmatch::io
