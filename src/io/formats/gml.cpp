// GML: lists of keys and values, where a value is a word, a string or a list in brackets.
#include <fmt/format.h>

#include "io/entities.hpp"
#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

/// A value without its quotes. Strings escape characters as HTML does.
std::string plain(std::string_view value) {
  if (!value.starts_with('"')) return std::string(value);
  return decode_entities(value.substr(1, value.size() - 2));
}

class Tokens {
 public:
  Tokens(const Text& text, std::string_view rest) : text_(text), rest_(rest) {}

  std::string_view rest() const { return rest_; }

  /// Calls `visit(key, value)` up to the end of the current list. The value "[" opens a list,
  /// which `visit` must read or `skip`.
  template <class Visit>
  void read_list(const Visit& visit, bool outermost = false) {
    for (std::string_view key = next(); key != (outermost ? "" : "]"); key = next()) {
      const std::string_view value = next();
      if (key.empty() || value.empty()) text_.fail(key, "the file ends inside a list");
      if (key == "[" || key == "]" || key.starts_with('"') || value == "]") {
        text_.fail(key, "expected a key and its value, and found " + cite(key));
      }
      visit(lower(key), value);
    }
  }

  void skip(std::string_view value) {
    for (int depth = value == "[" ? 1 : 0; depth > 0;) {
      const std::string_view token = next();
      if (token.empty()) text_.fail(value, "this list is never closed");
      depth += static_cast<int>(token == "[") - static_cast<int>(token == "]");
      if (depth > max_nesting) {
        text_.fail(token, fmt::format("lists nest deeper than the limit of {}", max_nesting));
      }
    }
  }

 private:
  std::string_view next() {
    for (rest_ = trim(rest_); rest_.starts_with('#'); rest_ = trim(rest_)) take_line(rest_);
    std::size_t size = 1;
    if (rest_.starts_with('"')) {
      size = rest_.find('"', 1) + 1;
      if (size == 0) text_.fail(rest_, "this string is never closed");
    } else if (!rest_.starts_with('[') && !rest_.starts_with(']')) {
      size = rest_.find_first_of(" \t\n[]\"");
    }
    const std::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(token.size());
    return token;
  }

  const Text& text_;
  std::string_view rest_;
};

/// Of an element's attributes, the one that the user chose, or else the likeliest usual one.
class Pick {
 public:
  Pick(const std::string& choice, std::string_view usual) : choice_(choice), usual_(usual) {}

  void offer(const std::string& key, std::string_view value) {
    if (value == "[" || !(choice_.empty() ? is_among(key, usual_) : key == lower(choice_))) return;
    const std::size_t rank = usual_.find(key);
    if (value_.empty() || rank < rank_) std::tie(value_, rank_) = std::pair(value, rank);
  }
  std::string_view value() const { return value_; }

 private:
  const std::string& choice_;
  std::string_view usual_;
  std::string_view value_;
  std::size_t rank_ = 0;
};

void read_node(const Text& text, Tokens& tokens, Draft& draft, std::vector<std::string>& labels) {
  const std::string_view start = tokens.rest();
  std::string_view id;
  Pick label(draft.options.names, "name label");
  std::vector<std::pair<std::string, std::string>> values;
  tokens.read_list([&](const std::string& key, std::string_view value) {
    if (key == "id") id = value;
    if (key != "id" && value != "[") {
      // NetworkX writes a list by repeating its key.
      if (values.empty() || values.back().first != key) {
        values.emplace_back(key, plain(value));
      } else {
        values.back().second.append(1, ' ').append(plain(value));
      }
    }
    label.offer(key, value);
    tokens.skip(value);
  });
  if (plain(id).empty()) text.fail(start, "this node has no id");
  if (draft.names.add(plain(id)) != std::ssize(labels)) {
    text.fail(id, "a second node has the id " + cite(id));
  }
  for (auto& [key, value] : values)
    draft.vertex_data.add(draft.names.size() - 1, key, std::move(value));
  labels.push_back(plain(label.value()));
}

/// Adds an edge whose ends are still to be looked up, for their nodes may come later.
void read_edge(const Text& text, Tokens& tokens, Draft& draft,
               std::vector<std::string_view>& ends) {
  const std::string_view start = tokens.rest();
  std::string_view source;
  std::string_view target;
  Pick weight(draft.options.weight_column, weight_names);
  Pick layer(draft.options.layer_column, layer_names);
  draft.edges.emplace_back();
  tokens.read_list([&](const std::string& key, std::string_view value) {
    if (key == "source") source = value;
    if (key == "target") target = value;
    if (key == "directed") draft.set_directed(value == "1");
    weight.offer(key, value);
    layer.offer(key, value);
    tokens.skip(value);
  });
  if (source.empty() || target.empty()) text.fail(start, "this edge has no source or no target");
  ends.insert(ends.end(), {source, target});
  const std::string number = plain(weight.value());
  const bool words = weight.value().starts_with('"') && !is_numeric(number);
  if (!number.empty() && !draft.discards_weights() && (!words || draft.wants_weights())) {
    draft.set_weight(finite_number(text, weight.value(), number, "weight"));
  }
  if (!layer.value().empty()) draft.set_layer(plain(layer.value()));
}

}  // namespace

void parse_gml(const Text& text, Draft& draft) {
  std::vector<std::string_view> graphs;
  Tokens file(text, text.body());
  file.read_list(
      [&](const std::string& key, std::string_view value) {
        if (key == "graph" && value == "[") graphs.push_back(file.rest());
        file.skip(value);
      },
      true);
  Tokens tokens(text, graphs[draft.choose_graph(std::ssize(graphs))]);
  std::vector<std::string> labels;
  std::vector<std::string_view> ends;
  tokens.read_list([&](const std::string& key, std::string_view value) {
    if (key == "node" && value == "[") return read_node(text, tokens, draft, labels);
    if (key == "edge" && value == "[") return read_edge(text, tokens, draft, ends);
    if (key == "directed") draft.directed = value == "1";
    tokens.skip(value);
  });
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Vertex u = draft.names.find(plain(ends[i]));
    if (u == no_vertex) text.fail(ends[i], "no node has the id " + cite(ends[i]));
    (i % 2 == 0 ? draft.edges[i / 2].from : draft.edges[i / 2].to) = u;
  }
  draft.use_labels(labels);
}

}  // namespace corrmatch::io
