// The engine for real networks. A candidate is a schedule: it anneals the whole problem, and then
// repairs the result. The first schedules are fixed, and later ones vary them at random.
#include "engines/engine.hpp"

#include "engines/anneal/contrast.hpp"
#include "engines/anneal/gradient.hpp"
#include "engines/anneal/repair.hpp"
#include "refine/swaps.hpp"

namespace corrmatch::anneal {
namespace {

// `auto` anneals up to about 5,500 vertices, where a candidate takes 600 MB and a quarter minute.
constexpr double most_pairs = 3e7;
// A graph of the model this small has too few edges for the model's engines to be reliable.
constexpr Vertex tiny = 64;
// The opening always runs, so it is kept to a few seconds of one core.
constexpr double opening_seconds = 2.5;
constexpr int greatest_opening = 8;
// Restarts solve some pairs that the opening does not, and rarely any after the first few dozen.
constexpr double default_seconds = 4;
constexpr int greatest_budget = 24;
// Repairs may cost this many first runs. They mostly end after less than one.
constexpr double repair_effort = 1.5;
// When B has this many times the vertices of A, it has parts that A lacks.
constexpr double unequal_sizes = 1.25;

/// The gradient works on whole strips of rows, however few vertices A has.
double pairs(const Problem& problem) {
  return static_cast<double>(std::max(problem.a.size(), strip_rows)) * problem.b.size();
}

/// Measured with AVX2: passes over the matrices, products with the arcs, and repairs.
double seconds_each(const Problem& problem) {
  double products = 0;
  for (const Term& term : problem.terms) {
    products += static_cast<double>(term.a.arcs()) * problem.b.size() +
                static_cast<double>(term.b.arcs()) * problem.a.size();
  }
  return 5e-7 * pairs(problem) + 1e-8 * products;
}

/// How many candidates fit in `seconds`. The number is even, so that two ranks share it.
int candidates_in(const Problem& problem, double seconds, int most) {
  return static_cast<int>(std::clamp<double>(seconds / seconds_each(problem), 2, most)) / 2 * 2;
}

int opening_size(const Problem& problem) {
  return candidates_in(problem, opening_seconds, greatest_opening);
}

Schedule schedule_of(const Problem& problem, int variant, Random& random) {
  Schedule schedule;
  const bool unequal = problem.b.size() > unequal_sizes * problem.a.size();
  if (unequal && variant % 4 == 1) {
    // A may be a close-knit part of B, whose vertices keep most of their edges.
    schedule.relative_degrees = false;
    schedule.spread_evenly = false;
    schedule.degree_prior = 0.3F;
  } else if (variant % 2 == 1) {
    // Slower, and with more trust in hubs.
    schedule.steps = 50;
    schedule.degree_cap = 8;
    schedule.softness = {0.002F, 5};
  }
  if (variant >= 2) {
    const auto vary = [&](float& value, double spread) {
      value *= static_cast<float>(std::pow(spread, 2 * random.uniform() - 1));
    };
    schedule.softness.first = 0.01F;
    schedule.noise = 0.1F;
    vary(schedule.softness.first, 5);
    vary(schedule.softness.last, 3);
    vary(schedule.rate.first, 1.5);
    vary(schedule.hub_discount, 1.6);
    vary(schedule.degree_prior, 3);
    vary(schedule.noise, 4);
  }
  // What the opening left unsolved gets slower cooling.
  if (variant >= opening_size(problem)) schedule.steps *= 2;
  if (variant % 2 == 0 && problem.start.arcs() > 0) {
    schedule.from_start = true;
    schedule.softness.first = 0.2F;  // Steps that are more concave forget where they began.
  }
  return schedule;
}

class Annealer final : public Engine {
 public:
  Annealer(const Problem& problem, const Settings& settings)
      : problem_(problem), settings_(settings) {}

  std::int64_t begin_round(const Context& /*context*/) override {
    first_ += size_;
    size_ = first_ == 0 ? opening_size(problem_) : std::min(first_, greatest_round);
    return size_;
  }

  Candidate candidate(std::int64_t position) const override {
    return {static_cast<std::int32_t>(first_ + position)};
  }

  Attempt run(const Candidate& candidate, const Context& context) override {
    Random random(settings_.seed, context.stream);
    const bool by_contrast = nearly_complete(problem_) && candidate.variant % 4 != 3;
    Problem problem = by_contrast ? contrasted(problem_) : problem_;
    problem.seeds.insert(problem.seeds.end(), candidate.seeds.begin(), candidate.seeds.end());
    const Schedule schedule = schedule_of(problem, candidate.variant, random);
    Matching matching = anneal(problem, schedule, random, context.poll);
    matching = repair(problem, std::move(matching), schedule, repair_effort, random, context.poll);
    if (by_contrast) matching = refine::climb(problem_, std::move(matching), refine::climb_steps);
    // Similarity may outweigh the edges, and then only an exact assignment finishes the match.
    return {std::move(matching), problem.similarity.arcs() == 0};
  }

 private:
  static constexpr std::int32_t greatest_round = 1024;

  const Problem& problem_;
  const Settings& settings_;
  std::int32_t first_ = 0;
  std::int32_t size_ = 0;
};

Fit fit(const Problem& problem, const Settings& /*settings*/) {
  Fit result;
  if (pairs(problem) <= most_pairs && !problem.model_like) {
    result.priority = 40;
  } else if (pairs(problem) <= most_pairs && (problem.a.size() <= tiny || !problem.plain())) {
    result.priority = 10;
  }
  result.budget = candidates_in(problem, default_seconds, greatest_budget);
  result.bytes = 5 * sizeof(float) * pairs(problem);
  result.seconds_each = seconds_each(problem);
  return result;
}

std::unique_ptr<Engine> create(const Problem& problem, const Settings& settings) {
  return std::make_unique<Annealer>(problem, settings);
}

}  // namespace

EngineKind kind() { return {"anneal", fit, create}; }

}  // namespace corrmatch::anneal
