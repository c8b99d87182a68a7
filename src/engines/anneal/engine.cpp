// The engine for real networks: its candidates are schedules of annealing.
#include "engines/engine.hpp"

#include "engines/anneal/annealing.hpp"
#include "graph/overlap.hpp"
#include "refine/refine.hpp"

namespace corrmatch::anneal {
namespace {

constexpr double most_pairs = 3e7;  // About 5,500 vertices: beyond, a run takes minutes.

class Annealer final : public Engine {
 public:
  Annealer(const Problem& problem, const Settings& settings)
      : problem_(problem), settings_(settings) {}

  std::int64_t begin_round(const Context& /*context*/) override {
    first_ += size_;
    size_ = std::max(first_, 2);
    return size_;
  }

  Candidate candidate(std::int64_t position) const override {
    return {static_cast<std::int32_t>(first_ + position)};
  }

  Attempt run(const Candidate& candidate, const Context& context) override {
    Random random(settings_.seed, context.stream);
    Schedule schedule;
    if (candidate.variant % 2 == 1) schedule.memory = 0.95F;
    return {anneal(problem_, schedule, random, context.poll)};
  }

 private:
  const Problem& problem_;
  const Settings& settings_;
  std::int32_t first_ = 0;
  std::int32_t size_ = 0;
};

Fit fit(const Problem& problem, const Settings& /*settings*/) {
  const double pairs = static_cast<double>(problem.a.size()) * problem.b.size();
  Fit result;
  result.priority = !problem.model_like && pairs <= most_pairs ? 40 : 0;
  result.budget = 4;
  result.bytes = 4 * sizeof(float) * pairs;
  result.seconds_each = 1e-6 * pairs;
  return result;
}

std::unique_ptr<Engine> create(const Problem& problem, const Settings& settings) {
  return std::make_unique<Annealer>(problem, settings);
}

}  // namespace

EngineKind kind() { return {"anneal", fit, create}; }

}  // namespace corrmatch::anneal
