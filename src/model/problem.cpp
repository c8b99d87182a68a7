#include "model/problem.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "corrmatch/match.hpp"
#include "graph/comparable.hpp"
#include "graph/rows.hpp"

namespace corrmatch {
namespace {

/// Drops the weights and the layers that `other` lacks, and sorts the layers by name.
void keep_shared(Graph& graph, const Graph& other, const std::string& label,
                 std::vector<std::string>& notes) {
  bool changed = graph.weighted && !other.weighted;
  if (changed) notes.push_back("Only " + label + " is weighted, so its weights were dropped.");
  graph.weighted &= other.weighted;
  changed |=
      0 < std::erase_if(graph.layers, [&](const Layer& layer) {
        if (find_layer(other, layer.name) != nullptr) return false;
        notes.push_back("Only one graph has the layer '" + layer.name + "', so it was dropped.");
        return true;
      });
  std::ranges::sort(graph.layers, {}, &Layer::name);
  if (changed) graph = make_graph(edge_list(graph));
}

Graph induced(const Graph& graph, const std::vector<Vertex>& members) {
  Graph part{induced(graph.skeleton, members), graph.layers, graph.directed, graph.weighted, {}};
  for (Layer& layer : part.layers) {
    layer.out = induced(layer.out, members);
    layer.in = graph.directed ? induced(layer.in, members) : layer.out;
  }
  return part;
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

/// The source whose score is `value` of the user's, if there are any.
PairScores oriented_scores(const Input& input, const std::vector<ScoredPair>& scores, bool swapped,
                           const auto& value) {
  PairScores all;
  if (scores.empty()) return all;
  const Vertex rows = swapped ? input.b.size() : input.a.size();
  for (const auto& [a, b, score] : scores) {
    check_inside(input, a, b, "the scored pair");
    if (!std::isfinite(static_cast<float>(score))) {
      throw InputError("the score of '" + input.a.name(a) + "' and '" + input.b.name(b) +
                       "' is not finite in single precision");
    }
  }
  all.add(listed_scores(make_rows(rows, true, [&](const auto& emit) {
    for (const auto& [a, b, score] : scores) {
      emit(swapped ? b : a, swapped ? a : b, static_cast<float>(value(score)));
    }
  })));
  return all;
}

}  // namespace

Problem make_problem(const Input& input, double weight_power) {
  if (input.a.size() == 0 || input.b.size() == 0) {
    throw InputError(std::string("graph ") + (input.a.size() == 0 ? "A" : "B") +
                     " has no vertices");
  }
  Problem problem;
  problem.a = input.a;
  problem.b = input.b;
  problem.notes = make_comparable(problem.a, problem.b);
  keep_shared(problem.a, problem.b, "A", problem.notes);
  keep_shared(problem.b, problem.a, "B", problem.notes);
  problem.swapped = std::tuple(problem.b.size(), problem.b.edges()) <
                    std::tuple(problem.a.size(), problem.a.edges());
  if (problem.swapped) std::swap(problem.a, problem.b);
  problem.seeds = oriented_seeds(input, problem.swapped);
  problem.profile = make_profile(problem.a.skeleton, problem.b.skeleton);
  problem.objective = make_objective(problem.a, problem.b, weight_power);
  problem.prior.evidence =
      oriented_scores(input, input.similarity, problem.swapped, std::identity());
  // An earlier match has the odds of its probability against an even spread, so it can be
  // overruled.
  problem.prior.hints = oriented_scores(input, input.start, problem.swapped, [&](double chance) {
    return std::log1p(std::clamp(chance, 0.0, 1.0) * problem.b.size());
  });
  return problem;
}

Problem subproblem(const Problem& whole, const std::vector<Vertex>& rows,
                   const std::vector<Vertex>& columns) {
  Problem part;
  part.a = induced(whole.a, rows);
  part.b = induced(whole.b, columns);
  const Matching row_of = inverse(rows, whole.a.size());
  const Matching column_of = inverse(columns, whole.b.size());
  for (const auto [u, v] : whole.seeds) {
    if (row_of[u] != no_vertex && column_of[v] != no_vertex)
      part.seeds.push_back({row_of[u], column_of[v]});
  }
  part.profile = make_profile(part.a.skeleton, part.b.skeleton);
  part.objective = whole.objective;
  for (auto& [a, b] : part.objective.terms) {
    a = tempered(induced(a, rows), 1);
    b = tempered(induced(b, columns), 1);
  }
  part.prior = {whole.prior.evidence.among(rows, columns, whole.b.size()),
                whole.prior.hints.among(rows, columns, whole.b.size())};
  return part;
}

std::vector<Pair> Problem::leads() const {
  std::vector<Pair> pairs = prior.favourites(a.size());
  pairs.insert(pairs.begin(), seeds.begin(), seeds.end());
  return pairs;
}

Problem Problem::with_evidence(std::span<const ScoredPair> scores) const {
  Problem problem = *this;
  problem.prior.evidence.add(listed_scores(make_rows(a.size(), true, [&](const auto& emit) {
    for (const auto& [u, v, score] : scores) emit(u, v, static_cast<float>(score));
  })));
  return problem;
}

Matching Problem::seeded(std::span<const Pair> pairs) const {
  std::vector<Pair> all = seeds;
  all.insert(all.end(), pairs.begin(), pairs.end());
  return matching_of(first_come(all, a.size(), b.size()), a.size());
}

}  // namespace corrmatch
