// Every model draws two edge lists on the same vertices, and then numbers B's vertices at random.
#include "graph/models.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_set>

#include "corrmatch/error.hpp"
#include "graph/matching.hpp"
#include "graph/random.hpp"
#include "graph/shaped_models.hpp"

namespace corrmatch {
namespace {

/// Far from the streams of the search's candidates, which may share the seed.
constexpr std::uint64_t model_stream = 0x6d6f64656c73;

void require_share(const char* name, double value) {
  if (!(value >= 0 && value <= 1)) {
    throw InputError(fmt::format("{} must be from 0 to 1, not {}", name, value));
  }
}

void check_model(Vertex n, double degree, double rho) {
  if (n < 1) throw InputError("n must be at least 1");
  if (!(degree >= 0 && degree <= n - 1)) {
    throw InputError(fmt::format("degree must be from 0 to n - 1 = {}, not {}", n - 1, degree));
  }
  if (degree * n > max_arcs) {
    throw InputError(fmt::format("n times degree is above the limit of {} arcs", max_arcs));
  }
  require_share("rho", rho);
}

void renumber(EdgeList& list, const Matching& numbers) {
  for (Edge& edge : list.edges) edge = {numbers[edge.from], numbers[edge.to]};
}

Instance hide_truth(EdgeList a, EdgeList b, Random& random) {
  Matching truth = random.permutation(b.vertices);
  renumber(b, truth);
  return {make_graph(std::move(a)), make_graph(std::move(b)), std::move(truth)};
}

/// Gives each pair (u, v) with v in `range(u)` an edge of chance `density` in each graph, with
/// correlation `rho`. It jumps over the pairs that are in neither, by geometric steps.
template <class Range>
void draw_pairs(EdgeList& a, EdgeList& b, double density, double rho, Random& random,
                const Range& range) {
  if (density <= 0) return;
  const double alone = density * (1 - density) * (1 - rho);
  const double either = std::min(density + alone, 1.0);
  const double log_miss = std::log1p(-either);
  const auto gap = [&] { return std::floor(std::log(random.uniform()) / log_miss); };
  double ahead = gap();
  for (Vertex u = 0; u < a.vertices; ++u) {
    const auto [first, last] = range(u);
    while (ahead < last - first) {
      const Edge edge{u, first + static_cast<Vertex>(ahead)};
      const double kind = random.uniform() * either;
      if (kind < density) a.edges.push_back(edge);
      if (kind >= alone) b.edges.push_back(edge);
      ahead += 1 + gap();
    }
    ahead -= last - first;
  }
}

Instance block_pair(Vertex n, double degree, double rho, const Blocks& blocks, Random& random) {
  if (blocks.count < 2 || blocks.count > n / 2) {
    throw InputError("blocks must be from 2 to half of n");
  }
  require_share("mixing", blocks.mixing);
  const double size = static_cast<double>(n) / static_cast<double>(blocks.count);
  const double inside = degree * (1 - blocks.mixing) / (size - 1);
  const double between = degree * blocks.mixing / (n - size);
  if (std::max(inside, between) > 1) {
    throw InputError("these blocks cannot hold that degree: change degree, blocks or mixing");
  }
  const auto block_start = [&](Vertex u) {
    return static_cast<Vertex>((u * blocks.count / n * n + blocks.count - 1) / blocks.count);
  };
  EdgeList a{.vertices = n};
  EdgeList b{.vertices = n};
  draw_pairs(a, b, inside, rho, random, [&](Vertex u) { return std::pair(block_start(u), u); });
  draw_pairs(a, b, between, rho, random, [&](Vertex u) { return std::pair(0, block_start(u)); });
  const Matching mixed = random.permutation(n);  // So that a number does not tell its block.
  renumber(a, mixed);
  renumber(b, mixed);
  return hide_truth(std::move(a), std::move(b), random);
}

/// A simple graph that changes by double edge swaps, which keep every degree.
class Swapper {
 public:
  explicit Swapper(std::vector<Edge> edges) : edges_(std::move(edges)) {
    present_.reserve(edges_.size());
    for (const Edge edge : edges_) present_.insert(key(edge));
  }

  const std::vector<Edge>& edges() const { return edges_; }

  /// Tries one swap, and returns the change in the number of edges for which `counts` holds.
  template <class Counts>
  int swap(Random& random, const Counts& counts) {
    Edge& first = edges_[random.below(edges_.size())];
    Edge& second = edges_[random.below(edges_.size())];
    if (random.chance(0.5)) std::swap(second.from, second.to);
    const Edge one{first.from, second.to};
    const Edge other{second.from, first.to};
    if (!is_free(one) || !is_free(other)) return 0;
    const int change = counts(one) + counts(other) - counts(first) - counts(second);
    present_.erase(key(std::exchange(first, one)));
    present_.erase(key(std::exchange(second, other)));
    present_.insert({key(one), key(other)});
    return change;
  }

 private:
  static std::int64_t key(Edge edge) {
    return std::int64_t{std::min(edge.from, edge.to)} << 32 | std::max(edge.from, edge.to);
  }
  bool is_free(Edge edge) const { return edge.from != edge.to && !present_.contains(key(edge)); }

  std::vector<Edge> edges_;
  std::unordered_set<std::int64_t> present_;
};

/// After this many tries for each edge, an edge is untouched with chance e^-16.
constexpr std::int64_t swaps_per_edge = 8;

Instance regular_pair(Vertex n, double degree, double rho, Random& random) {
  const auto whole = static_cast<Vertex>(degree);
  if (whole != degree || (whole % 2 == 1 && n % 2 == 1)) {
    throw InputError("a regular graph needs a whole degree, and an even n if the degree is odd");
  }
  std::vector<Edge> ring;
  for (Vertex u = 0; u < n; ++u) {
    for (Vertex step = 1; step <= whole / 2; ++step) ring.push_back({u, (u + step) % n});
    if (whole % 2 == 1 && u < n / 2) ring.push_back({u, u + n / 2});
  }
  const std::int64_t edges = std::ssize(ring);
  const std::int64_t tries = swaps_per_edge * edges;
  Swapper swapper(std::move(ring));
  for (std::int64_t i = 0; i < tries; ++i) swapper.swap(random, [](Edge) { return 0; });
  EdgeList a{.vertices = n, .edges = swapper.edges()};
  const Adjacency first = make_graph(a).skeleton;
  const auto in_first = [&](Edge edge) { return first.find(edge.from, edge.to) >= 0 ? 1 : 0; };
  // Below the share that chance gives, the tries run out and the graphs are independent.
  const std::int64_t wanted = std::llround(rho * static_cast<double>(edges));
  for (std::int64_t i = 0, common = edges; i < tries && common > wanted; ++i) {
    common += swapper.swap(random, in_first);
  }
  return hide_truth(std::move(a), {.vertices = n, .edges = swapper.edges()}, random);
}

/// The edges whose positions `keeps` accepts, in order.
EdgeList subset(const EdgeList& all, const auto& keeps) {
  EdgeList kept{.vertices = all.vertices, .layer_names = all.layer_names, .directed = all.directed};
  for (std::size_t i = 0; i < all.edges.size(); ++i) {
    if (!keeps(i)) continue;
    kept.edges.push_back(all.edges[i]);
    if (!all.weights.empty()) kept.weights.push_back(all.weights[i]);
    if (!all.layers.empty()) kept.layers.push_back(all.layers[i]);
  }
  return kept;
}

/// Exactly the nearest whole number of edges, by selection sampling.
EdgeList sample_edges(const EdgeList& all, double share, Random& random) {
  const std::size_t count = all.edges.size();
  auto wanted = static_cast<std::size_t>(std::llround(share * static_cast<double>(count)));
  return subset(all,
                [&](std::size_t i) { return random.below(count - i) < wanted && wanted-- > 0; });
}

/// Both graphs have the same edges, which are all pairs when the degree is n − 1.
Instance gaussian_pair(EdgeList a, double rho, Random& random) {
  EdgeList b = a;
  for (std::size_t i = 0; i < a.edges.size(); ++i) {
    const double weight = random.normal();
    a.weights.push_back(static_cast<float>(weight));
    b.weights.push_back(
        static_cast<float>(rho * weight + std::sqrt(1 - rho * rho) * random.normal()));
  }
  return hide_truth(std::move(a), std::move(b), random);
}

std::array<EdgeList, 2> random_edges(Vertex n, double degree, double rho, bool directed,
                                     Random& random) {
  std::array<EdgeList, 2> lists;
  lists.fill({.vertices = n, .directed = directed});
  const double density = degree / std::max(n - 1, 1);
  draw_pairs(lists[0], lists[1], density, rho, random, [](Vertex u) { return std::pair(0, u); });
  if (directed)
    draw_pairs(lists[0], lists[1], density, rho, random,
               [n](Vertex u) { return std::pair(u + 1, n); });
  return lists;
}

/// The graph among a random part of its vertices, and each vertex's number there.
std::pair<Graph, Matching> random_part(const Graph& graph, double dropped, Random& random) {
  require_share("the share of vertices dropped", dropped);
  std::vector<Vertex> kept = random.permutation(graph.size());
  kept.resize(std::max<std::int64_t>(std::llround((1 - dropped) * graph.size()), 1));
  std::ranges::sort(kept);
  Matching numbers = inverse(kept, graph.size());
  const EdgeList all = edge_list(graph);
  EdgeList part = subset(all, [&](std::size_t i) {
    return numbers[all.edges[i].from] != no_vertex && numbers[all.edges[i].to] != no_vertex;
  });
  renumber(part, numbers);
  part.vertices = static_cast<Vertex>(kept.size());
  if (!graph.names.empty()) {
    std::vector<std::uint64_t> offsets{0};
    std::vector<char> text;
    for (const Vertex u : kept) {
      text.insert(text.end(), graph.names[u].begin(), graph.names[u].end());
      offsets.push_back(text.size());
    }
    part.names = {std::move(offsets), std::move(text)};
  }
  return {make_graph(std::move(part)), std::move(numbers)};
}

}  // namespace

Instance correlated_pair(Vertex n, double degree, double rho, std::uint64_t seed) {
  return random_pair("er", n, degree, rho, seed);
}

Instance random_pair(const std::string& model, Vertex n, double degree, double rho,
                     std::uint64_t seed, const Blocks& blocks, bool directed) {
  check_model(n, degree, rho);
  Random random(seed, model_stream);
  if (model == "er") {
    auto [a, b] = random_edges(n, degree, rho, directed, random);
    return hide_truth(std::move(a), std::move(b), random);
  }
  if (model == "gaussian")
    return gaussian_pair(random_edges(n, degree, 1, directed, random)[0], rho, random);
  if (directed) throw InputError("only the models er and gaussian can be directed");
  if (model == "regular") return regular_pair(n, degree, rho, random);
  if (model == "blocks") return block_pair(n, degree, rho, blocks, random);
  if (model != "geometric" && model != "power-law") {
    throw InputError("unknown model '" + model +
                     "': the models are er, regular, blocks, gaussian, geometric and power-law");
  }
  const EdgeList all =
      (model == "geometric" ? geometric_graph : power_law_graph)(n, degree, random);
  EdgeList a = sample_edges(all, rho, random);
  return hide_truth(std::move(a), sample_edges(all, rho, random), random);
}

Instance drop_vertices(const Instance& pair, double drop_a, double drop_b, std::uint64_t seed) {
  Random random(seed, model_stream + 1);
  auto [a, numbers_a] = random_part(pair.a, drop_a, random);
  auto [b, numbers_b] = random_part(pair.b, drop_b, random);
  Matching truth(a.size(), no_vertex);
  for (const auto [u, v] : pairs_of(pair.truth)) {
    if (numbers_a[u] != no_vertex) truth[numbers_a[u]] = numbers_b[v];
  }
  return {std::move(a), std::move(b), std::move(truth)};
}

Instance noisy_copies(const Graph& graph, double keep_a, double keep_b, std::uint64_t seed) {
  require_share("the share of edges kept in A", keep_a);
  require_share("the share of edges kept in B", keep_b);
  Random random(seed, model_stream);
  const EdgeList all = edge_list(graph);
  EdgeList a = sample_edges(all, keep_a, random);
  EdgeList b = sample_edges(all, keep_b, random);
  a.names = graph.names;
  return hide_truth(std::move(a), std::move(b), random);
}

double share_right(const Matching& matching, const Matching& truth) {
  double known = 0;
  double right = 0;
  for (std::size_t u = 0; u < truth.size(); ++u) {
    if (truth[u] == no_vertex) continue;
    ++known;
    if (u < matching.size() && matching[u] == truth[u]) ++right;
  }
  return known > 0 ? right / known : 0;
}

}  // namespace corrmatch
