#include "engines/mesh/egos.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "control/poll.hpp"
#include "graph/random.hpp"

namespace corrmatch::mesh {
namespace {

/// An ego with fewer kinds of neighbour may be the same by chance. One that takes more arcs is left
/// out.
constexpr std::size_t least_kinds = 3;
constexpr std::int64_t most_arcs = 100'000;

class Egos {
 public:
  explicit Egos(const Adjacency& graph) : graph_(graph), places_(graph.size(), no_vertex) {}

  /// A hash for each neighbour, of its degree in the ego and those of its own neighbours there.
  std::vector<std::uint64_t> colours(Vertex u) {
    poll();
    const auto around = graph_.neighbours(u);
    std::int64_t arcs = 0;
    for (const Vertex x : around) arcs += graph_.degree(x);
    if (arcs > most_arcs) return {};
    for (std::size_t i = 0; i < around.size(); ++i) places_[around[i]] = static_cast<Vertex>(i);
    inner_.clear();
    std::vector<std::uint64_t> degrees(around.size());
    for (const Vertex x : around) {
      for (const Vertex y : graph_.neighbours(x)) {
        if (places_[y] == no_vertex) continue;
        inner_.push_back({places_[x], places_[y]});
        ++degrees[places_[x]];
      }
    }
    for (const Vertex x : around) places_[x] = no_vertex;
    std::vector<std::uint64_t> hashes(around.size(), 1);
    for (const auto [from, to] : inner_) hashes[from] += scramble(degrees[to]);
    std::ranges::transform(hashes, hashes.begin(), scramble);
    return hashes;
  }

 private:
  const Adjacency& graph_;
  std::vector<Vertex> places_;
  std::vector<Edge> inner_;
};

std::uint64_t signature(const std::vector<std::uint64_t>& colours) {
  return std::reduce(colours.begin(), colours.end());
}

}  // namespace

std::vector<Pair> same_egos(const Problem& problem) {
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  Egos of_a(a);
  Egos of_b(b);
  std::unordered_map<std::uint64_t, Vertex> in_b;  // `no_vertex` for a repeated ego.
  for (Vertex v = 0; v < b.size(); ++v) {
    if (b.degree(v) > problem.profile.a.greatest_degree) continue;
    const auto [entry, is_new] = in_b.try_emplace(signature(of_b.colours(v)), v);
    if (!is_new) entry->second = no_vertex;
  }
  std::vector<ScoredPair> roots;
  for (Vertex u = 0; u < a.size(); ++u) {
    std::vector<std::uint64_t> colours = of_a.colours(u);
    const auto found = in_b.find(signature(colours));
    std::ranges::sort(colours);
    const auto kinds =
        static_cast<std::size_t>(std::unique(colours.begin(), colours.end()) - colours.begin());
    if (found != in_b.end() && found->second != no_vertex && kinds >= least_kinds)
      roots.push_back({u, found->second, static_cast<double>(kinds)});
  }
  sort_by_score(roots);
  std::vector<Pair> pairs;
  for (const auto& [u, v, kinds] : roots) {
    // A part has simple egos at its rim, which fit some vertex by chance.
    if (2 * kinds < roots.front().score && kinds < 4 * least_kinds) break;
    pairs.push_back({u, v});
    const auto mine = of_a.colours(u);
    const auto theirs = of_b.colours(v);
    for (std::size_t i = 0; i < mine.size(); ++i) {
      if (std::ranges::count(theirs, mine[i]) == 1)
        pairs.push_back({a.neighbours(u)[i],
                         b.neighbours(v)[std::ranges::find(theirs, mine[i]) - theirs.begin()]});
    }
  }
  return pairs;
}

}  // namespace corrmatch::mesh
