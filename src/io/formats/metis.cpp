// METIS: line u lists the neighbours of vertex u, so an empty line is a vertex without edges.
#include <fmt/format.h>

#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

std::string_view take_data_line(std::string_view& rest) {
  std::string_view line = take_line(rest);
  while (trim(line).starts_with('%')) line = take_line(rest);
  return line;
}

}  // namespace

void parse_metis(const Text& text, Draft& draft) {
  std::string_view rest = text.body();
  std::string_view header = take_data_line(rest);
  while (trim(header).empty() && !rest.empty()) header = take_data_line(rest);
  const Vertex size = draft.vertex_count(text, take_word(header));
  const std::int64_t edges = text.integer(take_word(header), 0, max_arcs / 2, "a number of edges");
  const auto optional = [&](std::int64_t usual, std::int64_t most, const char* meaning) {
    const std::string_view word = take_word(header);
    return word.empty() ? usual : text.integer(word, 0, most, meaning);
  };
  // Its digits say whether there are vertex sizes, vertex weights and edge weights.
  const std::int64_t code = optional(0, 111, "a format code");
  const std::int64_t constraints = optional(1, 1000, "a number of vertex weights");
  const std::int64_t leading = code / 100 + (code / 10 % 10 != 0 ? constraints : 0);
  draft.directed = false;
  draft.number_vertices(size, 1);
  std::vector<std::pair<Vertex, Vertex>> upward;
  std::vector<std::pair<Vertex, Vertex>> downward;
  for (Vertex u = 0; u < size; ++u) {
    std::string_view line = take_data_line(rest);
    for (std::int64_t i = 0; i < leading && !line.empty(); ++i) take_word(line);
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      const Vertex v = draft.vertex(text, word);
      const double weight =
          code % 10 != 0 ? finite_number(text, word, take_word(line), "weight") : 1;
      if (u != v) (u < v ? upward : downward).emplace_back(std::minmax(u, v));
      if (u > v) continue;
      draft.edges.push_back({u, v});
      if (code % 10 != 0) draft.set_weight(weight);
    }
  }
  while (!rest.empty()) {
    if (const std::string_view line = take_data_line(rest); !trim(line).empty()) {
      text.fail(line, fmt::format("METIS has one line for each of its {} vertices, and this is one "
                                  "more. For a list of edges, give --format edges",
                                  size));
    }
  }
  std::sort(upward.begin(), upward.end());
  std::sort(downward.begin(), downward.end());
  if (upward != downward) {
    throw InputError(text.file(), "METIS lists each edge from both ends, and this file does not");
  }
  if (std::ssize(upward) != edges && std::ssize(draft.edges) != edges) {
    text.fail(header, fmt::format("the file declares {} edges and has {}", edges, upward.size()));
  }
}

}  // namespace corrmatch::io
