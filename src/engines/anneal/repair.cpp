// A first run gets the densest parts of a network right, and freezes the thin parts before news
// from there has arrived. With the former kept, the latter are a smaller and easier problem.
#include "engines/anneal/repair.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "graph/rows.hpp"
#include "model/worth.hpp"
#include "refine/local_search.hpp"
#include "refine/recombine.hpp"
#include "refine/stages.hpp"

namespace corrmatch::anneal {
namespace {

// The share of the vertices that is freed at first, and its fall after a round that gains little.
constexpr double first_share = 0.6;
constexpr double shrinkage = 0.65;
constexpr double least_share = 0.1;
// A round gains little if it closes less than this share of the gap to a perfect match.
constexpr double little = 0.005;
// Steps that doubt spreads. Pieces that are misplaced whole are rarely wider.
constexpr int radius = 4;
// Exchanges begin where a move that loses an edge is rare, and end where it has stopped.
constexpr Ramp temperature{0.3F, 0.15F};
// Their work for each free pair: a quarter of the time of annealing it.
constexpr double steps_per_pair = 20;
// A tiny problem gets enough for all its sweeps.
constexpr double least_steps = 1e5;
constexpr int most_sweeps = 150;

/// `matching`, less the pairs of the `count` most doubtful vertices. A misplaced piece may fit well
/// inside and badly only at its rim, so doubt spreads to the neighbours in both graphs.
Matching without_doubtful(const Problem& problem, Matching matching, Vertex count) {
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const Matching owners = inverse(matching, b.size());
  // An edge that the sparser graph loses says more than one that the denser graph loses.
  const double weight_a = b.arcs() * static_cast<double>(b.arcs());
  const double weight_b = a.arcs() * static_cast<double>(a.arcs());
  const double share_a = weight_a / std::max(weight_a + weight_b, 1.0);
  std::vector<double> doubt(a.size());
  for (Vertex u = 0; u < a.size(); ++u) {
    const Vertex v = matching[u];
    const double common = common_neighbours(a, b, matching, {u, v});
    doubt[u] = 1 - common / (share_a * a.degree(u) + (1 - share_a) * b.degree(v) + 0.5);
  }
  std::vector<double> next(a.size());
  for (int step = 0; step < radius; ++step) {
    for (Vertex u = 0; u < a.size(); ++u) {
      double sum = 0;
      for (const Vertex x : a.neighbours(u)) sum += doubt[x];
      for (const Vertex y : b.neighbours(matching[u])) {
        sum += owners[y] == no_vertex ? 1 : doubt[owners[y]];
      }
      next[u] = (doubt[u] + (sum + doubt[u]) / (a.degree(u) + b.degree(matching[u]) + 1)) / 2;
    }
    doubt.swap(next);
  }
  std::vector<Vertex> order(a.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](Vertex u) { return doubt[u]; });
  for (Vertex i = 0; i < count; ++i) matching[order[i]] = no_vertex;
  for (const Pair seed : problem.seeds) matching[seed.a] = seed.b;
  return matching;
}

/// Simulated annealing by exchanges, which settles what the beliefs left to chance.
Matching settle(const Problem& problem, Matching matching, double pairs, Random& random) {
  const auto limit = static_cast<std::int64_t>(least_steps + steps_per_pair * pairs);
  refine::LocalSearch swaps(problem, std::move(matching));
  for (int sweep = 0; sweep < most_sweeps && swaps.steps() < limit; ++sweep) {
    const float done = std::max(static_cast<float>(sweep) / most_sweeps,
                                static_cast<float>(swaps.steps()) / limit);
    swaps.sweep(temperature.at(done), random, limit);
  }
  swaps.climb(refine::climb_steps);
  return swaps.matching();
}

}  // namespace

Matching repair(const Problem& problem, Matching matching, Schedule schedule, double effort,
                Random& random) {
  schedule.from_hints = false;
  const Vertex size = problem.a.size();
  const std::int64_t edges = std::min(problem.a.edges(), problem.b.edges());

  // A stage's figure is its gain as a share of the gap that is left, or `perfect`.
  constexpr double perfect = std::numeric_limits<double>::infinity();
  const auto gain_over = [&](double before) {
    const Worth now = worth(problem, matching);
    if (problem.counts_edges() && now.overlap == edges) return perfect;
    return (now.objective - before) / static_cast<double>(edges - now.overlap + 1);
  };
  double gain = refine::stage("exchanging", matching, [&] {
                  matching = refine::climb(problem, std::move(matching));
                  return refine::Figures{gain_over(0)};
                }).front();
  for (double share = first_share; gain != perfect && share > least_share && effort > 0;) {
    const auto count = static_cast<Vertex>(std::ceil(share * size));
    const double pairs = static_cast<double>(count) * (problem.b.size() - size + count);
    effort -= pairs / size / problem.b.size();
    gain = refine::stage("repairing", matching, [&] {
             const double before = worth(problem, matching).objective;
             Matching other =
                 anneal(problem, without_doubtful(problem, matching, count), schedule, random);
             other = settle(problem, std::move(other), pairs, random);
             if (worth(problem, other).objective >= before) std::swap(matching, other);
             matching = refine::recombine(problem, std::move(matching), std::move(other));
             return refine::Figures{gain_over(before)};
           }).front();
    if (gain <= little) share *= shrinkage;
  }
  return matching;
}

}  // namespace corrmatch::anneal
