// The `sets` engine: Algorithm 2 of Ding and Li. A candidate is lines 4 to 37 for one sequence, and
// the search does the rest. It runs only when named. docs/paper.md maps the equations.
#include "engines/engine.hpp"

#include <algorithm>
#include <memory>

#include "engines/sets/algorithm_1.hpp"
#include "engines/sets/finish.hpp"
#include "engines/sets/guesses.hpp"
#include "engines/sets/iteration.hpp"

namespace corrmatch {
namespace sets {
namespace {

/// Rounds of guesses double up to this size, which keeps many ranks busy and the list small.
constexpr std::size_t max_round_size = 4096;

/// Measured on one core: for each pair of vertices, in finishing; for each arc, in seeded matching;
/// for each multiply-add of a product; and for each cube of the number of sets.
constexpr double seconds_per_pair = 1e-8;
constexpr double seconds_per_arc = 2e-7;
constexpr double seconds_per_product = 5e-11;
constexpr double seconds_per_cube = 4e-10;

class SetsEngine : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    if (round_size_ == 0) frontier_ = guesses(problem_, guessed_length(problem_, settings_));
    round_size_ = std::clamp<std::size_t>(2 * round_size_, 1, max_round_size);
    return frontier_.take(round_size_);
  }

  Attempt run(const Candidate& candidate, Random& /*random*/) override {
    std::vector<Pair> seeds = problem_.seeds;
    seeds.insert(seeds.end(), candidate.seeds.begin(), candidate.seeds.end());
    Iteration& iteration = iteration_for(static_cast<int>(seeds.size()));
    const Parameters& p = iteration.parameters();
    Matching matching = finish(p, iteration.run(seeds), seeds, scores_);
    if (!p.algorithm_1) return {std::move(matching)};
    return {algorithm_1(problem_, matching, p.accept_count, p.release_count), true};
  }

 private:
  Iteration& iteration_for(int seeds) {
    if (!iteration_ || seeds != seeds_) {
      iteration_ = std::make_unique<Iteration>(problem_, resolve(problem_, settings_, seeds),
                                               settings_.seed);
      seeds_ = seeds;
    }
    return *iteration_;
  }

  Frontier frontier_;
  std::size_t round_size_ = 0;
  std::unique_ptr<Iteration> iteration_;
  int seeds_ = 0;  ///< The length for which `iteration_` was made.
  Matrix scores_;
};

Cost cost(const Problem& problem, const Settings& settings) {
  const int guessed = guessed_length(problem, settings);
  const Parameters p = resolve(problem, settings, static_cast<int>(problem.seeds.size()) + guessed);
  const double pairs = static_cast<double>(problem.a.size()) * problem.b.size();
  const double vertices = 2 * p.law.n;
  Cost result{.bytes = sizeof(float) * pairs,
              .seconds_each = seconds_per_pair * pairs +
                              seconds_per_arc * static_cast<double>(problem.a.skeleton.arcs()),
              .remarks = p.remarks,
              .refusal = p.refusal};
  for (const double count : p.counts) {
    // At most four matrices by vertex and set, and eight by set and set.
    result.bytes += sizeof(float) * (4 * vertices + 8 * count) * (count + Matrix::lanes);
    result.seconds_each += seconds_per_product * vertices * count * count +
                           seconds_per_cube * p.resamples * count * count * count;
  }
  if (p.orient || p.keep < 1) result.bytes += 4 * sizeof(Vertex) * vertices * p.law.n * p.law.q;
  result.bytes += static_cast<double>(sizeof(ScoredPair)) * guessed * problem.b.size();
  result.endless = guessed > 0;
  if (!result.endless) result.seconds_first = {result.seconds_each};
  return result;
}

}  // namespace
}  // namespace sets

const Algorithm algorithms::sets{sets::cost, create_engine<sets::SetsEngine>};

}  // namespace corrmatch
