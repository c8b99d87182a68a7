// The text is streamed, because a document tree would take ten times the graph's memory.
#include "io/write_graphml.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <cmath>
#include <map>
#include <optional>

#include "corrmatch/attributes.hpp"
#include "graph/comparable.hpp"
#include "io/atomic_file.hpp"
#include "io/cells.hpp"

namespace corrmatch::io {
namespace {

struct Key {
  const char* scope;
  std::string name;
  const char* type;
  std::string id = name;
};

/// XML cannot hold invalid UTF-8 or most control characters, which become U+FFFD.
std::string escaped(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  std::string result;
  for (const char c : valid) {
    if (std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(c));
    } else if (static_cast<unsigned char>(c) < ' ') {
      result += "\xef\xbf\xbd";
    } else {
      result += c;
    }
  }
  return result;
}

class Writer {
 public:
  Writer(const TextSink& sink, const std::vector<Key>& keys, bool directed) : sink_(sink) {
    sink(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (const Key& key : keys) {
      sink(fmt::format(R"(<key id="{1}" for="{0}" attr.name="{2}" attr.type="{3}"/>{4})", key.scope,
                       key.id, escaped(key.name), key.type, '\n'));
    }
    sink(fmt::format("<graph edgedefault=\"{}\">\n", directed ? "directed" : "undirected"));
  }

  void node(std::int64_t u) { open("</node>\n", fmt::format("<node id=\"n{}\">", u)); }
  void edge(std::int64_t u, std::int64_t v, const Layer& layer) {
    open("</edge>\n", fmt::format(R"(<edge source="n{}" target="n{}">)", u, v));
    if (!layer.name.empty()) text("layer", layer.name);
  }
  /// Of the node or edge that was begun last.
  void text(std::string_view key, std::string_view value) {
    sink_(fmt::format("<data key=\"{}\">{}</data>", key, escaped(value)));
  }
  void number(const char* key, float value) { text(key, fmt::format("{}", value)); }
  void finish() { open("", "</graph>\n</graphml>\n"); }

 private:
  void open(std::string_view end, std::string_view start) {
    sink_(std::exchange(end_, end));
    sink_(start);
  }

  const TextSink& sink_;
  std::string_view end_;
};

/// A graph's vertex attributes, under names that no other key has.
class OwnKeys {
 public:
  OwnKeys(const Graph& graph, std::string_view suffix, std::vector<Key>& keys) : graph_(graph) {
    for (const Attribute& attribute : graph.attributes) {
      std::string name = attribute.name + std::string(suffix);
      while (std::ranges::count(keys, name, &Key::name) > 0) name += '_';
      ids_.push_back(fmt::format("d{}", keys.size()));
      keys.push_back({"node", name, type_of(attribute), ids_.back()});
    }
  }

  void write(Writer& out, Vertex u) const {
    for (std::size_t k = 0; k < ids_.size(); ++k) {
      const std::string cell = cell_of(graph_.attributes[k], u);
      if (!cell.empty()) out.text(ids_[k], cell);
    }
  }

 private:
  static const char* type_of(const Attribute& attribute) {
    if (attribute.is_text() || attribute.width > 1) return "string";
    const auto is_whole = [](double x) {
      return std::isnan(x) || (x == std::floor(x) && std::abs(x) < 0x1p53);
    };
    return std::ranges::all_of(attribute.numbers, is_whole) ? "long" : "double";
  }

  const Graph& graph_;
  std::vector<std::string> ids_;
};

/// Calls `visit(layer, u, v, weight)` once for each edge.
template <class Visit>
void for_each_edge(const Graph& graph, const Visit& visit) {
  const EdgeList list = edge_list(graph);
  for (std::size_t i = 0; i < list.edges.size(); ++i) {
    visit(graph.layers[list.layers.empty() ? 0 : list.layers[i]], list.edges[i].from,
          list.edges[i].to, graph.weighted ? list.weights[i] : 1.0F);
  }
}

bool is_typed(const Graph& graph) {
  return graph.layers.size() > 1 || !graph.layers.front().name.empty();
}

/// The weight of the edge (u, v) in the graph's layer of this name, if it is there.
std::optional<float> weight_in(const Graph& graph, const std::string& name, Vertex u, Vertex v) {
  const Layer* layer = find_layer(graph, name);
  if (layer == nullptr || u == no_vertex || v == no_vertex) return std::nullopt;
  const std::int64_t arc = layer->out.find(u, v);
  return arc < 0 ? std::nullopt : std::optional(layer->out.weight(arc));
}

}  // namespace

void write_graphml(const std::filesystem::path& path, const Graph& graph) {
  std::vector<Key> keys{{"node", "name", "string"}};
  // Gephi shows the label, and Cytoscape the name.
  const bool needs_label = find_attribute(graph, "label") == nullptr;
  if (needs_label) keys.push_back({"node", "label", "string"});
  const OwnKeys own(graph, "", keys);
  if (graph.weighted) keys.push_back({"edge", "weight", "double"});
  if (is_typed(graph)) keys.push_back({"edge", "layer", "string"});
  write_pieces(path, [&](const TextSink& sink) {
    Writer out(sink, keys, graph.directed);
    for (Vertex u = 0; u < graph.size(); ++u) {
      out.node(u);
      out.text("name", graph.name(u));
      if (needs_label) out.text("label", graph.name(u));
      own.write(out, u);
    }
    for_each_edge(graph, [&](const Layer& layer, Vertex u, Vertex v, float weight) {
      out.edge(u, v, layer);
      if (graph.weighted) out.number("weight", weight);
    });
    out.finish();
  });
}

void write_aligned(const std::filesystem::path& path, Graph a, Graph b,
                   std::span<const ScoredPair> rows) {
  make_comparable(a, b);
  std::vector<Key> keys{{"node", "label", "string"},     {"node", "name_a", "string"},
                        {"node", "name_b", "string"},    {"node", "confidence", "double"},
                        {"node", "vertex_in", "string"}, {"edge", "edge_in", "string"}};
  if (a.weighted) keys.push_back({"edge", "weight_a", "double"});
  if (b.weighted) keys.push_back({"edge", "weight_b", "double"});
  if (is_typed(a) || is_typed(b)) keys.push_back({"edge", "layer", "string"});
  const OwnKeys of_a(a, "_a", keys);
  const OwnKeys of_b(b, "_b", keys);
  std::vector<ScoredPair> row_of(a.size());
  Matching in_a(b.size(), no_vertex);
  for (const ScoredPair& row : rows) {
    row_of[row.a] = row;
    in_a[row.b] = row.a;
  }
  const auto node_of = [&](Vertex v) {
    return in_a[v] != no_vertex ? in_a[v] : std::int64_t{a.size()} + v;
  };
  write_pieces(path, [&](const TextSink& sink) {
    Writer out(sink, keys, a.directed);
    for (Vertex u = 0; u < a.size(); ++u) {
      const Vertex v = row_of[u].b;
      out.node(u);
      out.text("label", v == no_vertex ? a.name(u) : fmt::format("{} = {}", a.name(u), b.name(v)));
      out.text("vertex_in", v == no_vertex ? "a" : "both");
      out.text("name_a", a.name(u));
      of_a.write(out, u);
      if (v == no_vertex) continue;
      of_b.write(out, v);
      out.text("name_b", b.name(v));
      out.number("confidence", static_cast<float>(row_of[u].score));
    }
    for (Vertex v = 0; v < b.size(); ++v) {
      if (in_a[v] != no_vertex) continue;
      out.node(node_of(v));
      out.text("label", b.name(v));
      out.text("vertex_in", "b");
      out.text("name_b", b.name(v));
      of_b.write(out, v);
    }
    for_each_edge(a, [&](const Layer& layer, Vertex u, Vertex v, float weight) {
      const std::optional<float> other = weight_in(b, layer.name, row_of[u].b, row_of[v].b);
      out.edge(u, v, layer);
      out.text("edge_in", other ? "both" : "a");
      if (a.weighted) out.number("weight_a", weight);
      if (b.weighted && other) out.number("weight_b", *other);
    });
    for_each_edge(b, [&](const Layer& layer, Vertex u, Vertex v, float weight) {
      if (weight_in(a, layer.name, in_a[u], in_a[v])) return;
      out.edge(node_of(u), node_of(v), layer);
      out.text("edge_in", "b");
      if (b.weighted) out.number("weight_b", weight);
    });
    out.finish();
  });
}

void write_aligned(const std::filesystem::path& path, std::span<const Graph> graphs,
                   std::span<const std::string> labels, std::span<const Identity> rows) {
  const bool directed = std::ranges::all_of(graphs, &Graph::directed);
  std::vector<Key> keys{{"node", "label", "string"},
                        {"node", "confidence", "double"},
                        {"all", "graphs", "long"},
                        {"edge", "layer", "string"}};
  std::vector<OwnKeys> attributes;
  // By ends and layer: each graph that has the edge, and its weight there.
  std::map<std::tuple<std::size_t, std::size_t, std::string>, std::map<std::size_t, float>> edges;
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    keys.push_back({"node", "name_" + labels[g], "string", fmt::format("name{}", g)});
    keys.push_back({"edge", "weight_" + labels[g], "double", fmt::format("weight{}", g)});
    attributes.emplace_back(graphs[g], '_' + labels[g], keys);
    std::vector<std::size_t> row_of(graphs[g].size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].vertices[g] != no_vertex) row_of[rows[row].vertices[g]] = row;
    }
    for_each_edge(graphs[g], [&](const Layer& layer, Vertex u, Vertex v, float weight) {
      if (!directed && row_of[v] < row_of[u]) std::swap(u, v);
      edges[{row_of[u], row_of[v], layer.name}][g] += weight;
    });
  }
  write_pieces(path, [&](const TextSink& sink) {
    Writer out(sink, keys, directed);
    for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
      out.node(row);
      int count = 0;
      for (std::size_t g = 0; g < graphs.size(); ++g) {
        const Vertex u = rows[row].vertices[g];
        if (u == no_vertex) continue;
        if (count++ == 0) out.text("label", graphs[g].name(u));
        out.text(fmt::format("name{}", g), graphs[g].name(u));
        attributes[g].write(out, u);
      }
      out.text("graphs", std::to_string(count));
      out.number("confidence", static_cast<float>(rows[row].confidence));
    }
    for (const auto& [edge, weights] : edges) {
      const auto& [from, to, layer] = edge;
      out.edge(static_cast<std::int64_t>(from), static_cast<std::int64_t>(to), {layer, {}, {}});
      out.text("graphs", std::to_string(weights.size()));
      for (const auto& [g, weight] : weights)
        out.text(fmt::format("weight{}", g), fmt::format("{}", weight));
    }
    out.finish();
  });
}

}  // namespace corrmatch::io
