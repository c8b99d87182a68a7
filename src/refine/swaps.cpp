// One walk of two steps from a vertex, and one from its partner, price all of that vertex's moves.
#include "refine/swaps.hpp"

#include <bit>
#include <cmath>
#include <queue>

#include "graph/overlap.hpp"
#include "refine/gains.hpp"

namespace corrmatch::refine {
namespace {

// A gain below this share of what the vertex holds is rounding error.
constexpr double rounding = 1e-6;
// A move that loses this many temperatures is too rare to list.
constexpr double rare = 7;
// A vertex without a choice is still asked once in this many sweeps.
constexpr unsigned longest_rest = 16;

}  // namespace

void Swaps::Tally::clear() {
  for (const Vertex v : touched()) {
    sums_[v] = 0;
    seen_[v] = 0;
  }
  count_ = 0;
}

Swaps::Swaps(const Problem& problem, Matching matching)
    : problem_(problem),
      partners_(std::move(matching)),
      owners_(inverse(partners_, problem.b.size())),
      held_(partners_.size()),
      fixed_(partners_.size()),
      rests_(partners_.size()),
      offers_(problem.b.size()),
      bids_(problem.a.size()) {
  for (const Pair seed : problem.seeds) fixed_[seed.a] = true;
  for (Vertex u = 0; u < problem.a.size(); ++u) held_[u] = holding(u);
}

double Swaps::holding(Vertex u) {
  double sum = entry(problem_.similarity, u, partners_[u]);
  for (const Term& term : problem_.terms) {
    for_each_arc(term.b, partners_[u], [&](Vertex y, float weight) { offers_.add(y, weight); });
    for_each_arc(term.a, u, [&](Vertex x, float weight) { sum += weight * offers_[partners_[x]]; });
    offers_.clear();
  }
  return sum;
}

/// In the random model, no other partner has as many common neighbours as a true one.
bool Swaps::beyond_chance(Vertex u) const {
  if (!problem_.model_like || !problem_.plain()) return false;
  const double chance =
      problem_.a.skeleton.degree(u) * mean_degree(problem_.b.skeleton) / problem_.b.size();
  return held_[u] > chance + 5 * std::sqrt(chance) + 3;
}

/// Lists the moves of `u` that lose at most `greatest_loss`. It may leave out one in which `u`
/// itself loses over half of that, since the other vertex of the exchange lists it.
void Swaps::list_options(Vertex u, double greatest_loss) {
  const Vertex old = partners_[u];
  std::int64_t steps = 0;
  for_each_gain(problem_, &Term::a, &Term::b, partners_, u, [&](Vertex v, float amount) {
    offers_.add(v, amount);
    ++steps;
  });
  if (problem_.similarity.arcs() > 0) {
    for_each_arc(problem_.similarity, u, [&](Vertex v, float score) { offers_.add(v, score); });
  }
  // Edges between the two vertices of an exchange are held by both, and turn round with it.
  for (std::size_t index = 0; index < problem_.terms.size(); ++index) {
    for (const Adjacency* b : {&problem_.terms[index].b, &transposed(problem_, index).b}) {
      for_each_arc(*b, old, [&](Vertex v, float weight) {
        if (owners_[v] != no_vertex) bids_.add(owners_[v], weight);
      });
    }
    for_each_arc(problem_.terms[index].a, u,
                 [&](Vertex w, float weight) { offers_.add(partners_[w], weight * bids_[w]); });
    bids_.clear();
  }
  options_.clear();
  bool tempting = false;
  const double least_offer = held_[u] - greatest_loss / 2;
  for (const Vertex v : offers_.touched()) tempting |= v != old && offers_[v] > least_offer;
  if (tempting) {
    for_each_gain(problem_, &Term::b, &Term::a, owners_, old, [&](Vertex w, float amount) {
      bids_.add(w, amount);
      ++steps;
    });
    for (const Vertex v : offers_.touched()) {
      const Vertex w = owners_[v];
      double gain = offers_[v] - held_[u];
      if (w != no_vertex) gain += bids_[w] + entry(problem_.similarity, w, old) - held_[w];
      if (gain < -greatest_loss || w == u || (w != no_vertex && fixed_[w])) continue;
      options_.push_back({v, gain});
    }
    bids_.clear();
  }
  steps_ += steps + std::ssize(offers_.touched()) + 20;
  offers_.clear();
}

void Swaps::move(Vertex u, Vertex v) {
  const Vertex w = owners_[v];
  const Vertex old = partners_[u];
  // The objective changes by what the movers hold, with the edges between them counted once.
  const auto movers_hold = [&] {
    if (w == no_vertex) return held_[u];
    double sum = held_[u] + held_[w];
    for (const Term& term : problem_.terms) {
      const float weight = entry(term.a, u, w);
      if (weight != 0) sum -= weight * entry(term.b, partners_[u], partners_[w]);
    }
    return sum;
  };
  gained_ -= movers_hold();
  for (const Term& term : problem_.terms) {
    for_each_arc(term.b, v, [&](Vertex y, float weight) { offers_.add(y, weight); });
    for_each_arc(term.b, old, [&](Vertex y, float weight) { offers_.add(y, -weight); });
    const auto pass_on = [&](Vertex mover, double sign) {
      for_each_arc(term.a, mover, [&](Vertex x, float weight) {
        held_[x] += sign * weight * offers_[partners_[x]];
      });
      steps_ += 2 * term.a.degree(mover);
    };
    pass_on(u, 1);
    if (w != no_vertex) pass_on(w, -1);
    steps_ += 2 * std::ssize(offers_.touched());
    offers_.clear();
  }
  partners_[u] = v;
  owners_[v] = u;
  owners_[old] = w;
  if (w != no_vertex) partners_[w] = old;
  held_[u] = holding(u);
  if (w != no_vertex) held_[w] = holding(w);
  gained_ += movers_hold();
}

void Swaps::climb(std::int64_t steps) {
  // The vertices whose surroundings have changed since they were last priced.
  std::queue<Vertex> queue;
  std::vector<bool> queued(partners_.size());
  const auto enqueue = [&](Vertex u) {
    if (u == no_vertex || fixed_[u] || queued[u] || beyond_chance(u)) return;
    queued[u] = true;
    queue.push(u);
  };
  const std::int64_t limit = steps_ + steps;
  for (bool moved = true; moved && steps_ < limit;) {
    moved = false;
    for (Vertex u = 0; u < problem_.a.size(); ++u) enqueue(u);
    for (; !queue.empty() && steps_ < limit; queue.pop()) {
      const Vertex u = queue.front();
      queued[u] = false;
      list_options(u, 0);
      const auto best = std::ranges::max_element(options_, {}, &Option::gain);
      if (best == options_.end() || best->gain <= rounding * (1 + std::abs(held_[u]))) continue;
      const Vertex w = owners_[best->partner];
      move(u, best->partner);
      moved = true;
      enqueue(w);
      for (const Vertex mover : {u, w}) {
        if (mover == no_vertex) continue;
        for (const Vertex x : problem_.a.skeleton.neighbours(mover)) enqueue(x);
      }
    }
  }
}

bool Swaps::sweep(double temperature, Random& random, std::int64_t limit) {
  bool lively = false;
  for (Vertex u = 0; u < problem_.a.size() && ++steps_ < limit; ++u) {
    const unsigned rest = ++rests_[u];
    if (fixed_[u] || (!std::has_single_bit(rest) && rest % longest_rest != 0)) continue;
    if (beyond_chance(u)) continue;
    list_options(u, rare * temperature);
    if (options_.empty()) continue;
    rests_[u] = 0;
    lively = true;
    options_.push_back({partners_[u], 0});
    steps_ += 4 * std::ssize(options_);
    const double top = std::ranges::max(options_, {}, &Option::gain).gain;
    double total = 0;
    for (Option& option : options_) {
      total += std::exp(static_cast<float>((option.gain - top) / temperature));
      option.gain = total;
    }
    const Vertex v =
        std::ranges::lower_bound(options_, total * random.uniform(), {}, &Option::gain)->partner;
    if (v != partners_[u]) move(u, v);
  }
  return lively;
}

Matching climb(const Problem& problem, Matching matching, std::int64_t steps) {
  Swaps swaps(problem, std::move(matching));
  swaps.climb(steps);
  return swaps.matching();
}

}  // namespace corrmatch::refine
