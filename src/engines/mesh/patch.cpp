#include "engines/mesh/patch.hpp"

#include <cmath>

#include "control/poll.hpp"
#include "graph/random.hpp"
#include "graph/rows.hpp"

namespace corrmatch::mesh {
namespace {

/// In nats: a common edge, an edge to a matched vertex that is not common, and the share of the
/// likeness that the neighbours' has not told already.
constexpr float common_edge = 2;
constexpr float uncommon_edge = 1.4F;
constexpr float likeness_share = 0.3F;
/// The rim of a part is unlike anything in the whole.
constexpr float least_likeness = -5;
/// The share of its neighbours' unease that a vertex inherits, and what unease takes from urgency.
constexpr float inherited = 0.7F;
constexpr float delay = 0.7F;

/// The most that luck adds to a pair.
constexpr float most_luck = 1;
/// The votes of a vertex with more neighbours cost too much, and say little.
constexpr Vertex most_degree = 400;

}  // namespace

Patch::Patch(const Problem& problem, const Likeness& likeness)
    : problem_(problem),
      likeness_(likeness),
      a_(problem.a.skeleton),
      b_(problem.b.skeleton),
      partners_(a_.size(), no_vertex),
      owners_(b_.size(), no_vertex),
      heard_a_(a_.size()),
      heard_b_(b_.size()),
      unease_(a_.size()),
      urgencies_(a_.size()) {}

void Patch::begin(std::span<const Pair> pairs, std::uint64_t luck) {
  for (const Vertex u : placed_) {
    for (const Vertex x : a_.neighbours(u)) heard_a_[x] = 0;
    for (const Vertex y : b_.neighbours(partners_[u])) heard_b_[y] = 0;
    owners_[std::exchange(partners_[u], no_vertex)] = no_vertex;
  }
  placed_.clear();
  rim_ = {};
  luck_ = luck;
  fit_ = 0;
  for (const auto [u, v] : pairs) {
    if (partners_[u] == no_vertex && owners_[v] == no_vertex) place(u, v);
  }
  for (const Vertex u : placed_) queue_neighbours(u);
}

float Patch::fit_of(Vertex u, Vertex v, int common) const {
  const auto uncommon = static_cast<float>(heard_a_[u] + heard_b_[v] - 2 * common);
  const float evidence =
      problem_.prior.empty() ? 0 : problem_.prior.log_odds(u, v, {common_edge + 2 * uncommon_edge});
  // Among hubs, a part has lost any number of a vertex's edges, and only too few in B tell.
  const auto surplus = static_cast<float>(a_.degree(u) - heard_a_[u] - b_.degree(v) + heard_b_[v]);
  const float likeness = is_piece(problem_)
                             ? -uncommon_edge * std::max(surplus, 0.0F)
                             : likeness_share * std::max(likeness_(u, v), least_likeness);
  return common_edge * static_cast<float>(common) - uncommon_edge * uncommon + likeness + evidence;
}

Patch::Choice Patch::choose(Vertex u) {
  std::size_t votes = 0;
  float unease = 0;
  for (const Vertex x : a_.neighbours(u)) {
    if (partners_[x] == no_vertex) continue;
    votes += std::min(b_.degree(partners_[x]), most_degree);
    unease += unease_[x];
  }
  tally_.reset(votes, b_.size());
  int top = 0;
  int unheard = 0;
  for (const Vertex x : a_.neighbours(u)) {
    if (partners_[x] == no_vertex) continue;
    if (b_.degree(partners_[x]) > most_degree) {
      ++unheard;
      continue;
    }
    for (const Vertex v : b_.neighbours(partners_[x])) {
      if (owners_[v] == no_vertex) top = std::max(top, tally_.add(v, 1));
    }
  }
  Choice best{no_vertex, -std::numeric_limits<float>::max()};
  float second = 0;  // A partner that is not at the rim.
  for (const std::uint32_t slot : tally_.slots()) {
    auto [v, common] = tally_[slot];
    if (common + 1 < top) continue;
    if (unheard > 0) common = common_neighbours(a_, b_, partners_, {u, v});
    float fit = fit_of(u, v, common);
    if (luck_ != 0)
      fit += most_luck * 0x1p-64F *
             static_cast<float>(scramble(luck_ + (static_cast<std::uint64_t>(u) << 32 | v)));
    second = std::max(second, std::min(fit, best.fit));
    if (fit > best.fit) best = {v, fit};
  }
  best.urgency = best.fit - second - delay * unease / static_cast<float>(std::max(heard_a_[u], 1));
  return best;
}

void Patch::place(Vertex u, Vertex v) {
  const int common = common_neighbours(a_, b_, partners_, {u, v});
  fit_ += fit_of(u, v, common);
  float unease = 0;
  for (const Vertex x : a_.neighbours(u)) {
    ++heard_a_[x];
    if (partners_[x] != no_vertex) unease += unease_[x];
  }
  for (const Vertex y : b_.neighbours(v)) ++heard_b_[y];
  const auto uncommon = static_cast<float>(heard_a_[u] + heard_b_[v] - 2 * common);
  unease_[u] = (inherited * unease + 3 * uncommon) / static_cast<float>(std::max(heard_a_[u], 1));
  partners_[u] = v;
  owners_[v] = u;
  placed_.push_back(u);
}

void Patch::queue_neighbours(Vertex u) {
  for (const Vertex x : a_.neighbours(u)) {
    // With many matched neighbours, one more changes little.
    if (partners_[x] != no_vertex || (heard_a_[x] > 16 && heard_a_[x] % (heard_a_[x] / 8) != 0))
      continue;
    const Choice choice = choose(x);
    urgencies_[x] = choice.urgency;
    if (choice.partner != no_vertex) rim_.emplace(choice.urgency, x);
  }
}

void Patch::grow(std::size_t size) {
  while (placed_.size() < size && !rim_.empty()) {
    const auto [urgency, u] = rim_.top();
    rim_.pop();
    if (partners_[u] != no_vertex || urgency != urgencies_[u]) continue;
    const Choice choice = choose(u);  // Its partner may have been taken since.
    if (choice.partner == no_vertex) continue;
    if (choice.urgency < urgency) {
      rim_.emplace(urgencies_[u] = choice.urgency, u);
      continue;
    }
    place(u, choice.partner);
    queue_neighbours(u);
    if (placed_.size() % 64 == 0) poll();
  }
}

}  // namespace corrmatch::mesh
