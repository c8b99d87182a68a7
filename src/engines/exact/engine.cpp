// The engine for identical graphs. A few rounds of hashing tell most other graphs apart, and give
// most vertices a colour of their own. The rest fall into pieces, which are put in a canonical
// order.
#include "engines/engine.hpp"

#include <algorithm>
#include <numeric>

#include "engines/exact/canonical.hpp"
#include "graph/rows.hpp"
#include "model/labels.hpp"
#include "model/worth.hpp"

namespace corrmatch {
namespace exact {
namespace {

constexpr int hashing_rounds = 4;

using Colours = std::vector<std::uint64_t>;

/// One graph, with a colour for each vertex that any isomorphism keeps.
class Coloured {
 public:
  Coloured(const Problem& problem, bool of_b)
      : graph_((of_b ? problem.b : problem.a).skeleton),
        labels_(exact_labels(problem, of_b)),
        colours_(graph_.size(), 1),
        places_(graph_.size(), no_vertex) {
    for (const Pair seed : problem.seeds)
      colours_[of_b ? seed.b : seed.a] = seed.a + std::uint64_t{2};
    for (int round = 0; round < hashing_rounds; ++round) recolour();
  }

  std::uint64_t signature() const { return std::reduce(colours_.begin(), colours_.end()); }

  /// The vertices, in an order that an identical graph shares.
  std::vector<Vertex> canonical() && {
    std::vector<Vertex> by_colour(graph_.size());
    std::iota(by_colour.begin(), by_colour.end(), 0);
    sort_by_colour(by_colour);
    tied_.resize(graph_.size());
    for (std::size_t i = 1; i < by_colour.size(); ++i) {
      if (colours_[by_colour[i - 1]] == colours_[by_colour[i]])
        tied_[by_colour[i - 1]] = tied_[by_colour[i]] = true;
    }
    recolour();  // The edges to the other vertices are now in the colours.

    std::vector<std::pair<std::uint64_t, std::vector<Vertex>>> pieces;
    std::vector<Vertex> order;
    for (const Vertex u : by_colour) {
      if (!tied_[u]) order.push_back(u);
      if (!tied_[u] || places_[u] != no_vertex) continue;
      poll_at(std::ssize(pieces));
      std::vector<Vertex> piece = piece_of(u);
      const std::uint64_t shape = put_in_order(piece);
      pieces.emplace_back(shape, std::move(piece));
    }
    std::ranges::sort(pieces);
    for (const auto& [shape, piece] : pieces) order.insert(order.end(), piece.begin(), piece.end());
    return order;
  }

 private:
  std::uint64_t label(std::size_t arc) const { return labels_.empty() ? 1 : labels_[arc] | 1; }

  void recolour() {
    Colours next(colours_.size());
    for (Vertex u = 0; u < graph_.size(); ++u) {
      poll_at(u);
      std::uint64_t sum = scramble(colours_[u]);
      for (auto arc = graph_.offsets[u]; arc < graph_.offsets[u + 1]; ++arc)
        sum += colours_[graph_.targets[arc]] * label(arc);
      next[u] = scramble(sum);
    }
    colours_ = std::move(next);
  }

  void sort_by_colour(std::vector<Vertex>& vertices) const {
    std::ranges::sort(vertices, {}, [&](Vertex u) { return colours_[u]; });
  }

  std::vector<Vertex> piece_of(Vertex root) {
    std::vector<Vertex> piece{root};
    places_[root] = 0;
    for (std::size_t next = 0; next < piece.size(); ++next) {
      for (const Vertex x : graph_.neighbours(piece[next])) {
        if (!tied_[x] || places_[x] != no_vertex) continue;
        places_[x] = static_cast<Vertex>(piece.size());
        piece.push_back(x);
      }
    }
    return piece;
  }

  /// Calls `visit(from, to, arc)` for the arcs within the piece, with the places of their ends.
  void for_each_inner_arc(const std::vector<Vertex>& piece, const auto& visit) const {
    for (const Vertex u : piece) {
      for (auto arc = graph_.offsets[u]; arc < graph_.offsets[u + 1]; ++arc) {
        if (tied_[graph_.targets[arc]]) visit(places_[u], places_[graph_.targets[arc]], arc);
      }
    }
  }

  /// The library colours only vertices. So an arc with a label becomes one, between its tail and
  /// the vertex of its reverse.
  std::vector<Vertex> library_order(const std::vector<Vertex>& piece) const {
    Colours colours;
    for (const Vertex u : piece) colours.push_back(colours_[u]);
    EdgeList list;
    for_each_inner_arc(piece, [&](Vertex from, Vertex to, std::size_t arc) {
      if (from > to) return;
      if (labels_.empty()) return list.edges.push_back({from, to});
      const auto first = static_cast<Vertex>(colours.size());
      colours.insert(colours.end(), {label(arc), label(graph_.find(piece[to], piece[from]))});
      list.edges.insert(list.edges.end(), {{from, first}, {first, first + 1}, {first + 1, to}});
    });
    list.vertices = static_cast<Vertex>(colours.size());
    const Adjacency graph = make_graph(std::move(list)).skeleton;
    std::vector<Vertex> places(graph.size());
    std::iota(places.begin(), places.end(), 0);
    // A plain cycle looks the same from each vertex, which the library takes quadratic time to
    // learn.
    const auto is_plain = [&](Vertex u) {
      return graph.degree(u) == 2 && colours[u] == colours[0];
    };
    if (std::all_of(places.begin(), places.end(), is_plain)) ++colours[0];
    std::vector<Vertex> order;
    for (const Vertex place : canonical_order(graph, colours)) {
      if (place < std::ssize(piece)) order.push_back(piece[place]);
    }
    return order;
  }

  /// Returns a hash of the piece in that order.
  std::uint64_t put_in_order(std::vector<Vertex>& piece) {
    std::vector<Vertex> order = piece;
    sort_by_colour(order);
    const auto same = [&](Vertex u, Vertex x) { return colours_[u] == colours_[x]; };
    piece = std::ranges::adjacent_find(order, same) == order.end() ? order : library_order(piece);
    std::uint64_t shape = 0;
    for (Vertex place = 0; place < std::ssize(piece); ++place) {
      places_[piece[place]] = place;
      shape += scramble(colours_[piece[place]] + place);
    }
    for_each_inner_arc(piece, [&](Vertex from, Vertex to, std::size_t arc) {
      shape += scramble(static_cast<std::uint64_t>(from + 1) << 32 | to) * label(arc);
    });
    return shape;
  }

  const Adjacency& graph_;
  std::vector<std::uint64_t> labels_;
  Colours colours_;
  std::vector<bool> tied_;      ///< It shares its colour.
  std::vector<Vertex> places_;  ///< Within its piece.
};

class Exact final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    return std::vector<Candidate>(std::exchange(opened_, true) ? 0 : 1);
  }

  Attempt run(const Candidate& /*candidate*/, Random& /*random*/) override {
    if (problem_.a.size() != problem_.b.size()) return {};
    Coloured a(problem_, false);
    Coloured b(problem_, true);
    if (a.signature() != b.signature()) return {};
    const std::vector<Vertex> in_a = std::move(a).canonical();
    const std::vector<Vertex> in_b = std::move(b).canonical();
    Matching matching(in_a.size());
    for (std::size_t i = 0; i < in_a.size(); ++i) matching[in_a[i]] = in_b[i];
    const bool keeps_seeds =
        std::ranges::all_of(problem_.seeds, [&](Pair seed) { return matching[seed.a] == seed.b; });
    if (!keeps_seeds || worth(problem_, matching).overlap != problem_.b.edges()) return {};
    return {std::move(matching), true};
  }

 private:
  bool opened_ = false;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const auto arcs = static_cast<double>(problem.b.skeleton.arcs());
  const double seconds = 2e-6 * problem.b.size() + 5e-8 * arcs;
  return {.bytes = 300.0 * problem.b.size() + 40 * arcs,
          .seconds_each = seconds,
          .seconds_first = {seconds},
          .endless = false,
          .remarks = {"It matches identical graphs by canonical labelling."}};
}

}  // namespace
}  // namespace exact

const Algorithm algorithms::exact{exact::cost, create_engine<exact::Exact>};

}  // namespace corrmatch
