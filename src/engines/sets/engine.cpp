// The `sets` engine: Algorithm 2 of Ding and Li. A candidate is lines 4 to 37 for one sequence, and
// the search does the rest. It runs only when named. docs/paper.md maps the equations.
#include "engines/engine.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "engines/sets/algorithm_1.hpp"
#include "engines/sets/finish.hpp"
#include "engines/sets/guesses.hpp"
#include "engines/sets/iteration.hpp"

namespace corrmatch::sets {
namespace {

/// Rounds of guesses double up to this size, which keeps many ranks busy and the list small.
constexpr std::size_t max_round_size = 4096;
/// The default budget is the candidates of about this long on one core, within these bounds.
constexpr double budget_seconds = 20;
constexpr double least_budget = 8;
constexpr double most_budget = 10000;

/// Measured on one core: for each pair of vertices, in finishing; for each arc, in seeded matching;
/// for each multiply-add of a product; and for each cube of the number of sets.
constexpr double seconds_per_pair = 1e-8;
constexpr double seconds_per_arc = 2e-7;
constexpr double seconds_per_product = 5e-11;
constexpr double seconds_per_cube = 4e-10;

class SetsEngine : public Engine {
 public:
  SetsEngine(const Problem& problem, const Settings& settings)
      : problem_(problem), settings_(settings) {}

  std::int64_t begin_round(const Context& /*context*/) override {
    if (!guesses_) guesses_.emplace(problem_, guessed_length(problem_, settings_));
    const std::size_t size = std::clamp<std::size_t>(2 * round_.size(), 1, max_round_size);
    round_.clear();
    while (round_.size() < size) {
      auto sequence = guesses_->next();
      if (!sequence) break;
      round_.push_back(std::move(*sequence));
    }
    return std::ssize(round_);
  }

  Candidate candidate(std::int64_t position) const override { return {0, round_[position]}; }

  Attempt run(const Candidate& candidate, const Context& context) override {
    std::vector<Pair> seeds = problem_.seeds;
    seeds.insert(seeds.end(), candidate.seeds.begin(), candidate.seeds.end());
    Iteration& iteration = iteration_for(static_cast<int>(seeds.size()));
    const Parameters& p = iteration.parameters();
    Matching matching = finish(p, iteration.run(seeds, context.poll), seeds, scores_, context.poll);
    if (!p.algorithm_1) return {std::move(matching)};
    return {algorithm_1(problem_, matching, p.accept_count, p.release_count, context.poll), true};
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

  const Problem& problem_;
  const Settings& settings_;
  std::optional<Guesses> guesses_;
  std::vector<std::vector<Pair>> round_;
  std::unique_ptr<Iteration> iteration_;
  int seeds_ = 0;  ///< The length for which `iteration_` was made.
  Matrix scores_;
};

Fit fit(const Problem& problem, const Settings& settings) {
  const int guessed = guessed_length(problem, settings);
  const Parameters p = resolve(problem, settings, static_cast<int>(problem.seeds.size()) + guessed);
  const double pairs = static_cast<double>(problem.a.size()) * problem.b.size();
  const double vertices = 2 * p.law.n;
  Fit result{.priority = Fit::only_when_named,
             .bytes = sizeof(float) * pairs,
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
  if (guessed > 0) {
    result.bytes += static_cast<double>(sizeof(Vertex)) * guessed * problem.b.size();
    result.budget = static_cast<std::int64_t>(
        std::clamp(budget_seconds / result.seconds_each, least_budget, most_budget));
  }
  return result;
}

std::unique_ptr<Engine> create(const Problem& problem, const Settings& settings) {
  return std::make_unique<SetsEngine>(problem, settings);
}

}  // namespace

EngineKind kind() { return {"sets", fit, create}; }

}  // namespace corrmatch::sets
