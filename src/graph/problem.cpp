#include "graph/problem.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "corrmatch/match.hpp"
#include "graph/likeness.hpp"
#include "graph/rows.hpp"

namespace corrmatch {
namespace {

/// Graphs whose sizes differ by more than this factor are not two draws of the model.
constexpr double most_size_ratio = 1.1;

std::set<std::string> layer_names(const Graph& graph) {
  std::set<std::string> names;
  for (const Layer& layer : graph.layers) names.insert(layer.name);
  return names;
}

/// `graph` with only the direction, weights and layers that `other` has too.
Graph comparable(const Graph& graph, const Graph& other, const std::string& label,
                 std::vector<std::string>& notes) {
  const auto ours = layer_names(graph);
  const auto theirs = layer_names(other);
  const bool drop_direction = graph.directed && !other.directed;
  const bool drop_weights = graph.weighted && !other.weighted;
  const bool merge_layers =
      ours.size() > 1 && std::none_of(ours.begin(), ours.end(),
                                      [&](const auto& name) { return theirs.contains(name); });
  if (!drop_direction && !drop_weights && !merge_layers) return graph;
  EdgeList list = edge_list(graph);
  if (drop_direction) {
    list.directed = false;
    notes.push_back("Only " + label + " is directed, so its direction was dropped.");
  }
  if (drop_weights) {
    list.weights.clear();
    notes.push_back("Only " + label + " is weighted, so its weights were dropped.");
  }
  if (merge_layers) {
    list.layers.clear();
    list.layer_names.clear();
    notes.push_back("The graphs share no layer, so the layers of " + label + " were merged.");
  }
  return make_graph(std::move(list));
}

/// Keeps the layers that both graphs name, in one order.
void align_layers(Problem& problem) {
  if (problem.a.layers.size() == 1 && problem.b.layers.size() == 1) return;
  const auto in_a = layer_names(problem.a);
  const auto in_b = layer_names(problem.b);
  for (Graph* graph : {&problem.a, &problem.b}) {
    const auto dropped = std::erase_if(graph->layers, [&](const Layer& layer) {
      if (in_a.contains(layer.name) && in_b.contains(layer.name)) return false;
      problem.notes.push_back("Only one graph has the layer '" + layer.name +
                              "', so it was dropped.");
      return true;
    });
    std::sort(graph->layers.begin(), graph->layers.end(),
              [](const Layer& x, const Layer& y) { return x.name < y.name; });
    if (dropped > 0) *graph = make_graph(edge_list(*graph));
  }
}

/// Signed square roots with a mean square of 1. Rounding them to 8 bits hides the rounding of the
/// user's numbers, so that a constant factor changes nothing.
Adjacency tempered(const Adjacency& rows) {
  if (rows.weights.empty()) return rows;
  double total = 0;
  for (const float weight : rows.weights) total += std::abs(weight);
  std::vector<float> weights;
  weights.reserve(rows.weights.size());
  for (const float weight : rows.weights) {
    int exponent = 0;
    const double square =
        total > 0 ? std::abs(weight) * static_cast<double>(rows.arcs()) / total : 1;
    const double fraction = std::round(std::frexp(std::sqrt(square), &exponent) * 256) / 256;
    weights.push_back(std::copysign(static_cast<float>(std::ldexp(fraction, exponent)), weight));
  }
  return {rows.offsets, rows.targets, std::move(weights)};
}

void check_inside(const Input& input, Vertex a, Vertex b, const std::string& what) {
  if (a < 0 || a >= input.a.size() || b < 0 || b >= input.b.size()) {
    throw InputError(what + " (" + std::to_string(a) + ", " + std::to_string(b) +
                     ") is outside the graphs");
  }
}

std::vector<Pair> oriented_seeds(const Input& input, bool swapped) {
  std::vector<bool> used_a(input.seeds.empty() ? 0 : input.a.size());
  std::vector<bool> used_b(input.seeds.empty() ? 0 : input.b.size());
  std::vector<Pair> seeds;
  for (const auto [a, b] : input.seeds) {
    check_inside(input, a, b, "the seed");
    if (used_a[a] || used_b[b]) {
      throw InputError("two seeds use '" + (used_a[a] ? input.a.name(a) : input.b.name(b)) + "'");
    }
    used_a[a] = used_b[b] = true;
    seeds.push_back(swapped ? Pair{b, a} : Pair{a, b});
  }
  std::sort(seeds.begin(), seeds.end(), [](Pair x, Pair y) { return x.a < y.a; });
  return seeds;
}

Adjacency oriented_scores(const Input& input, const std::vector<ScoredPair>& scores, bool swapped) {
  const Vertex rows = swapped ? input.b.size() : input.a.size();
  for (const auto& [a, b, score] : scores) {
    check_inside(input, a, b, "the scored pair");
    if (!std::isfinite(static_cast<float>(score))) {
      throw InputError("the score of '" + input.a.name(a) + "' and '" + input.b.name(b) +
                       "' is not finite in single precision");
    }
  }
  return make_rows(rows, true, [&](const auto& emit) {
    for (const auto& [a, b, score] : scores) {
      emit(swapped ? b : a, swapped ? a : b, static_cast<float>(score));
    }
  });
}

}  // namespace

Problem make_problem(const Input& input) {
  if (input.a.size() == 0 || input.b.size() == 0) {
    throw InputError(std::string("graph ") + (input.a.size() == 0 ? "A" : "B") +
                     " has no vertices");
  }
  Problem problem;
  problem.a = comparable(input.a, input.b, "A", problem.notes);
  problem.b = comparable(input.b, input.a, "B", problem.notes);
  align_layers(problem);
  problem.swapped = std::tuple(problem.b.size(), problem.b.edges()) <
                    std::tuple(problem.a.size(), problem.a.edges());
  if (problem.swapped) std::swap(problem.a, problem.b);
  for (std::size_t i = 0; i < problem.a.layers.size(); ++i) {
    const Layer& a = problem.a.layers[i];
    const Layer& b = problem.b.layers[i];
    problem.terms.push_back({tempered(a.out), tempered(b.out)});
    if (problem.a.directed) problem.terms.push_back({tempered(a.in), tempered(b.in)});
  }
  problem.seeds = oriented_seeds(input, problem.swapped);
  problem.similarity = oriented_scores(input, input.similarity, problem.swapped);
  problem.start = oriented_scores(input, input.start, problem.swapped);
  problem.model_like = problem.b.size() <= most_size_ratio * problem.a.size() &&
                       looks_random(problem.a.skeleton) && looks_random(problem.b.skeleton);
  return problem;
}

double mean_degree(const Adjacency& graph) {
  return graph.size() == 0 ? 0 : static_cast<double>(graph.arcs()) / graph.size();
}

}  // namespace corrmatch
