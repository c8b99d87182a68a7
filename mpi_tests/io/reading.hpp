// Reading text as a file of some name, and describing the graph in one line.
#pragma once

#include <set>
#include <sstream>
#include <string>

#include "io/formats/formats.hpp"
#include "support/catch.hpp"

namespace corrmatch::test {

/// Edges as "a-b" or "a>b", with ":weight" and "/layer", and then lone vertices; all sorted.
inline std::string describe(const Graph& graph) {
  std::set<std::string> items;
  const EdgeList list = edge_list(graph);
  for (std::size_t i = 0; i < list.edges.size(); ++i) {
    std::string from = graph.name(list.edges[i].from);
    std::string to = graph.name(list.edges[i].to);
    if (!graph.directed && to < from) std::swap(from, to);
    std::ostringstream item;
    item << from << (graph.directed ? '>' : '-') << to;
    if (graph.weighted) item << ':' << list.weights[i];
    if (!list.layers.empty()) item << '/' << list.layer_names[list.layers[i]];
    items.insert(item.str());
  }
  for (Vertex u = 0; u < graph.size(); ++u) {
    if (graph.skeleton.degree(u) == 0) items.insert(graph.name(u));
  }
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : " | ").append(item);
  return text;
}

/// A file, and its graph's description or the start of its error.
struct Case {
  const char* file;
  std::string text;
  const char* expected;
  ReadOptions options{};
};

inline std::string outcome(const Case& given) {
  try {
    return describe(io::parse_graph(given.file, given.text, given.options).graph);
  } catch (const InputError& error) {
    return std::string(error.what()).substr(0, std::string_view(given.expected).size());
  }
}

inline void check(std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    INFO(each.file << " holds:\n" << each.text);
    CHECK(outcome(each) == each.expected);
  }
}

inline std::string npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

}  // namespace corrmatch::test
