// Node-link JSON, as NetworkX, D3, Cytoscape and graphology write it: a list "nodes" and a list
// "links" or "edges". Each element is dropped once it is read, so no tree of the whole is built.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

using Json = nlohmann::json;
using Step = Json::parse_event_t;

/// The first of the keys that the element has, itself or in its "data" or "attributes".
const Json* field(const Json& element, std::string_view keys, const std::string& choice = "") {
  const auto look_up = [&](std::string_view key) -> const Json* {
    if (const auto own = element.find(key); own != element.end() && !own->is_null()) return &*own;
    for (const char* group : {"data", "attributes"}) {
      const auto inner = element.find(group);
      if (inner == element.end()) continue;
      const auto found = inner->find(key);
      if (found != inner->end() && !found->is_null()) return &*found;
    }
    return nullptr;
  };
  if (!choice.empty()) return look_up(choice);
  while (!keys.empty()) {
    if (const Json* found = look_up(take_word(keys))) return found;
  }
  return nullptr;
}

std::string text_of(const Json* value) {
  if (value == nullptr) return "";
  return value->is_string() ? value->get<std::string>() : value->dump();
}

class NodeLinkReader {
 public:
  NodeLinkReader(const Text& text, Draft& draft) : text_(text), draft_(draft) {}

  void read() {
    try {
      [[maybe_unused]] const Json rest =
          Json::parse(text_.body(),
                      [&](int depth, Step step, Json& value) { return visit(depth, step, value); });
    } catch (const Json::parse_error& error) {
      const std::string_view cause = error.what();
      text_.fail(text_.at(error.byte - 1),
                 "bad JSON: " + std::string(cause.substr(cause.find(": ") + 2, 200)));
    } catch (const Json::out_of_range&) {
      fail("a number is too large");
    }
    if (!has_edges_) {
      fail("this JSON has no list 'links' or 'edges'. Write it with NetworkX's node_link_data");
    }
    join();
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(draft_.file, cause); }

  /// Returns whether the parser should keep the value.
  bool visit(int depth, Step step, Json& value) {
    constexpr int deepest_list = 2;  // As in {"elements": {"nodes": []}}.
    if (depth > max_nesting)
      fail(fmt::format("the JSON nests deeper than the limit of {}", max_nesting));
    const bool ends = step == Step::value || step == Step::object_end || step == Step::array_end;
    if (list_depth_ > 0) {
      if (depth == list_depth_) list_depth_ = 0;
      if (depth != list_depth_ + 1 || list_depth_ == 0 || !ends) return true;
      in_nodes_ ? add_node(value) : add_edge(value);
      return false;
    }
    if (depth > deepest_list) return true;
    if (step == Step::key) {
      key_ = value.get<std::string>();
      return true;
    }
    if (key_ == "directed" && value.is_boolean()) draft_.directed = value.get<bool>();
    if (key_ == "type" && (value == "directed" || value == "undirected"))
      draft_.directed = value == "directed";
    if (step == Step::array_start && is_among(key_, "nodes links edges")) {
      list_depth_ = depth;
      in_nodes_ = key_ == "nodes";
      if (std::exchange(in_nodes_ ? has_nodes_ : has_edges_, true)) {
        fail("this JSON has several lists of nodes or of edges, and a file holds one graph");
      }
    }
    key_.clear();
    return true;
  }

  void add_node(const Json& node) {
    const Json* id = node.is_object() ? field(node, "id key") : &node;
    const std::string label =
        text_of(field(node, id != nullptr ? "name" : "name label", draft_.options.names));
    const auto number = static_cast<Vertex>(labels_.size());
    const std::string name = id != nullptr ? text_of(id) : std::to_string(number);
    if (draft_.names.add(name) != number) fail("a second node has the id " + cite(name));
    labels_.push_back(label);
    has_ids_ |= id != nullptr;
    add_attributes(number, node, true);
  }

  void add_attributes(Vertex u, const Json& node, bool outermost) {
    if (!node.is_object()) return;
    for (const auto& [key, value] : node.items()) {
      if (outermost && is_among(key, "data attributes")) add_attributes(u, value, false);
      if (value.is_null() || value.is_object() || is_among(key, "id key")) continue;
      draft_.vertex_data.add(u, key, text_of(&value));
    }
  }

  void add_edge(const Json& edge) {
    const std::size_t number = draft_.edges.size() + 1;
    const Json* source = field(edge, "source from");
    const Json* target = field(edge, "target to");
    if (source == nullptr || target == nullptr)
      fail(fmt::format("edge {} has no source or no target", number));
    const auto end = [&](const Json* value) {  // D3 puts the whole node in place of its id.
      return ends_.add(text_of(value->is_object() ? field(*value, "id key index") : value));
    };
    draft_.edges.push_back({end(source), end(target)});
    const Json* weight = field(edge, weight_names, draft_.options.weight_column);
    if (weight != nullptr && !draft_.discards_weights()) {
      const auto value = weight->is_number() ? weight->get<double>() : to_number(text_of(weight));
      if (!value || !std::isfinite(static_cast<float>(*value))) {
        fail(fmt::format("the weight {} of edge {} is not a finite number", cite(text_of(weight)),
                         number));
      }
      draft_.set_weight(*value);
    }
    if (!draft_.wants_layers()) return;
    if (const Json* layer = field(edge, layer_names, draft_.options.layer_column)) {
      draft_.set_layer(text_of(layer));
    }
  }

  /// Edges give their ends by id, or else all by place in the list of nodes, or else all by name.
  void join() {
    if (labels_.empty()) {
      draft_.names = std::move(ends_);
      return;
    }
    const Vertex size = draft_.names.size();
    std::vector<Vertex> vertices(ends_.size());
    const auto resolves = [&](const auto& find) {
      for (Vertex end = 0; end < ends_.size(); ++end) vertices[end] = find(ends_[end]);
      return std::ranges::find(vertices, no_vertex) == vertices.end();
    };
    const auto by_id = [&](std::string_view end) { return draft_.names.find(end); };
    bool numbered = false;
    for (Vertex u = 0; u < size; ++u) numbered |= to_integer(draft_.names[u]).has_value();
    const auto by_place = [&](std::string_view end) {
      const std::int64_t place = to_integer(end).value_or(-1);
      return !numbered && place >= 0 && place < size ? static_cast<Vertex>(place) : no_vertex;
    };
    bool found = resolves(by_id) || resolves(by_place);
    if (!found && has_ids_) resolves(by_id);
    if (draft_.options.names != "id") draft_.use_labels(labels_);
    found = found || (!has_ids_ && resolves(by_id));
    if (!found) {
      const auto end =
          static_cast<Vertex>(std::ranges::find(vertices, no_vertex) - vertices.begin());
      fail("no node has the id " + cite(ends_[end]));
    }
    for (Edge& edge : draft_.edges) edge = {vertices[edge.from], vertices[edge.to]};
  }

  const Text& text_;
  Draft& draft_;
  std::string key_;
  int list_depth_ = 0;  ///< 0 outside the lists.
  bool in_nodes_ = false;
  bool has_nodes_ = false;
  bool has_edges_ = false;
  bool has_ids_ = false;
  NameTable ends_;
  std::vector<std::string> labels_;
};

}  // namespace

void parse_node_link(const Text& text, Draft& draft) { NodeLinkReader(text, draft).read(); }

}  // namespace corrmatch::io
