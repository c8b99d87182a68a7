#include "engines/grow/hub_route.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "corrmatch/match.hpp"
#include "engines/anneal/annealing.hpp"

namespace corrmatch::grow {
namespace {

// Of the core. Its rim differs between the graphs, and matches badly.
constexpr double kept_share = 0.2;
constexpr double doubt = 3;  // Added to the union, so that a few common edges prove little.

/// The vertices of greatest degree, and the graph among them.
class Core {
 public:
  Core(const Graph& graph, Vertex size) : members_(graph.size()), places_(graph.size(), no_vertex) {
    std::iota(members_.begin(), members_.end(), 0);
    std::ranges::partial_sort(members_, members_.begin() + size, {},
                              [&](Vertex u) { return std::pair(-graph.skeleton.degree(u), u); });
    members_.resize(size);
    for (Vertex place = 0; place < size; ++place) places_[members_[place]] = place;

    EdgeList list{.vertices = size, .directed = graph.directed};
    for (const Layer& layer : graph.layers) {
      for (const Vertex u : members_) add_row(graph, layer.out, u, list);
      list.layers.resize(list.edges.size(), static_cast<std::uint16_t>(list.layer_names.size()));
      list.layer_names.push_back(layer.name);
    }
    graph_ = make_graph(std::move(list));
  }

  const Graph& graph() const { return graph_; }
  Vertex member(Vertex place) const { return members_[place]; }
  /// `no_vertex` outside the core.
  Vertex place(Vertex u) const { return places_[u]; }

 private:
  void add_row(const Graph& graph, const Adjacency& rows, Vertex u, EdgeList& list) const {
    for (std::size_t arc = rows.offsets[u]; arc < rows.offsets[u + 1]; ++arc) {
      const Vertex x = rows.targets[arc];
      if (places_[x] == no_vertex || (!graph.directed && x < u)) continue;
      list.edges.push_back({places_[u], places_[x]});
      if (graph.weighted) list.weights.push_back(rows.weight(arc));
    }
  }

  std::vector<Vertex> members_;
  std::vector<Vertex> places_;
  Graph graph_;
};

/// The entries of `scores` within the cores.
std::vector<ScoredPair> restricted(const Adjacency& scores, const Core& a, const Core& b) {
  std::vector<ScoredPair> inside;
  for (Vertex place = 0; place < a.graph().size() && scores.arcs() > 0; ++place) {
    const Vertex u = a.member(place);
    for (std::size_t arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
      const Vertex other = b.place(scores.targets[arc]);
      if (other != no_vertex) inside.push_back({place, other, scores.weight(arc)});
    }
  }
  return inside;
}

Problem core_problem(const Problem& problem, const Core& a, const Core& b) {
  Input input{a.graph(),
              b.graph(),
              {},
              restricted(problem.similarity, a, b),
              restricted(problem.start, a, b)};
  for (const Pair seed : problem.seeds) {
    const Pair inside{a.place(seed.a), b.place(seed.b)};
    if (inside.a != no_vertex && inside.b != no_vertex) input.seeds.push_back(inside);
  }
  return make_problem(input);
}

/// The Jaccard index of a pair's neighbourhoods.
double agreement(const Problem& problem, const Matching& matching, Vertex u) {
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const auto common = static_cast<double>(std::ranges::count_if(
      a.neighbours(u), [&](Vertex x) { return b.find(matching[u], matching[x]) >= 0; }));
  return common / (a.degree(u) + b.degree(matching[u]) - common + doubt);
}

}  // namespace

std::vector<Pair> surest_hubs(const Problem& problem, Vertex core_size, Random& random,
                              const std::function<void()>& poll) {
  const Vertex size = std::min(core_size, problem.a.size());
  const Core a(problem.a, size);
  const Core b(problem.b, size);
  const Problem core = core_problem(problem, a, b);
  const Matching matching = anneal::anneal(core, anneal::Schedule{}, random, poll);

  std::vector<ScoredPair> scored;
  scored.reserve(size);
  for (Vertex u = 0; u < size; ++u) {
    scored.push_back({u, matching[u], agreement(core, matching, u)});
  }
  std::ranges::stable_sort(scored, std::greater{}, &ScoredPair::score);
  scored.resize(static_cast<std::size_t>(kept_share * (size - 1)) + 1);
  std::vector<Pair> pairs;
  for (auto [u, v, score] : scored) {
    if (core.swapped) std::swap(u, v);
    pairs.push_back({a.member(u), b.member(v)});
  }
  return pairs;
}

}  // namespace corrmatch::grow
