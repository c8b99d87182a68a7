// LEDA's native format: a header, the labels of the vertices, and the edges with theirs.
#include "io/formats/formats.hpp"

namespace corrmatch::io {

void parse_leda(const Text& text, Draft& draft) {
  std::string_view rest = text.body();
  const auto next_line = [&] {
    while (!rest.empty()) {
      const std::string_view line = trim(take_line(rest));
      if (!line.empty() && !line.starts_with('#')) return line;
    }
    return rest;
  };
  const auto label_of = [&](std::string_view line) {
    const std::size_t open = line.find("|{");
    const std::size_t close = line.rfind("}|");
    if (open == std::string_view::npos || close == std::string_view::npos || close < open) {
      text.fail(line, "expected a label such as |{name}|, and found " + cite(line));
    }
    return line.substr(open + 2, close - open - 2);
  };
  if (const std::string_view banner = next_line(); banner != "LEDA.GRAPH") {
    text.fail(banner, "expected LEDA.GRAPH");
  }
  next_line();  // The type of the vertices' labels.
  const bool numbers = is_among(next_line(), "int long short float double");
  std::string_view line = next_line();
  if (line == "-1" || line == "-2") {
    draft.directed = line == "-1";
    line = next_line();
  }
  const Vertex size = draft.vertex_count(text, line);
  std::vector<std::string> labels;
  while (std::ssize(labels) < size) labels.emplace_back(label_of(next_line()));
  draft.number_vertices(size, 1);
  std::vector<Edge> edges;
  std::vector<std::string_view> edge_labels;
  for (auto left = text.integer(next_line(), 0, max_arcs, "a number of edges"); left > 0; --left) {
    line = next_line();
    const Vertex from = draft.vertex(text, take_word(line));
    edges.push_back({from, draft.vertex(text, take_word(line))});
    edge_labels.push_back(line.find('|') == std::string_view::npos ? "" : label_of(line));
  }
  // Writers put 0 on every edge of a graph without weights.
  const bool all_zero = std::ranges::all_of(
      edge_labels, [](std::string_view label) { return label.empty() || to_number(label) == 0; });
  for (std::size_t i = 0; i < edges.size(); ++i) {
    draft.edges.push_back(edges[i]);
    const std::string_view label = edge_labels[i];
    if (label.empty()) continue;
    if (!numbers && !draft.wants_weights()) {
      draft.set_layer(label);
    } else if (!all_zero) {
      draft.set_weight(finite_number(text, label, label, "weight"));
    }
  }
  if (line = next_line(); !line.empty()) text.fail(line, "there are more edges than declared");
  if (draft.options.names != "id") draft.use_labels(labels);
}

}  // namespace corrmatch::io
