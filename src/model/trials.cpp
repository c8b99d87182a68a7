#include "model/trials.hpp"

#include <unordered_map>

#include "graph/rows.hpp"
#include "model/resemblance.hpp"

namespace corrmatch {
namespace {

/// Few parameters need no more pairs than this, and at least the next if there are so many.
constexpr std::size_t most_pairs = 1500;
constexpr std::size_t least_pairs = 150;
/// In nats, beside the logarithm of the number of columns. A random column passes about once in a
/// thousand runs. Beside one that has passed, less will do, since a chance weight is then small.
constexpr double proof = 7;
constexpr double proof_beside_others = 4;

/// The best `share` of the rows, thinned evenly.
std::vector<Pair> best_of(std::vector<ScoredPair> rows, double share) {
  sort_by_score(rows);
  const auto best = static_cast<std::size_t>(share * static_cast<double>(rows.size()));
  rows.resize(std::min(rows.size(), std::clamp(best, least_pairs, 4 * most_pairs)));
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < rows.size(); i += rows.size() / most_pairs + 1)
    pairs.push_back({rows[i].a, rows[i].b});
  return pairs;
}

}  // namespace

Trial::Trial(const Problem& problem, const Columns& table, const Agreements& used,
             const Matching& matching)
    : problem_(problem),
      table_(table),
      pilot_(problem.prior.attributes && problem.prior.attributes->is_pilot()) {
  for (const Agreement& agreement : used.columns) seen_.push_back(agreement.is_used());
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const Matching seeds = problem.seeded();
  std::vector<ScoredPair> rows;
  std::vector<ScoredPair> hidden;
  for (Vertex u = 0; u < a.size(); ++u) {
    const Vertex v = matching[u];
    const double common = common_neighbours(a, b, matching, {u, v});
    // A row is sure if it has many common edges, and they are most of its edges.
    const double sureness = seeds[u] != no_vertex
                                ? a.size()
                                : common * common / (a.degree(u) + b.degree(v) - common + 1);
    if (sureness == 0 && a.arcs() > 0 && b.arcs() > 0) continue;
    rows.push_back({u, v, sureness});
    if (pilot_ && problem.prior.attributes->is_hidden(u)) hidden.push_back(rows.back());
  }
  surest_ = best_of(std::move(rows), 0.3);
  surest_hidden_ = best_of(std::move(hidden), 0.6);
}

bool Trial::favourites_share_edges() const {
  const Adjacency& a = problem_.a.skeleton;
  const Adjacency& b = problem_.b.skeleton;
  const Resemblance& attributes = *problem_.prior.attributes;
  Matching favourites(a.size(), no_vertex);
  for (Vertex u = 0; u < a.size(); ++u) {
    const auto nominees = attributes.nominees(u);
    const auto ratio = [&](std::size_t k) {
      return k < nominees.size() ? attributes.ratio(u, nominees[k]) : 1;
    };
    if (ratio(0) > std::max(0.1 * b.size(), 10 * ratio(1))) favourites[u] = nominees[0];
  }
  double common = 0;
  double expected = 0;
  for (const auto [u, v] : pairs_of(favourites)) {
    for (const Vertex x : a.neighbours(u)) {
      const Vertex y = favourites[x];
      if (y == no_vertex || x < u) continue;
      common += b.find(v, y) >= 0 ? 1 : 0;
      expected += std::min(1.0 * b.degree(v) * b.degree(y) / static_cast<double>(b.arcs()), 1.0);
    }
  }
  return common > 1.5 * expected + 4 * std::sqrt(expected) + 4;
}

std::vector<bool> Trial::proven_columns(std::vector<bool> proven) const {
  const double choice = std::log(proven.size());
  std::vector<double> nats(proven.size());
  for (std::size_t k = 0; k < proven.size(); ++k) {
    if (!proven[k]) nats[k] = agreement_evidence(table_, k, seen_[k] ? surest_hidden_ : surest_);
    proven[k] = proven[k] || nats[k] > proof + choice;
  }
  const bool any = std::ranges::count(proven, true) > 0;
  const bool together = !any && pilot_ && favourites_share_edges();
  for (std::size_t k = 0; k < proven.size(); ++k) {
    if (any && nats[k] > proof_beside_others + choice) proven[k] = true;
    if (together) proven[k] = agreement_evidence(table_, k, surest_) > proof + choice;
  }
  return proven;
}

double Trial::information(const Agreements& agreements) const {
  double nats = 0;
  for (const AttributeFit& fit : describe(agreements)) nats += fit.nats;
  return nats;
}

std::vector<Pair> namesakes(const Columns& table) {
  const std::size_t names = table.scalars - 1;
  std::unordered_map<float, Vertex> bearers;
  for (Vertex v = 0; v < table.size_b; ++v) {
    if (const float code = table.value(table.size_a + v, names); !std::isnan(code))
      bearers[code] = v;
  }
  std::vector<Pair> pairs;
  for (Vertex u = 0; u < table.size_a; ++u) {
    if (const float code = table.value(u, names); !std::isnan(code))
      pairs.push_back({u, bearers.at(code)});
  }
  return pairs;
}

}  // namespace corrmatch
