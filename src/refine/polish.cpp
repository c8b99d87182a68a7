// The last improvement of the search's best matching, within a fixed amount of work. Many matchings
// have about its objective, and the one with the most right pairs is expected to be in their
// middle: so they are sampled, and each vertex gets the partner that it had most often.
#include <algorithm>

#include "graph/rows.hpp"
#include "model/worth.hpp"
#include "refine/local_search.hpp"
#include "refine/recombine.hpp"
#include "refine/refine.hpp"

namespace corrmatch::refine {
namespace {

// Beyond this many arcs, the work allowed would reach too few vertices to pay for setting it up.
constexpr std::int64_t most_arcs = 2'000'000;
// Samples are kept whole, so they are taken only up to this many vertices.
constexpr Vertex most_sampled = 20'000;
constexpr std::size_t most_samples = 200;
// The model's graphs have few near-twins, so few samples settle them.
constexpr std::size_t model_samples = 20;
// A common edge multiplies the odds of a match by about 30, which is exp(1 / 0.3).
constexpr double temperature = 0.3;
// A stream of random numbers that no candidate has.
constexpr std::uint64_t stream = ~std::uint64_t{0};

/// The pairs of the samples, most frequent first.
std::vector<ScoredPair> by_frequency(const std::vector<Matching>& samples) {
  const auto size = static_cast<Vertex>(samples.front().size());
  const Adjacency counts = make_rows(size, true, [&](const auto& emit) {
    for (Vertex u = 0; u < size; ++u) {
      for (const Matching& sample : samples) emit(u, sample[u], 1.0F);
    }
  });
  std::vector<ScoredPair> pairs;
  for (Vertex u = 0; u < size; ++u) {
    for_each_arc(counts, u, [&](Vertex v, float count) { pairs.push_back({u, v, count}); });
  }
  sort_by_score(pairs);
  return pairs;
}

/// A local optimum in the middle of the matchings around `matching`.
Matching consensus(const Problem& problem, const Matching& matching, std::uint64_t seed) {
  Random random(seed, stream);
  LocalSearch swaps(problem, matching);
  std::vector<Matching> samples{matching};
  const std::size_t wanted = problem.profile.like_model ? model_samples : most_samples;
  while (samples.size() < wanted && swaps.sweep(temperature, random, climb_steps)) {
    samples.push_back(swaps.matching());
  }
  if (samples.size() == 1) return matching;
  for (const Pair pair : first_come(by_frequency(samples), problem.a.size(), problem.b.size())) {
    if (swaps.matching()[pair.a] != pair.b) swaps.move(pair.a, pair.b);
  }
  swaps.climb(climb_steps);
  return swaps.matching();
}

}  // namespace

Matching polish(const Problem& problem, Matching best, std::uint64_t seed) {
  if (problem.a.skeleton.arcs() + problem.b.skeleton.arcs() > 2 * most_arcs) return best;
  best = climb(problem, std::move(best));
  if (problem.a.size() > most_sampled) return best;
  Matching middle = consensus(problem, best, seed);
  if (middle == best) return best;
  middle = recombine(problem, std::move(middle), best);
  return worth(problem, middle).objective >= worth(problem, best).objective
             ? middle
             : recombine(problem, std::move(best), std::move(middle));
}

}  // namespace corrmatch::refine
