// A match is taken as a naming of two graphs, so one excerpt serves both. A row is one vertex of
// the underlying network, with its vertex in each graph that has it.
#include "io/excerpt.hpp"

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "graph/matching.hpp"
#include "graph/rows.hpp"

namespace corrmatch::io {
namespace {

using Json = nlohmann::json;
using Row = std::int32_t;
constexpr Row no_row = -1;

// These keep a page to a few megabytes, which a browser opens in under a second.
constexpr std::size_t cells_if_whole = 50'000;  // Two proteomes fit.
constexpr std::size_t cells_if_part = 12'000;
constexpr std::size_t fewest_rows = 1000;
constexpr std::int64_t neighbours_in_all = 600'000;
constexpr std::int64_t most_neighbours = 512;  // Of one row.
constexpr std::int64_t fewest_neighbours = 8;

constexpr std::size_t confidence_bins = 20;
constexpr std::size_t most_alternatives = 5;
constexpr std::size_t nominees = 3;
constexpr std::int64_t nominating_steps = 30'000'000;  // For all rows: a tenth of a second.

/// A neighbour's code is its row times 4, plus these. An undirected edge is an arc out.
constexpr int arc_out = 1;
constexpr int arc_in = 2;

double rounded(double probability) { return std::round(probability * 1e4) / 1e4; }

struct Naming {
  std::span<const Graph> graphs;
  std::vector<Vertex> cells{};  ///< Row after row.
  std::vector<double> confidence{};
  std::vector<std::vector<Row>> row_of{};  ///< For each graph and vertex.
  std::vector<Row> mentioned{};            ///< By the summary, so a reader will look for them.

  explicit Naming(std::span<const Graph> all) : graphs(all) {
    for (const Graph& graph : graphs) row_of.emplace_back(graph.size(), no_row);
  }
  Row size() const { return static_cast<Row>(confidence.size()); }
  std::span<const Vertex> operator[](Row row) const {
    return std::span(cells).subspan(row * graphs.size(), graphs.size());
  }
  bool is_alone(Row row) const {
    return std::ranges::count((*this)[row], no_vertex) + 1 >= std::ssize(graphs);
  }
  std::int64_t degree(Row row) const {
    std::int64_t sum = 0;
    for (std::size_t g = 0; g < graphs.size(); ++g) {
      if (const Vertex u = (*this)[row][g]; u != no_vertex) sum += graphs[g].skeleton.degree(u);
    }
    return sum;
  }
  void add(std::span<const Vertex> vertices, double probability) {
    for (std::size_t g = 0; g < graphs.size(); ++g) {
      if (vertices[g] != no_vertex) row_of[g][vertices[g]] = size();
    }
    cells.insert(cells.end(), vertices.begin(), vertices.end());
    confidence.push_back(probability);
  }
};

/// All rows, or else equal parts: the least sure, the best connected, an even sample, and the best
/// connected of those without a counterpart.
std::vector<Row> listed_rows(const Naming& naming) {
  std::vector<Row> all(naming.size());
  std::iota(all.begin(), all.end(), 0);
  const std::size_t width = naming.graphs.size();
  if (all.size() <= std::max(cells_if_whole / width, fewest_rows)) return all;
  const std::size_t part = std::max(cells_if_part / width, fewest_rows) / 4;
  std::vector<Row> listed;
  const auto take_least = [&](std::span<const Row> rows, const auto& key) {
    std::vector<std::pair<double, Row>> keyed;
    keyed.reserve(rows.size());
    for (const Row row : rows) keyed.emplace_back(key(row), row);
    const std::size_t count = std::min(part, keyed.size());
    std::ranges::nth_element(keyed, keyed.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::size_t i = 0; i < count; ++i) listed.push_back(keyed[i].second);
  };
  const auto middle =
      std::stable_partition(all.begin(), all.end(), [&](Row r) { return !naming.is_alone(r); });
  const std::span<const Row> paired(all.begin(), middle);
  const std::span<const Row> alone(middle, all.end());
  const auto fewer_edges = [&](Row row) { return -naming.degree(row); };
  take_least(naming.mentioned, [](Row row) { return row; });
  take_least(paired, [&](Row row) { return naming.confidence[row]; });
  take_least(paired, fewer_edges);
  take_least(alone, fewer_edges);
  for (std::size_t i = 0; i < part && !paired.empty(); ++i) {
    listed.push_back(paired[i * paired.size() / part]);
  }
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  return listed;
}

class Excerpt {
 public:
  explicit Excerpt(const Naming& naming)
      : naming_(naming),
        directed_(std::ranges::all_of(naming.graphs, &Graph::directed)),
        listed_(listed_rows(naming)),
        place_(naming.size(), no_row),
        slot_(naming.size(), no_row) {
    for (const Row row : listed_) place(row);
    const auto width = std::ssize(naming.graphs);
    const auto total = [&] {
      std::int64_t sum = 0;
      for (const Row row : listed_) sum += std::min(naming.degree(row), limit_ * width);
      return sum;
    };
    while (limit_ > fewest_neighbours && total() > neighbours_in_all) limit_ /= 2;
  }

  std::size_t listed() const { return listed_.size(); }

  /// The row's position in `names`. The listed rows come first.
  Row place(Row row) {
    if (place_[row] == no_row) {
      place_[row] = static_cast<Row>(named_.size());
      named_.push_back(row);
    }
    return place_[row];
  }

  /// `more(row, json)` adds to a listed row.
  template <class More>
  std::string json(std::span<const std::string> labels, const More& more) {
    Json all{{"directed", directed_}, {"rows", Json::array()}};
    for (const Row row : listed_) {
      Json fields = neighbourhood(row);
      if (!naming_.is_alone(row)) fields["confidence"] = rounded(naming_.confidence[row]);
      more(row, fields);
      all["rows"].push_back(std::move(fields));
    }
    for (std::size_t g = 0; g < naming_.graphs.size(); ++g) {
      const Graph& graph = naming_.graphs[g];
      Json names = Json::array();
      for (const Row row : named_) {
        const Vertex u = naming_[row][g];
        names.push_back(u == no_vertex ? Json() : Json(graph.name(u)));
      }
      all["graphs"].push_back({{"label", labels[g]}, {"names", std::move(names)}});
    }
    std::vector<std::int64_t> bins(confidence_bins);
    std::int64_t alone = 0;
    for (Row row = 0; row < naming_.size(); ++row) {
      const auto bin = static_cast<std::size_t>(naming_.confidence[row] * confidence_bins);
      ++(naming_.is_alone(row) ? alone : bins[std::min(bin, confidence_bins - 1)]);
    }
    all["confidences"] = bins;
    all["paired"] = naming_.size() - alone;
    all["alone"] = alone;
    return all.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

 private:
  struct Neighbour {
    Row row;
    int arcs_in_all = arc_out | arc_in;
    int graphs = 0;
    bool shown = false;
  };

  /// Calls `visit(row, arcs)` for each neighbour in one graph. Layers are merged.
  template <class Visit>
  void for_each_neighbour(std::size_t g, Vertex u, const Visit& visit) const {
    if (u == no_vertex) return;
    const Graph& graph = naming_.graphs[g];
    const auto has_arc = [&](Adjacency Layer::*side, Vertex x) {
      return std::ranges::any_of(graph.layers,
                                 [&](const Layer& layer) { return (layer.*side).find(u, x) >= 0; });
    };
    for (const Vertex x : graph.skeleton.neighbours(u)) {
      const int out = !directed_ || has_arc(&Layer::out, x) ? arc_out : 0;
      visit(naming_.row_of[g][x], out | (directed_ && has_arc(&Layer::in, x) ? arc_in : 0));
    }
  }

  Json neighbourhood(Row row) {
    const std::span<const Vertex> vertices = naming_[row];
    std::vector<Neighbour> around;
    std::vector<std::int64_t> edges(vertices.size());
    for (std::size_t g = 0; g < vertices.size(); ++g) {
      for_each_neighbour(g, vertices[g], [&](Row other, int arcs) {
        if (slot_[other] == no_row) {
          slot_[other] = static_cast<Row>(around.size());
          around.push_back({other});
        }
        around[slot_[other]].arcs_in_all &= arcs;
        ++around[slot_[other]].graphs;
        edges[g] += std::popcount(static_cast<unsigned>(arcs));
      });
    }
    const auto present = std::ssize(vertices) - std::ranges::count(vertices, no_vertex);
    std::int64_t common = 0;
    for (const Neighbour& each : around) {
      if (present < 2 || each.graphs < present) continue;
      common += std::popcount(static_cast<unsigned>(each.arcs_in_all));
    }
    // An even sample has the common, lost and gained edges in their true proportions.
    const std::int64_t shown = std::min(limit_, std::ssize(around));
    for (std::int64_t i = 0; i < shown; ++i) around[i * std::ssize(around) / shown].shown = true;
    std::vector<std::vector<std::int64_t>> near(vertices.size());
    for (std::size_t g = 0; g < vertices.size(); ++g) {
      for_each_neighbour(g, vertices[g], [&](Row other, int arcs) {
        if (around[slot_[other]].shown) near[g].push_back(std::int64_t{4} * place(other) + arcs);
      });
    }
    for (const Neighbour& each : around) slot_[each.row] = no_row;
    Json fields{{"edges", edges}, {"common", common}, {"near", near}};
    if (shown < std::ssize(around)) fields["left_out"] = std::ssize(around) - shown;
    return fields;
  }

  const Naming& naming_;
  bool directed_;
  std::vector<Row> listed_;
  std::vector<Row> named_;
  std::vector<Row> place_;
  std::vector<Row> slot_;  ///< In the neighbourhood at hand.
  std::int64_t limit_ = most_neighbours;
};

/// Other partners for the vertices of the smaller graph: the judge's, if it was asked for them, and
/// else those that share the most neighbours.
class Alternatives {
 public:
  Alternatives(const Naming& naming, const Result& result, std::size_t listed)
      : naming_(naming),
        own_(naming.graphs[0].size() <= naming.graphs[1].size() ? 0 : 1),
        from_(naming.graphs[own_].skeleton),
        to_(naming.graphs[1 - own_].skeleton),
        judged_(result.alternatives),
        partners_(from_.size()),
        votes_(to_.size()),
        steps_(nominating_steps / std::max<std::int64_t>(static_cast<std::int64_t>(listed), 1)) {
    for (Vertex u = 0; u < from_.size(); ++u)
      partners_[u] = naming[naming.row_of[own_][u]][1 - own_];
    if (own_ == 1) {
      for (ScoredPair& pair : judged_) std::swap(pair.a, pair.b);
    }
    std::ranges::stable_sort(judged_, {}, &ScoredPair::a);
  }

  Json of(Row row, Excerpt& excerpt) {
    Json list = Json::array();
    const Vertex u = naming_[row][own_];
    if (u == no_vertex) return list;
    const auto add = [&](Vertex y, const Json& probability) {
      list.push_back({1 - own_, excerpt.place(naming_.row_of[1 - own_][y]),
                      common_neighbours(from_, to_, partners_, {u, y}), probability});
    };
    if (judged_.empty()) {
      for (const ScoredPair& pair : nominate(u)) add(pair.b, nullptr);
    }
    auto next = std::ranges::lower_bound(judged_, u, {}, &ScoredPair::a);
    for (; next != judged_.end() && next->a == u; ++next) {
      const ScoredPair& pair = *next;
      if (pair.b == partners_[u] || rounded(pair.score) == 0) continue;
      if (list.size() < most_alternatives) add(pair.b, rounded(pair.score));
    }
    return list;
  }

 private:
  std::vector<ScoredPair> nominate(Vertex u) {
    std::vector<ScoredPair> found;
    std::int64_t steps = steps_;
    for (const Vertex x : from_.neighbours(u)) {
      if (partners_[x] == no_vertex || to_.degree(partners_[x]) > steps) continue;
      steps -= to_.degree(partners_[x]);
      for (const Vertex y : to_.neighbours(partners_[x])) {
        if (y != partners_[u] && votes_[y]++ == 0) found.push_back({u, y});
      }
    }
    for (ScoredPair& pair : found) {
      const double shared = std::exchange(votes_[pair.b], 0);
      pair.score = shared / (from_.degree(u) - shared + to_.degree(pair.b));
    }
    const auto kept = static_cast<std::ptrdiff_t>(std::min(nominees, found.size()));
    std::ranges::partial_sort(found, found.begin() + kept, {}, [](const ScoredPair& pair) {
      return std::pair(-pair.score, pair.b);
    });
    found.resize(kept);
    return found;
  }

  const Naming& naming_;
  int own_;
  const Adjacency& from_;
  const Adjacency& to_;
  std::vector<ScoredPair> judged_;
  Matching partners_;
  std::vector<Vertex> votes_;
  std::int64_t steps_;
};

}  // namespace

std::string excerpt_json(const Input& input, const Result& result) {
  const std::array graphs{input.a, input.b};
  Naming naming(graphs);
  for (const auto [a, b, confidence] : result.rows) naming.add(std::array{a, b}, confidence);
  for (const int g : {0, 1}) {
    for (Vertex u = 0; u < graphs[g].size(); ++u) {
      if (naming.row_of[g][u] != no_row) continue;
      naming.add(g == 0 ? std::array{u, no_vertex} : std::array{no_vertex, u}, 0);
    }
  }
  const Judgement& judgement = result.judgement;
  if (judgement.rival) naming.mentioned.push_back(naming.row_of[0][judgement.rival->check]);
  for (const auto* pairs : {&judgement.doubtful_seeds, &result.doubtful_names}) {
    for (const Pair pair : *pairs) naming.mentioned.push_back(naming.row_of[0][pair.a]);
  }
  Excerpt excerpt(naming);
  Alternatives alternatives(naming, result, excerpt.listed());
  const auto absent = [](const std::vector<float>& probabilities, Vertex u) {
    return u == no_vertex || probabilities.empty() ? Json() : Json(rounded(probabilities[u]));
  };
  return excerpt.json(std::array<std::string, 2>{"A", "B"}, [&](Row row, Json& fields) {
    fields["absent"] = Json::array(
        {absent(result.absent_a, naming[row][0]), absent(result.absent_b, naming[row][1])});
    fields["alternatives"] = alternatives.of(row, excerpt);
  });
}

std::string excerpt_json(std::span<const Graph> graphs, std::span<const std::string> labels,
                         const Alignment& alignment) {
  Naming naming(graphs);
  for (const Identity& row : alignment.rows) naming.add(row.vertices, row.confidence);
  for (std::size_t g = 0; g < alignment.graphs.size(); ++g) {
    const auto& rival = alignment.graphs[g].rival;
    if (rival && rival->check != no_vertex)
      naming.mentioned.push_back(naming.row_of[g][rival->check]);
  }
  return Excerpt(naming).json(labels, [](Row, Json&) {});
}

}  // namespace corrmatch::io
