#include "align/consensus.hpp"

#include <cmath>
#include <numeric>

#include "corrmatch/attributes.hpp"
#include "graph/matching.hpp"
#include "io/cells.hpp"
#include "io/name_table.hpp"
#include "model/columns.hpp"
#include "model/problem.hpp"

namespace corrmatch::alignment {
namespace {

/// The others' graph has at most so many times the vertices of the largest graph, and the edges of
/// the mean one. What it leaves out is mostly the noise of single graphs.
constexpr double most_vertices = 1.5;
constexpr double most_edges = 3;

std::vector<std::string> layer_names(const Graph& graph) {
  std::vector<std::string> names;
  for (const Layer& layer : graph.layers) names.push_back(layer.name);
  std::ranges::sort(names);
  return names;
}

/// The commonest text that is not empty.
std::string commonest(std::vector<std::string> texts) {
  std::erase(texts, "");
  std::ranges::sort(texts);
  const auto count = [&](const std::string& text) {
    return std::ranges::upper_bound(texts, text) - std::ranges::lower_bound(texts, text);
  };
  return texts.empty() ? "" : *std::ranges::max_element(texts, {}, count);
}

/// The median, which keeps a value that most have exactly.
double middle(std::vector<double>& numbers) {
  std::erase_if(numbers, [](double x) { return std::isnan(x); });
  if (numbers.empty()) return std::nan("");
  const auto place = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, place);
  return *place;
}

}  // namespace

Consensus::Consensus(std::span<const Graph> graphs, const Settings& settings, Naming naming)
    : graphs_(graphs),
      settings_(settings),
      naming_(std::move(naming)),
      directed_(std::ranges::all_of(graphs, &Graph::directed)),
      weighted_(std::ranges::all_of(graphs, &Graph::weighted)),
      layers_(layer_names(graphs[0])) {
  if (layers_.size() == 1 || std::ranges::count(graphs, layers_, layer_names) < std::ssize(graphs))
    layers_.clear();
  std::vector<Sum> merged;
  for (std::int32_t graph = 0; graph < std::ssize(graphs); ++graph) {
    merged.clear();
    std::ranges::merge(sums_, edges_of(graph), std::back_inserter(merged), {}, &Sum::key,
                       &Sum::key);
    sums_.clear();
    for (const Sum& edge : merged) {
      if (sums_.empty() || sums_.back().key() != edge.key()) {
        sums_.push_back(edge);
      } else {
        sums_.back().weight += edge.weight;
        sums_.back().graphs += edge.graphs;
      }
    }
  }
}

EdgeList Consensus::comparable(std::int32_t graph) const {
  EdgeList list = edge_list(graphs_[graph]);
  list.directed = directed_;
  if (!weighted_) list.weights.clear();
  if (layers_.empty()) list.layers.clear();
  for (std::uint16_t& layer : list.layers)
    layer = static_cast<std::uint16_t>(std::ranges::find(layers_, list.layer_names[layer]) -
                                       layers_.begin());
  list.layer_names = layers_;
  Graph plain = make_graph(std::move(list));
  for (Layer& layer : plain.layers)
    layer.out = tempered(layer.out, settings_.weight_power.value_or(default_weight_power));
  plain.weighted = true;
  return edge_list(plain);
}

std::vector<Consensus::Sum> Consensus::edges_of(std::int32_t graph) const {
  if (!naming_.is_placed(graph)) return {};
  const EdgeList list = comparable(graph);
  std::vector<Sum> edges;
  for (std::size_t i = 0; i < list.edges.size(); ++i) {
    Sum& edge = edges.emplace_back(Sum{
        naming_.identity({graph, list.edges[i].from}), naming_.identity({graph, list.edges[i].to}),
        list.layers.empty() ? std::uint16_t{0} : list.layers[i], list.weights[i], 1});
    if (!directed_ && edge.to < edge.from) std::swap(edge.from, edge.to);
  }
  std::ranges::sort(edges, {}, &Sum::key);
  return edges;
}

std::vector<Member> Consensus::others(std::int32_t identity, std::int32_t graph) const {
  std::vector<Member> members = naming_.members(identity);
  std::erase_if(members, [&](Member member) { return member.graph == graph; });
  return members;
}

std::vector<std::int32_t> Consensus::identities_without(std::int32_t graph) const {
  std::vector<std::size_t> support(naming_.size());
  std::vector<std::int32_t> identities;
  for (std::int32_t identity = 0; identity < naming_.size(); ++identity) {
    support[identity] = others(identity, graph).size();
    if (support[identity] > 0) identities.push_back(identity);
  }
  std::ranges::stable_sort(identities, std::greater(),
                           [&](auto identity) { return support[identity]; });
  const Vertex largest = std::ranges::max_element(graphs_, {}, &Graph::size)->size();
  identities.resize(std::min(identities.size(), static_cast<std::size_t>(most_vertices * largest)));
  return identities;
}

std::optional<Attribute> Consensus::usual(const Attribute& own,
                                          std::span<const std::int32_t> identities,
                                          std::int32_t graph) const {
  std::vector<const Attribute*> theirs;
  bool any = false;
  bool all_alike = !own.is_text();
  for (const Graph& each : graphs_) {
    const Attribute* found = theirs.emplace_back(attribute_named(each, own.name));
    if (found == nullptr || &each == &graphs_[graph]) continue;
    any = true;
    all_alike = all_alike && !found->is_text() && found->width == own.width;
  }
  if (!any) return std::nullopt;
  std::vector<std::string> texts;
  std::vector<double> numbers;
  std::vector<double> values;
  for (const std::int32_t identity : identities) {
    std::vector<Member> members = others(identity, graph);
    std::erase_if(members, [&](Member member) { return theirs[member.graph] == nullptr; });
    for (std::int32_t k = 0; k < own.width && all_alike; ++k) {
      values.clear();
      for (const auto [h, v] : members) values.push_back(theirs[h]->numbers_of(v)[k]);
      numbers.push_back(middle(values));
    }
    if (all_alike) continue;
    std::vector<std::string> cells;
    cells.reserve(members.size());
    for (const auto [h, v] : members) cells.push_back(io::cell_of(*theirs[h], v));
    texts.push_back(commonest(std::move(cells)));
  }
  Attribute attribute = all_alike ? number_attribute(own.name, std::move(numbers), own.width)
                                  : text_attribute(own.name, texts);
  attribute.evidence = own.evidence;
  return attribute;
}

Names Consensus::usual_names(std::span<const std::int32_t> identities, std::int32_t graph) const {
  const io::NameTable own(graphs_[graph]);
  std::vector<std::string> names;
  for (const std::int32_t identity : identities) {
    std::vector<std::string> all;
    for (const auto [h, v] : others(identity, graph)) all.push_back(graphs_[h].name(v));
    // Any member's name counts, so one that this graph has too is preferred.
    const auto is_own = [&](const std::string& name) { return own.find(name) != no_vertex; };
    if (std::ranges::any_of(all, is_own)) std::erase_if(all, std::not_fn(is_own));
    names.push_back(commonest(std::move(all)));
  }
  return text_attribute("", names).texts;
}

Input Consensus::input(std::int32_t graph) const {
  const std::vector<std::int32_t> identities = identities_without(graph);
  const Matching positions = inverse(identities, naming_.size());
  std::vector<float> support;
  support.reserve(identities.size());
  for (const std::int32_t identity : identities)
    support.push_back(static_cast<float>(others(identity, graph).size()));

  const std::vector<Sum> own = edges_of(graph);
  auto next = own.begin();
  std::vector<Sum> edges;
  for (Sum edge : sums_) {
    if (next != own.end() && next->key() == edge.key()) {
      edge.weight -= next++->weight;
      --edge.graphs;
    }
    edge.from = positions[edge.from];
    edge.to = positions[edge.to];
    if (edge.graphs == 0 || edge.from == no_vertex || edge.to == no_vertex) continue;
    edge.weight /= std::min(support[edge.from], support[edge.to]) + 1;
    edges.push_back(edge);
  }
  double mean = 0;
  for (const Graph& each : graphs_)
    mean += static_cast<double>(each.edges()) / static_cast<double>(graphs_.size());
  std::ranges::stable_sort(edges, std::greater(),
                           [](const Sum& edge) { return std::abs(edge.weight); });
  edges.resize(std::min(edges.size(), static_cast<std::size_t>(most_edges * mean) + 1));

  EdgeList list{.vertices = static_cast<Vertex>(identities.size()),
                .layer_names = layers_,
                .directed = directed_};
  for (const Sum& edge : edges) {
    list.edges.push_back({edge.from, edge.to});
    list.weights.push_back(edge.weight);
    if (!layers_.empty()) list.layers.push_back(edge.layer);
  }
  const bool any_named = !settings_.attributes.empty() || !settings_.same.empty();
  for (const Attribute& each : graphs_[graph].attributes) {
    if (auto attribute = each.evidence || any_named ? usual(each, identities, graph) : std::nullopt)
      list.attributes.push_back(std::move(*attribute));
  }
  if (settings_.shared_names) list.names = usual_names(identities, graph);
  return {make_graph(comparable(graph)), make_graph(std::move(list))};
}

std::int64_t Consensus::shared_edges(std::int32_t graph) const {
  std::vector<std::pair<std::int32_t, std::int32_t>> shared;
  for (const Sum& edge : edges_of(graph)) {
    if (std::ranges::lower_bound(sums_, edge.key(), {}, &Sum::key)->graphs > 1)
      shared.emplace_back(std::minmax(edge.from, edge.to));
  }
  std::ranges::sort(shared);
  return std::unique(shared.begin(), shared.end()) - shared.begin();
}

}  // namespace corrmatch::alignment
