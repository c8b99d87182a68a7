// The engine for real networks. A candidate is a schedule: it anneals the whole problem, and then
// repairs the result. The first schedules are fixed, and later ones vary them at random.
#include "engines/engine.hpp"

#include "engines/anneal/contrast.hpp"
#include "engines/anneal/gradient.hpp"
#include "engines/anneal/repair.hpp"
#include "model/channels.hpp"
#include "refine/local_search.hpp"
#include "refine/stages.hpp"

namespace corrmatch {
namespace anneal {
namespace {

// The opening always runs, so it is kept to a few seconds of one core.
constexpr double opening_seconds = 2.5;
constexpr int greatest_opening = 8;
// Repairs may cost this many first runs. They mostly end after less than one.
constexpr double repair_effort = 1.5;
constexpr double repaired_share = 0.6;

/// The gradient works on whole strips of rows, however few vertices A has.
double pairs(const Problem& problem) {
  return static_cast<double>(std::max(problem.a.size(), strip_rows)) * problem.b.size();
}

/// Measured with AVX2: passes over the matrices, products with the arcs, and repairs.
double seconds_each(const Problem& problem) {
  double products = 0;
  for (const Term& term : problem.objective.terms) {
    products += static_cast<double>(term.a.arcs()) * problem.b.size() +
                static_cast<double>(term.b.arcs()) * problem.a.size();
  }
  return 5e-7 * pairs(problem) + 1e-8 * products;
}

/// An even number, so that two ranks share it.
int opening_size(const Problem& problem) {
  const double count =
      std::clamp<double>(opening_seconds / seconds_each(problem), 2, greatest_opening);
  return static_cast<int>(count) / 2 * 2;
}

Schedule schedule_of(const Problem& problem, int variant, Random& random) {
  Schedule schedule;
  if (variant % 2 == 1) {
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
  if (variant % 2 == 0 && !problem.prior.hints.empty()) {
    schedule.from_hints = true;
    schedule.softness.first = 0.2F;  // Steps that are more concave forget where they began.
  }
  return schedule;
}

class Annealer final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    std::vector<Candidate> round(planned_ == 0 ? opening_size(problem_)
                                               : std::min(planned_, greatest_round));
    for (Candidate& candidate : round) candidate.variant = planned_++;
    return round;
  }

  Attempt run(const Candidate& candidate, Random& random) override {
    const bool by_contrast = nearly_complete(problem_) && candidate.variant % 4 != 3;
    Problem problem = by_contrast ? contrasted(problem_) : problem_;
    problem.seeds.insert(problem.seeds.end(), candidate.seeds.begin(), candidate.seeds.end());
    const Schedule schedule = schedule_of(problem, candidate.variant, random);
    Matching matching = problem.seeded();
    refine::change("annealing", matching, [&](Matching kept) {
      return anneal(problem, std::move(kept), schedule, random);
    });
    matching =
        repair(problem, std::move(matching), schedule, repair_effort, repaired_share, random);
    if (by_contrast) {
      refine::change("exchanging", matching,
                     [&](Matching whole) { return refine::climb(problem_, std::move(whole)); });
    }
    // Evidence may outweigh the edges, and then only an exact assignment finishes the match.
    return {std::move(matching), problem.prior.evidence.empty()};
  }

 private:
  static constexpr std::int32_t greatest_round = 1024;

  std::int32_t planned_ = 0;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  return {.bytes = 5 * sizeof(float) * pairs(problem), .seconds_each = seconds_each(problem)};
}

}  // namespace
}  // namespace anneal

const Algorithm algorithms::anneal{anneal::cost, create_engine<anneal::Annealer>};

}  // namespace corrmatch
