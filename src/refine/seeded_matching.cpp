// Seeded matching by repeated assignment on the counts of matched neighbours. It stands in for the
// paper's Algorithm 1, whose thresholds need far larger graphs. Where a matrix of all pairs would
// be too large, votes take its place.
#include <algorithm>
#include <cmath>
#include <limits>

#include "control/poll.hpp"
#include "graph/matching.hpp"
#include "graph/rows.hpp"
#include "numeric/assignment.hpp"
#include "refine/counts.hpp"
#include "refine/refine.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch::refine {
namespace {

using numeric::Matrix;

// A matrix of all pairs is cheap up to this size, or while it is within a multiple of the arcs.
constexpr double cheap_pairs = 1 << 21;
constexpr double cheap_pairs_per_arc = 64;
// A match that catches on is whole within about eight rounds.
constexpr int max_rounds = 30;
// Rounds in a row without progress before giving up. One alone may be chance.
constexpr int patience = 2;
// Breaks ties for the present partner, so that a finished match is a fixed point. It is left
// out beside evidence, whose scores may differ by less.
constexpr float loyalty = 1.0F / 64;

/// The best partners by the counts of `matching`, among the matchings that have the pairs `kept`.
Matching reassign(const Problem& problem, const Matching& matching, std::span<const Pair> kept,
                  Matrix& scores) {
  for (Vertex u = 0; u < scores.rows() && problem.prior.evidence.empty(); ++u) {
    if (matching[u] != no_vertex) scores(u, matching[u]) += loyalty;
  }
  for (const Pair pair : kept) {
    std::fill_n(scores.row(pair.a), scores.columns(), -std::numeric_limits<float>::infinity());
    scores(pair.a, pair.b) = 0;
  }
  return numeric::assign(scores);
}

bool all_pairs_are_cheap(const Problem& problem) {
  const double pairs = static_cast<double>(problem.a.size()) * problem.b.size();
  return pairs <= std::max(cheap_pairs,
                           cheap_pairs_per_arc * static_cast<double>(problem.a.skeleton.arcs()));
}

}  // namespace

Matching seeded_matching(const Problem& problem, Matching matching) {
  if (matching.empty()) return matching;
  matching = with_seeds(problem, std::move(matching));
  if (!all_pairs_are_cheap(problem)) return spread(problem, std::move(matching));

  const Counts counts(problem);
  Matrix scores(problem.a.size(), problem.b.size());
  const double given = counts.count(matching, scores);
  Matching current = matching;
  Matching best;
  double record = -std::numeric_limits<double>::infinity();
  for (int round = 0, idle = 0; round < max_rounds && idle < patience; ++round) {
    poll();
    Matching next = reassign(problem, current, problem.seeds, scores);
    if (next == current && round == 0) return next;
    if (next == current) break;
    current = std::move(next);
    const double objective = counts.count(current, scores);
    // The overlap of a random match varies by about its square root.
    idle = objective - record > std::sqrt(std::abs(objective)) / 2 ? 0 : idle + 1;
    if (objective > record) {
      record = objective;
      best = current;
    }
  }
  if (record >= given) return best;
  const std::vector<Pair> kept = pairs_of(matching);
  if (kept.size() == matching.size()) return matching;
  counts.count(matching, scores);
  return reassign(problem, matching, kept, scores);
}

Matching seeded_from_part(const Problem& problem, const Problem& part, Matching matching,
                          bool finished) {
  if (!finished) matching = seeded_matching(part, std::move(matching));
  if (all_pairs_are_cheap(problem)) return seeded_matching(problem, std::move(matching));
  change("completing", matching, [&](const Matching& whole) {
    Matching supported = whole;
    for (Vertex u = 0; u < problem.a.size(); ++u) {
      if (common_neighbours(part.a.skeleton, part.b.skeleton, whole, {u, whole[u]}) == 0)
        supported[u] = no_vertex;
    }
    return supported;
  });
  return complete(problem, std::move(matching));
}

}  // namespace corrmatch::refine
