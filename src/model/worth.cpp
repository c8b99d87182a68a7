#include "model/worth.hpp"

#include <algorithm>

#include "control/poll.hpp"

namespace corrmatch {
namespace {

/// Rows ahead whose partners' neighbours are fetched, so that large graphs do not wait for memory.
constexpr Vertex lookahead = 8;
/// Sums are made in chunks of this many rows, so that their rounding is the same for any threads.
constexpr Vertex chunk = 4096;
/// Up to this degree, comparing with every neighbour is faster than bisection.
constexpr Vertex short_row = 32;

/// Up to this size, a byte for each vertex stays in cache, and marking a row beats searching it.
constexpr Vertex most_marks = 1 << 16;

/// `worth_of_rows` for a small graph without weights.
Worth worth_by_marks(const Term& term, const Matching& matching, Vertex first, Vertex last) {
  std::vector<std::uint8_t> storage(term.b.size() + 1);
  std::uint8_t* marks = storage.data() + 1;  // `no_vertex` is never marked.
  std::int64_t common = 0;
  for (Vertex u = first; u < last; ++u) {
    if (matching[u] == no_vertex) continue;
    const auto row = term.b.neighbours(matching[u]);
    const Vertex* partners = matching.data();
    for (const Vertex y : row) marks[y] = 1;
    for (const Vertex x : term.a.neighbours(u)) common += marks[partners[x]];
    for (const Vertex y : row) marks[y] = 0;
  }
  return {common, static_cast<double>(common)};
}

/// Counts each arc of the term that is common, in rows `first` to `last`.
Worth worth_of_rows(const Term& term, const Matching& matching, Vertex first, Vertex last) {
  const auto& [a, b] = term;
  if (!term.weighted() && b.size() <= most_marks)
    return worth_by_marks(term, matching, first, last);
  Worth sum;
  for (Vertex u = first; u < last; ++u) {
    if (u + 2 * lookahead < last) {
      __builtin_prefetch(b.offsets.data() + std::max(matching[u + 2 * lookahead], 0));
      __builtin_prefetch(b.targets.data() + b.offsets[std::max(matching[u + lookahead], 0)]);
      for (const Vertex x : a.neighbours(u + lookahead)) __builtin_prefetch(&matching[x]);
    }
    if (matching[u] == no_vertex) continue;
    const auto row = b.neighbours(matching[u]);
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
      const Vertex y = matching[a.targets[arc]];
      if (!term.weighted() && row.size() <= short_row) {
        const auto common = std::count(row.begin(), row.end(), y);
        sum.overlap += common;
        sum.objective += static_cast<double>(common);
      } else if (const auto found = b.find(matching[u], y); found >= 0) {
        ++sum.overlap;
        sum.objective += Objective::laid_on(a.weight(arc), b)(found);
      }
    }
  }
  return sum;
}

}  // namespace

Worth worth(const Problem& problem, const Matching& matching) {
  const Vertex size = problem.a.size();
  Worth total;
  std::vector<Worth> parts(size / chunk + 1);
  for (const Term& term : problem.objective.terms) {
    poll();

#pragma omp parallel for schedule(dynamic) if (size > chunk)
    for (Vertex part = 0; part <= size / chunk; ++part) {
      parts[part] = worth_of_rows(term, matching, part * chunk, std::min(size, (part + 1) * chunk));
    }
    for (const Worth& part : parts) {
      total.overlap += part.overlap;
      total.objective += part.objective / 2;
    }
  }
  total.overlap /= 2;
  for (Vertex u = 0; u < size && !problem.prior.evidence.empty(); ++u) {
    if (matching[u] != no_vertex) total.objective += problem.prior.evidence.score(u, matching[u]);
  }
  return total;
}

}  // namespace corrmatch
