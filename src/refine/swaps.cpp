// One walk of two steps from a vertex, and one from its partner, price all of that vertex's moves.
// A queue holds the vertices whose surroundings have changed since they were last priced.
#include "refine/swaps.hpp"

#include <cmath>
#include <queue>

#include "graph/overlap.hpp"
#include "refine/gains.hpp"

namespace corrmatch::refine {
namespace {

// A gain below this share of the amounts compared is rounding error.
constexpr double rounding = 1e-6;

/// Sums by vertex, cleared in the time that it took to fill them.
class Tally {
 public:
  explicit Tally(Vertex size) : sums_(size), seen_(size) {}

  void add(Vertex v, float amount) {
    if (seen_[v] == 0) touched_.push_back(v);
    seen_[v] = 1;
    sums_[v] += amount;
  }
  double operator[](Vertex v) const { return sums_[v]; }
  const std::vector<Vertex>& touched() const { return touched_; }
  void clear() {
    for (const Vertex v : touched_) {
      sums_[v] = 0;
      seen_[v] = 0;
    }
    touched_.clear();
  }

 private:
  std::vector<double> sums_;
  std::vector<std::uint8_t> seen_;
  std::vector<Vertex> touched_;
};

class Climber {
 public:
  Climber(const Problem& problem, Matching matching)
      : problem_(problem),
        partners_(std::move(matching)),
        owners_(inverse(partners_, problem.b.size())),
        held_(partners_.size()),
        fixed_(partners_.size()),
        queued_(partners_.size()),
        offers_(problem.b.size()),
        bids_(problem.a.size()) {
    for (const Pair seed : problem.seeds) fixed_[seed.a] = true;
    for (Vertex u = 0; u < problem.a.size(); ++u) {
      held_[u] = holding(u);
      enqueue(u);
    }
  }

  Matching run(std::int64_t steps) && {
    while (!queue_.empty() && steps_ < steps) {
      const Vertex u = queue_.front();
      queue_.pop();
      queued_[u] = false;
      const Vertex v = best_move(u);
      if (v != no_vertex) move(u, v);
    }
    return std::move(partners_);
  }

 private:
  /// What `u` adds to the objective with its present partner.
  double holding(Vertex u) {
    double sum = entry(problem_.similarity, u, partners_[u]);
    for (const Term& term : problem_.terms) {
      for_each_arc(term.b, partners_[u], [&](Vertex y, float weight) { offers_.add(y, weight); });
      for_each_arc(term.a, u,
                   [&](Vertex x, float weight) { sum += weight * offers_[partners_[x]]; });
      offers_.clear();
    }
    return sum;
  }

  /// In the random model, no other partner has as many common neighbours as a true one.
  bool beyond_chance(Vertex u) const {
    if (!problem_.model_like || !problem_.plain()) return false;
    const double chance =
        problem_.a.skeleton.degree(u) * mean_degree(problem_.b.skeleton) / problem_.b.size();
    return held_[u] > chance + 5 * std::sqrt(chance) + 3;
  }

  void enqueue(Vertex u) {
    if (u == no_vertex || fixed_[u] || queued_[u] || beyond_chance(u)) return;
    queued_[u] = true;
    queue_.push(u);
  }

  Vertex best_move(Vertex u) {
    const Vertex old = partners_[u];
    for_each_gain(problem_, &Term::a, &Term::b, partners_, u, [&](Vertex v, float amount) {
      offers_.add(v, amount);
      ++steps_;
    });
    for_each_gain(problem_, &Term::b, &Term::a, owners_, old, [&](Vertex w, float amount) {
      bids_.add(w, amount);
      ++steps_;
    });
    if (problem_.similarity.arcs() > 0) {
      for_each_arc(problem_.similarity, u, [&](Vertex v, float score) { offers_.add(v, score); });
    }
    // Edges between the two vertices of an exchange are held by both, and turn round with it.
    for (const Term& term : problem_.terms) {
      for_each_arc(term.a, u, [&](Vertex w, float weight) {
        const Vertex v = partners_[w];
        offers_.add(v, weight * (entry(term.b, old, v) + entry(term.b, v, old)));
      });
    }
    Vertex best = no_vertex;
    double record = 0;
    for (const Vertex v : offers_.touched()) {
      const Vertex w = owners_[v];
      if (w == u || (w != no_vertex && fixed_[w])) continue;
      double before = held_[u];
      double after = offers_[v];
      if (w != no_vertex) {
        before += held_[w];
        after += bids_[w] + entry(problem_.similarity, w, old);
      }
      if (after - before > record + rounding * std::abs(before)) {
        record = after - before;
        best = v;
      }
    }
    offers_.clear();
    bids_.clear();
    return best;
  }

  void move(Vertex u, Vertex v) {
    const Vertex w = owners_[v];
    const Vertex old = partners_[u];
    partners_[u] = v;
    owners_[v] = u;
    owners_[old] = w;
    if (w != no_vertex) partners_[w] = old;
    const auto refresh = [&](Vertex x) {
      held_[x] = holding(x);
      steps_ += problem_.a.skeleton.degree(x) + problem_.b.skeleton.degree(partners_[x]);
      enqueue(x);
    };
    for (const Vertex moved : {u, w}) {
      if (moved == no_vertex) continue;
      refresh(moved);
      for (const Vertex x : problem_.a.skeleton.neighbours(moved)) refresh(x);
    }
    for (const Vertex changed : {old, v}) {
      for (const Vertex y : problem_.b.skeleton.neighbours(changed)) enqueue(owners_[y]);
    }
  }

  const Problem& problem_;
  Matching partners_;
  Matching owners_;
  std::vector<double> held_;
  std::vector<bool> fixed_;
  std::vector<bool> queued_;
  std::queue<Vertex> queue_;
  Tally offers_;  ///< By vertex of B: what the vertex being priced would hold there.
  Tally bids_;    ///< By vertex of A: what it would hold with that vertex's partner.
  std::int64_t steps_ = 0;
};

}  // namespace

Matching climb(const Problem& problem, Matching matching, std::int64_t steps) {
  return Climber(problem, std::move(matching)).run(steps);
}

}  // namespace corrmatch::refine
