#include "refine/local_search.hpp"

#include <bit>
#include <cmath>
#include <queue>

namespace corrmatch::refine {
namespace {

// A gain below this share of what the vertex holds is rounding error.
constexpr double rounding = 1e-6;
// A swap that loses this many temperatures is too rare to list.
constexpr double rare = 7;
// A vertex without a choice is still asked once in this many sweeps.
constexpr unsigned longest_rest = 16;
// An exponential costs about as much as visiting this many arcs.
constexpr std::int64_t steps_per_option = 4;

}  // namespace

LocalSearch::LocalSearch(const Problem& problem, Matching matching)
    : Swaps(problem, problem.objective, std::move(matching)),
      problem_(problem),
      rests_(problem.a.size()) {}

/// A seed, or in the random model a pair with far more common neighbours than chance gives any.
bool LocalSearch::is_settled(Vertex u) const {
  if (!problem_.profile.like_model || !problem_.plain()) return is_seed(u);
  const double chance = problem_.a.skeleton.degree(u) * problem_.profile.b.density;
  return support(partner(u)) > chance + 5 * std::sqrt(chance) + 3;
}

void LocalSearch::climb(std::int64_t more) {
  // The vertices whose surroundings have changed since they were last priced.
  std::queue<Vertex> queue;
  std::vector<bool> queued(problem_.a.size());
  const auto enqueue = [&](Vertex u) {
    if (u == no_vertex || queued[u] || is_settled(u)) return;
    queued[u] = true;
    queue.push(u);
  };
  const std::int64_t limit = steps() + more;
  for (bool moved = true; moved && is_before(limit);) {
    moved = false;
    for (Vertex u = 0; u < problem_.a.size(); ++u) enqueue(u);
    for (; !queue.empty() && is_before(limit); queue.pop()) {
      const Vertex u = queue.front();
      queued[u] = false;
      const auto choices = options(u, 0, false);
      const auto best = std::ranges::max_element(choices, {}, &Option::gain);
      if (best == choices.end() || best->gain <= rounding * (1 + std::abs(support(partner(u)))))
        continue;
      const Vertex w = owner(best->partner);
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

bool LocalSearch::sweep(double temperature, Random& random, std::int64_t limit) {
  bool lively = false;
  for (Vertex u = 0; u < problem_.a.size() && is_before(limit); ++u) {
    spend(1);
    const unsigned rest = ++rests_[u];
    if ((!std::has_single_bit(rest) && rest % longest_rest != 0) || is_settled(u)) continue;
    const auto choices = options(u, rare * temperature, false);
    if (choices.empty()) continue;
    rests_[u] = 0;
    lively = true;
    spend(steps_per_option * (std::ssize(choices) + 1));
    const double top = std::max(std::ranges::max(choices, {}, &Option::gain).gain, 0.0);
    const auto odds = [&](double gain) {
      return std::exp(static_cast<float>((gain - top) / temperature));
    };
    double total = 0;
    for (Option& choice : choices) choice.gain = total += odds(choice.gain);
    const double drawn = (total + odds(0)) * random.uniform();
    const auto chosen = std::ranges::lower_bound(choices, drawn, {}, &Option::gain);
    if (chosen != choices.end()) move(u, chosen->partner);
  }
  return lively;
}

Matching climb(const Problem& problem, Matching matching, std::int64_t steps) {
  LocalSearch search(problem, std::move(matching));
  search.climb(steps);
  return search.matching();
}

}  // namespace corrmatch::refine
