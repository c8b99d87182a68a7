// graph6: one graph a line. Each character holds six bits: the size, then the upper triangle.
#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

constexpr char zero = '?';
constexpr std::string_view banner = ">>graph6<<";

struct Encoded {
  Vertex size = 0;
  std::string_view bits;
};

std::optional<Encoded> split(std::string_view line) {
  if (line.starts_with(banner)) line.remove_prefix(banner.size());
  const auto is_digit = [](char c) { return c >= zero && c <= '~'; };
  if (line.empty() || !std::all_of(line.begin(), line.end(), is_digit)) return std::nullopt;
  const bool long_size = line.starts_with('~');
  if (long_size) line.remove_prefix(1);
  const std::string_view digits = line.substr(0, long_size ? 3 : 1);
  std::int64_t size = 0;
  for (const char digit : digits) size = size * 64 + (digit - zero);
  line.remove_prefix(digits.size());
  if (std::ssize(line) != (size * (size - 1) / 2 + 5) / 6) return std::nullopt;
  return Encoded{static_cast<Vertex>(size), line};
}

}  // namespace

bool is_graph6(std::string_view line) { return split(line).has_value(); }

void parse_graph6(const Text& text, Draft& draft) {
  std::vector<Encoded> graphs;
  for (std::string_view rest = trim(text.body()); !rest.empty(); rest = trim(rest)) {
    const std::string_view line = take_word(rest);
    if (line == banner) continue;
    const std::optional<Encoded> graph = split(line);
    if (!graph) text.fail(line, "this is not a whole graph in graph6 (nauty's copyg -g converts)");
    graphs.push_back(*graph);
  }
  const auto [size, bits] = graphs[draft.choose_graph(std::ssize(graphs))];
  draft.directed = false;
  draft.number_vertices(size, 0);
  std::size_t bit = 0;
  for (Vertex v = 1; v < size; ++v) {
    for (Vertex u = 0; u < v; ++u, ++bit) {
      if (((bits[bit / 6] - zero) >> (5 - bit % 6) & 1) != 0) draft.edges.push_back({u, v});
    }
  }
}

}  // namespace corrmatch::io
