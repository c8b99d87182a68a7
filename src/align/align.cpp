// A few pairs for each graph give a first naming. Then each graph is matched with the consensus of
// the others, round after round, until the naming stays.
//
// The others were fitted to a graph once it is among them, so it would then agree with them even
// if it were unrelated. A graph is therefore placed only by a match made before that.
#include "corrmatch/align.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "align/consensus.hpp"
#include "align/matcher.hpp"
#include "graph/matching.hpp"
#include "graph/rows.hpp"
#include "parallel/collective.hpp"

namespace corrmatch {
namespace alignment {
namespace {

/// Up to so many graphs, all pairs are matched.
constexpr std::int32_t few_graphs = 5;
constexpr std::int32_t most_rounds = 4;
/// A round that moves a smaller share of the vertices is the last.
constexpr double settled_share = 0.01;
/// A vertex that is likelier to have no counterpart stays alone.
constexpr float likely_absent = 0.7F;

/// Each graph with the next in size and with the middle one, so that no path is long.
std::vector<Pairing> choose_pairs(std::span<const Graph> graphs) {
  const auto count = static_cast<std::int32_t>(graphs.size());
  std::vector<std::int32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](auto g) { return graphs[g].edges(); });
  std::vector<Pairing> pairs;
  for (std::int32_t apart = 1; apart < count; ++apart) {
    for (std::int32_t i = 0, j = apart; j < count; ++i, ++j) {
      if (count <= few_graphs || apart == 1 || i == count / 2 || j == count / 2)
        pairs.push_back({0, std::min(order[i], order[j]), std::max(order[i], order[j])});
    }
  }
  return pairs;
}

bool is_claim(Pairing::Row row) { return row.partner != no_vertex && row.absent < likely_absent; }

class Aligner {
 public:
  Aligner(std::span<const Graph> graphs, const Settings& settings, Matcher& matcher, Naming naming)
      : graphs_(graphs),
        settings_(settings),
        matcher_(matcher),
        naming_(std::move(naming)),
        latest_(graphs.size()) {
    for (std::size_t g = 0; g < graphs.size(); ++g)
      latest_[g].rows.assign(graphs[g].size(), {.absent = 0.5F});
  }

  Alignment run() && {
    const auto input = [&](const Pairing& pair) {
      return Input{graphs_[pair.graph], graphs_[pair.other]};
    };
    pairs_ = matcher_.run(choose_pairs(graphs_), input, count() > 2 ? count() : 0);
    place_by_pairs();
    bool settled = count() == 2 || std::ranges::all_of(pairs_, is_failed);
    for (std::int32_t round = 1; round <= most_rounds && !settled && !matcher_.interruption();
         ++round)
      settled = refine(round);
    Alignment result = describe();
    if (!settled) result.ending = Ending::budget;
    result.ending = matcher_.interruption().value_or(result.ending);
    return result;
  }

 private:
  std::int32_t count() const { return static_cast<std::int32_t>(graphs_.size()); }
  static bool is_failed(const Pairing& pairing) { return pairing.verdict == Verdict::no_match; }

  /// The pair, as the graph `g` sees it.
  Pairing seen_from(const Pairing& pair, std::int32_t g) const {
    if (pair.graph == g) return pair;
    Pairing turned{0, g, pair.graph, pair.verdict, pair.common_edges, pair.rival};
    turned.rows.assign(graphs_[g].size(), {.absent = 0.5F});
    for (Vertex u = 0; u < std::ssize(pair.rows); ++u) {
      const auto [v, confidence, absent] = pair.rows[u];
      if (v != no_vertex) turned.rows[v] = {u, confidence, absent};
    }
    if (pair.rival.rows > 0) turned.rival.check = std::max(pair.rows[pair.rival.check].partner, 0);
    return turned;
  }

  /// The graph that is surest of the placed ones goes next, where its pairs with them vote.
  void place_by_pairs() {
    std::vector<std::vector<Pairing>> of_graph(count());
    std::vector<double> strength(count());
    const auto sureness = [](const Pairing& pair) {
      return std::transform_reduce(pair.rows.begin(), pair.rows.end(), 1e-9, std::plus(),
                                   [](auto row) { return row.confidence; });
    };
    for (const Pairing& pair : pairs_) {
      for (const std::int32_t g : {pair.graph, pair.other}) {
        if (!is_failed(pair)) strength[g] += sureness(of_graph[g].emplace_back(seen_from(pair, g)));
      }
    }
    std::vector<double> pull(count());
    pull[std::ranges::max_element(strength) - strength.begin()] = std::ranges::max(strength);
    while (std::ranges::max(pull) > 0) {
      const auto g = static_cast<std::int32_t>(std::ranges::max_element(pull) - pull.begin());
      pull[g] = 0;
      const Adjacency votes = make_rows(graphs_[g].size(), true, [&](const auto& emit) {
        for (const Pairing& pair : of_graph[g]) {
          for (Vertex u = 0; u < graphs_[g].size() && naming_.is_placed(pair.other); ++u) {
            if (is_claim(pair.rows[u]))
              emit(u, naming_.identity({pair.other, pair.rows[u].partner}),
                   pair.rows[u].confidence);
          }
        }
      });
      std::vector<ScoredPair> claims;
      for (Vertex u = 0; u < votes.size(); ++u)
        for_each_arc(votes, u, [&](Vertex identity, float vote) {
          claims.push_back({u, identity, vote});
        });
      naming_.place(g, std::move(claims));
      for (const Pairing& pair : of_graph[g]) {
        if (!naming_.is_placed(pair.other)) pull[pair.other] += sureness(pair);
      }
    }
    for (std::int32_t g = 0; g < count(); ++g) {
      if (naming_.is_placed(g)) adopt_pair(*std::ranges::max_element(of_graph[g], {}, sureness));
    }
  }

  /// Until a graph has met the others together, its best pair vouches for the rows that it shares.
  void adopt_pair(Pairing pair) {
    for (Vertex u = 0; u < std::ssize(pair.rows); ++u) {
      if (!is_kept(pair, u)) pair.rows[u].confidence = 0;
    }
    latest_[pair.graph] = std::move(pair);
  }

  bool is_kept(const Pairing& pair, Vertex u) const {
    const Vertex v = pair.rows[u].partner;
    return v != no_vertex && naming_.is_placed(pair.graph) &&
           naming_.identity({pair.graph, u}) == naming_.identity({pair.other, v});
  }

  /// Returns whether the naming has settled.
  bool refine(std::int32_t round) {
    const Consensus consensus(graphs_, settings_, naming_);
    std::vector<Pairing> wanted(count());
    for (std::int32_t g = 0; g < count(); ++g) wanted[g] = {round, g};
    const auto input = [&](const Pairing& each) { return with_start(consensus, each.graph); };
    double moved = 0;
    double vertices = 0;
    for (Pairing& pairing : matcher_.run(wanted, input, 0)) {
      const std::int32_t g = pairing.graph;
      vertices += graphs_[g].size();
      if (is_failed(pairing)) continue;
      moved += static_cast<double>(naming_.place(g, claims(consensus, pairing)));
      latest_[g] = std::move(pairing);
    }
    return moved <= settled_share * vertices;
  }

  Input with_start(const Consensus& consensus, std::int32_t g) const {
    Input input = consensus.input(g);
    const Matching positions = inverse(consensus.identities_without(g), naming_.size());
    for (Vertex u = 0; u < graphs_[g].size() && naming_.is_placed(g); ++u) {
      const Vertex v = positions[naming_.identity({g, u})];
      if (v != no_vertex) input.start.push_back({u, v, latest_[g].rows[u].confidence});
    }
    return input;
  }

  /// The others may have moved since the consensus was made, so a vertex follows most of them.
  std::vector<ScoredPair> claims(const Consensus& consensus, const Pairing& pairing) const {
    const std::vector<std::int32_t> identities = consensus.identities_without(pairing.graph);
    std::vector<ScoredPair> all;
    std::vector<std::int32_t> now;
    for (Vertex u = 0; u < std::ssize(pairing.rows); ++u) {
      const Pairing::Row row = pairing.rows[u];
      if (!is_claim(row) || row.partner >= std::ssize(identities)) continue;
      now.clear();
      for (const Member member : consensus.naming().members(identities[row.partner])) {
        if (member.graph != pairing.graph) now.push_back(naming_.identity(member));
      }
      std::ranges::sort(now);
      const auto share = [&](std::int32_t identity) {
        return std::ranges::upper_bound(now, identity) - std::ranges::lower_bound(now, identity);
      };
      all.push_back({u, *std::ranges::max_element(now, {}, share), row.confidence});
    }
    return all;
  }

  /// Each cell is right against the others with its own confidence. One of them is the reference.
  double confidence(const std::vector<Vertex>& vertices) const {
    double product = 1;
    double cells = 0;
    double absent = 0;
    for (std::int32_t g = 0; g < count(); ++g) {
      if (vertices[g] == no_vertex) continue;
      product *= latest_[g].rows[vertices[g]].confidence;
      absent = latest_[g].rows[vertices[g]].absent;
      ++cells;
    }
    return cells == 1 ? absent : std::pow(product, (cells - 1) / cells);
  }

  void list_rows(Alignment& result) const {
    for (Identity& row : naming_.rows()) {
      row.confidence = confidence(row.vertices);
      const bool shared = std::ranges::count(row.vertices, no_vertex) + 1 < count();
      const bool split = shared && row.confidence < settings_.min_confidence;
      for (std::int32_t g = 0; g < count() && shared; ++g) {
        if (row.vertices[g] == no_vertex) continue;
        ++result.graphs[g].shared_vertices;
        if (!split) continue;
        Identity& alone = result.rows.emplace_back(Identity{std::vector(count(), no_vertex)});
        alone.vertices[g] = row.vertices[g];
        alone.confidence = confidence(alone.vertices);
      }
      if (!split) result.rows.push_back(std::move(row));
    }
    std::ranges::sort(result.rows, {}, [](const Identity& row) {
      const auto first =
          std::ranges::find_if(row.vertices, [](Vertex u) { return u != no_vertex; });
      return std::pair(first - row.vertices.begin(), *first);
    });
  }

  /// The others were fitted to the graph as it lies, which can hide a rival that its pairs saw.
  std::optional<Rival> rival_of(std::int32_t g) const {
    if (latest_[g].rival.rows > 0) return latest_[g].rival;
    std::optional<Rival> seen;
    int lead = 0;
    for (const Pairing& pair : pairs_) {
      if ((pair.graph != g && pair.other != g) || is_failed(pair)) continue;
      lead += pair.rival.rows > 0 ? 1 : -1;
      if (pair.rival.rows > 0) seen = seen_from(pair, g).rival;
    }
    return lead >= 0 ? seen : std::nullopt;
  }

  Alignment describe() const {
    Alignment result;
    const Consensus consensus(graphs_, settings_, naming_);
    for (std::int32_t g = 0; g < count(); ++g) {
      GraphFit& fit =
          result.graphs.emplace_back(GraphFit{latest_[g].verdict, 0, consensus.shared_edges(g)});
      fit.rival = rival_of(g);
    }
    list_rows(result);
    for (const Pairing& pair : pairs_) {
      double kept = 0;
      double rows = 0;
      for (Vertex u = 0; u < std::ssize(pair.rows); ++u) {
        kept += is_kept(pair, u) ? 1 : 0;
        rows += pair.rows[u].partner != no_vertex ? 1 : 0;
      }
      result.pairs.push_back(
          {pair.graph, pair.other, pair.verdict, pair.common_edges, kept / std::max(rows, 1.0)});
    }
    const auto with = [&](Verdict verdict) {
      return std::ranges::count(result.graphs, verdict, &GraphFit::verdict);
    };
    result.verdict = with(Verdict::matched) == count()    ? Verdict::matched
                     : with(Verdict::no_match) == count() ? Verdict::no_match
                                                          : Verdict::partial;
    result.ending = result.verdict == Verdict::no_match ? Ending::exhausted : Ending::solved;
    if (with(Verdict::no_match) > 0) {
      result.notes.push_back(fmt::format(
          "{} of the graphs matched no other, so each of their vertices has a row of its own.",
          with(Verdict::no_match)));
    }
    return result;
  }

  std::span<const Graph> graphs_;
  const Settings& settings_;
  Matcher& matcher_;
  Naming naming_;
  std::vector<Pairing> pairs_;
  std::vector<Pairing> latest_;  ///< For each graph, the match that placed it last.
};

}  // namespace
}  // namespace alignment

Alignment align(std::span<const Graph> graphs, const Settings& settings,
                const AlignOptions& options, Communicator* communicator) {
  Communicator alone;
  Communicator& ranks = communicator != nullptr ? *communicator : alone;
  validate(settings);
  if (graphs.size() < 2) throw InputError("an alignment needs at least two graphs");
  alignment::Naming naming(graphs, settings.same);
  alignment::Matcher matcher(graphs, settings, options, ranks);
  Alignment result = alignment::Aligner(graphs, settings, matcher, std::move(naming)).run();
  result.resumed_matches = matcher.resumed();
  result.seconds = matcher.seconds();
  // A store that cannot be written must not cost the naming too.
  try {
    parallel::on_rank_zero(ranks, [&] { matcher.save(result); });
  } catch (const std::runtime_error& error) {
    result.store_error = error.what();
  }
  return result;
}

}  // namespace corrmatch
