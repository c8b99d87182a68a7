// A first run gets the densest parts of a network right, and freezes the thin parts before news
// from there has arrived. With the former kept, the latter are a smaller and easier problem.
#include "engines/anneal/repair.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "model/worth.hpp"
#include "refine/doubt.hpp"
#include "refine/local_search.hpp"
#include "refine/recombine.hpp"
#include "refine/stages.hpp"

namespace corrmatch::anneal {
namespace {

// The fall of the share that is freed after a round that gains little, and its whole fall.
constexpr double shrinkage = 0.65;
constexpr double whole_fall = 6;
// A round gains little if it closes less than this share of the gap to a perfect match.
constexpr double little = 0.005;
// Exchanges begin where a move that loses an edge is rare, and end where it has stopped.
constexpr Ramp temperature{0.3F, 0.15F};
// Their work for each free pair: a quarter of the time of annealing it.
constexpr double steps_per_pair = 20;
// A tiny problem gets enough for all its sweeps.
constexpr double least_steps = 1e5;
constexpr int most_sweeps = 150;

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
                double first_share, Random& random) {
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
  for (double share = first_share;
       gain != perfect && share > first_share / whole_fall && effort > 0;) {
    const auto count = static_cast<Vertex>(std::ceil(share * size));
    const double pairs = static_cast<double>(count) * (problem.b.size() - size + count);
    effort -= pairs / size / problem.b.size();
    gain = refine::stage("repairing", matching, [&] {
             const double before = worth(problem, matching).objective;
             Matching other = anneal(problem, refine::without_doubtful(problem, matching, count),
                                     schedule, random);
             other = settle(problem, std::move(other), pairs, random);
             if (worth(problem, other).objective >= before) std::swap(matching, other);
             matching = refine::recombine(problem, std::move(matching), std::move(other));
             return refine::Figures{gain_over(before)};
           }).front();
    if (gain <= little) share *= shrinkage;
  }
  return matching;
}

Matching touch_up(const Problem& problem, Matching matching, Random& random) {
  constexpr double freed = 600;
  constexpr double runs = 2.5;
  refine::change("repairing", matching, [&](Matching whole) {
    const double size = problem.a.size();
    const std::int64_t lacking =
        std::min(problem.a.edges(), problem.b.edges()) - worth(problem, whole).overlap;
    // Each lacking edge has a few vertices around it to free.
    if (4 * static_cast<double>(lacking) > freed || problem.b.size() > size + freed ||
        size < 2 * freed)
      return whole;
    return repair(problem, std::move(whole), {}, runs * std::pow(freed / size, 2), freed / size,
                  random);
  });
  return matching;
}

}  // namespace corrmatch::anneal
