// GraphML, through pugixml. Nested graphs are flattened into their parent.
#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>

#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

/// The <key> elements that hold one attribute. NetworkX writes one for each type of value.
class Key {
 public:
  Key(pugi::xml_node root, std::string_view scope, const std::string& choice,
      std::string_view usual) {
    do {
      const std::string wanted = lower(choice.empty() ? take_word(usual) : choice);
      for (const pugi::xml_node key : root.children("key")) {
        const std::string_view own_scope = key.attribute("for").as_string("all");
        const char* id = key.attribute("id").value();
        if ((own_scope == scope || own_scope == "all") &&
            lower(key.attribute("attr.name").as_string(id)) == wanted && ids_.size() < most_ids) {
          ids_.push_back(id);
          if (!key.child("default").empty()) default_ = key.child_value("default");
          is_text_ = std::string_view(key.attribute("attr.type").value()) == "string";
        }
      }
    } while (ids_.empty() && choice.empty() && !usual.empty());
  }

  bool exists() const { return !ids_.empty(); }
  bool is_text() const { return is_text_; }

  std::string_view of(pugi::xml_node element) const {
    for (const char* id : ids_) {
      const pugi::xml_node data = element.find_child_by_attribute("data", "key", id);
      if (!data.empty()) return data.child_value();
    }
    return default_;
  }

 private:
  static constexpr std::size_t most_ids = 6;  // GraphML's types.
  std::vector<const char*> ids_;
  const char* default_ = "";
  bool is_text_ = false;
};

class GraphmlReader {
 public:
  GraphmlReader(const Text& text, pugi::xml_node root, Draft& draft)
      : text_(text),
        draft_(draft),
        name_(root, "node", draft.options.names, "name"),
        weight_(root, "edge", draft.options.weight_column, weight_names),
        layer_(root, "edge", draft.options.layer_column, layer_names) {
    for (const pugi::xml_node key : root.children("key")) {
      const std::string_view scope = key.attribute("for").as_string("all");
      if ((scope != "node" && scope != "all") || !key.attribute("yfiles.type").empty()) continue;
      const char* id = key.attribute("id").value();
      const char* name = key.attribute("attr.name").as_string(id);
      attribute_names_[id] = name;
      if (!key.child("default").empty())
        draft.vertex_data.set_default(name, key.child_value("default"));
    }
  }

  void read(pugi::xml_node graph) {
    walk(graph, 1, &GraphmlReader::add_nodes);
    walk(graph, 1, &GraphmlReader::add_edges);
    draft_.directed = direction_of(graph);
    draft_.use_labels(labels_);
  }

 private:
  std::string_view place(pugi::xml_node element) const { return text_.at(element.offset_debug()); }

  void walk(pugi::xml_node graph, int depth, void (GraphmlReader::*visit)(pugi::xml_node)) {
    if (depth > max_nesting) {
      text_.fail(place(graph), fmt::format("graphs nest deeper than the limit of {}", max_nesting));
    }
    (this->*visit)(graph);
    for (const pugi::xml_node node : graph.children("node")) {
      for (const pugi::xml_node inner : node.children("graph")) walk(inner, depth + 1, visit);
    }
  }

  static std::optional<bool> direction_of(pugi::xml_node graph) {
    const pugi::xml_attribute word = graph.attribute("edgedefault");
    if (word.empty()) return std::nullopt;
    return lower(trim(word.value())) == "directed";
  }

  std::string_view required(pugi::xml_node element, const char* name) const {
    const std::string_view value = element.attribute(name).value();
    if (value.empty()) {
      text_.fail(place(element), fmt::format("this <{}> has no {}", element.name(), name));
    }
    return value;
  }

  void add_nodes(pugi::xml_node graph) {
    if (const pugi::xml_node hyperedge = graph.child("hyperedge"); !hyperedge.empty()) {
      text_.fail(place(hyperedge), "hyperedges cannot be matched");
    }
    for (const pugi::xml_node node : graph.children("node")) {
      const std::string_view id = required(node, "id");
      if (draft_.names.add(id) != std::ssize(labels_)) {
        text_.fail(place(node), "a second node has the id " + cite(id));
      }
      for (const pugi::xml_node data : node.children("data")) {
        const auto name = attribute_names_.find(data.attribute("key").value());
        if (name == attribute_names_.end()) continue;
        draft_.vertex_data.add(draft_.names.size() - 1, name->second, data.child_value());
      }
      labels_.emplace_back(name_.of(node));
    }
  }

  void add_edges(pugi::xml_node graph) {
    const std::optional<bool> directed = direction_of(graph);
    const bool weighted = weight_.exists() && !draft_.discards_weights();
    for (const pugi::xml_node edge : graph.children("edge")) {
      const Vertex from = draft_.names.add(required(edge, "source"));
      draft_.edges.push_back({from, draft_.names.add(required(edge, "target"))});
      if (const pugi::xml_attribute own = edge.attribute("directed"); !own.empty() || directed) {
        draft_.set_directed(own.as_bool(directed.value_or(false)));
      }
      // An attribute of words is no weight, unless the user asks for weights.
      const std::string_view weight = weighted ? trim(weight_.of(edge)) : "";
      if (!weight.empty() && (!weight_.is_text() || draft_.wants_weights() || is_numeric(weight))) {
        draft_.set_weight(finite_number(text_, place(edge), weight, "weight"));
      }
      if (layer_.exists()) draft_.set_layer(layer_.of(edge));
    }
  }

  const Text& text_;
  Draft& draft_;
  Key name_;
  Key weight_;
  Key layer_;
  std::map<std::string_view, std::string_view> attribute_names_;  ///< Of the nodes' keys, by id.
  std::vector<std::string> labels_;
};

}  // namespace

void parse_graphml(const Text& text, Draft& draft) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.body().data(), text.body().size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!parsed) text.fail(text.at(parsed.offset), "bad XML: " + lower(parsed.description()));
  const pugi::xml_node root = document.child("graphml");
  if (root.empty()) {
    throw InputError(text.file(), "this XML is not GraphML: it begins with the element " +
                                      cite(document.document_element().name()));
  }
  const auto range = root.children("graph");
  const std::vector<pugi::xml_node> graphs(range.begin(), range.end());
  GraphmlReader(text, root, draft).read(graphs[draft.choose_graph(std::ssize(graphs))]);
}

}  // namespace corrmatch::io
