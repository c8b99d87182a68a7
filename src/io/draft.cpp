#include "io/draft.hpp"

#include <fmt/format.h>

namespace corrmatch::io {

void Draft::set_weight(double weight) {
  if (discards_weights()) return;
  weights_.resize(edges.size() - 1, 1);
  weights_.push_back(static_cast<float>(weight));
}

void Draft::set_layer(std::string_view name) {
  if (!wants_layers()) return;
  if (layers_.size() + 1 < edges.size()) layers_.resize(edges.size() - 1, layer_names_.add(""));
  layers_.push_back(layer_names_.add(name));
  if (layer_names_.size() > max_layers) {
    throw InputError(file, fmt::format("the edge type {} is past the limit of {} layers. Is "
                                       "--layer-column right?",
                                       cite(name), max_layers));
  }
}

void Draft::set_directed(bool is_arc) {
  is_arc_.resize(edges.size());
  is_arc_.back() = is_arc;
}

Vertex Draft::vertex_count(const Text& text, std::string_view field) const {
  // Vertices without edges take no room in a file, so a tiny file could ask for gigabytes.
  constexpr std::int64_t free_vertices = 1'000'000;
  const std::int64_t most = std::min(max_vertices, free_vertices + 100 * std::ssize(text.body()));
  return static_cast<Vertex>(text.integer(field, 0, most, "a number of vertices"));
}

void Draft::number_vertices(Vertex count, Vertex first) {
  names = NameTable(numbered_names(count, first));
}

void Draft::use_labels(const std::vector<std::string>& labels) {
  NameTable renamed;
  for (const std::string& label : labels) {
    if (!label.empty()) renamed.add(label);
  }
  if (renamed.size() == names.size()) {
    names = std::move(renamed);
  } else if (!options.names.empty() && options.names != "id") {
    throw InputError(file, "the attribute " + cite(options.names) +
                               " does not give every vertex a name of its own");
  } else if (renamed.size() > 0) {
    notes.emplace_back("some labels are missing or repeated, so the vertices go by their ids");
  }
}

std::int64_t Draft::choose_graph(std::int64_t count) {
  graphs = count;
  if (count == 0) throw InputError(file, "the file holds no graph");
  const std::int64_t choice = options.graph.value_or(1);
  if (choice < 1 || choice > count) {
    throw InputError(file, fmt::format("there is no graph {}: the file holds {}", choice, count));
  }
  if (count > 1) {
    notes.push_back(fmt::format("the file holds {} graphs, and number {} was read{}", count, choice,
                                options.graph ? "" : " (--graph chooses)"));
  }
  return choice - 1;
}

bool Draft::resolve_direction() {
  const bool by_default = directed.value_or(options.directed.value_or(false));
  if (!options.directed.value_or(true)) return false;
  bool any_arc = by_default;
  if (!is_arc_.empty()) {
    is_arc_.resize(edges.size());
    const auto is_arc = [&](std::optional<bool> own) { return own.value_or(by_default); };
    any_arc = std::any_of(is_arc_.begin(), is_arc_.end(), is_arc);
    for (std::size_t i = 0; any_arc && i < is_arc_.size(); ++i) {
      if (is_arc(is_arc_[i]) || edges[i].from == edges[i].to) continue;
      edges.push_back({edges[i].to, edges[i].from});
      if (!weights_.empty()) weights_.push_back(weights_[i]);
      if (!layers_.empty()) layers_.push_back(layers_[i]);
    }
  }
  if (options.directed && !any_arc) {
    notes.emplace_back("the file says that it is undirected, so --directed does not apply");
  }
  return any_arc;
}

GraphFile Draft::finish(std::string format) && {
  if (names.size() == 0) throw InputError(file, "the file holds no vertices");
  if (!weights_.empty()) weights_.resize(edges.size(), 1);
  if (!layers_.empty() && layers_.size() < edges.size()) {
    layers_.resize(edges.size(), layer_names_.add(""));
  }
  for (const auto& [choice, found] : {std::pair(options.weight_column, !weights_.empty()),
                                      {options.layer_column, !layers_.empty()}}) {
    if (!choice.empty() && !found && !edges.empty()) {
      throw InputError(file, "the edges have no column or attribute " + cite(choice));
    }
  }
  if (wants_weights() && weights_.empty()) notes.emplace_back("the file has no weights");
  if (wants_layers() && layers_.empty()) notes.emplace_back("the file has no edge types");
  EdgeList list{.vertices = names.size(), .directed = resolve_direction()};
  list.edges = std::move(edges);
  list.weights = std::move(weights_);
  list.layers = std::move(layers_);
  for (Vertex i = 0; i < layer_names_.size(); ++i) list.layer_names.emplace_back(layer_names_[i]);
  list.names = std::move(names).release();
  list.attributes = std::move(vertex_data).finish(list.names, notes);
  settle_repeats(list, repeats, notes);

  GraphFile result;
  try {
    result.graph = make_graph(std::move(list), &result.dropped);
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
  if (result.dropped.self_loops > 0) {
    notes.push_back(fmt::format("self-loops dropped: {}", result.dropped.self_loops));
  }
  if (result.dropped.repeated_edges > 0) {
    notes.push_back(fmt::format("repeated edges merged{}: {}",
                                result.graph.weighted ? ", adding their weights" : "",
                                result.dropped.repeated_edges));
  }
  result.format = std::move(format);
  result.graphs = graphs;
  result.notes = std::move(notes);
  return result;
}

}  // namespace corrmatch::io
