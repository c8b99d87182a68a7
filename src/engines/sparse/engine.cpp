// The `sparse` engine. Its candidates are the seedless variants, one round each, and then runs of
// one variant that assume guessed pairs. Those continue from its seedless state after two sweeps,
// which also ranks the guesses.
#include "engines/engine.hpp"

#include <algorithm>
#include <optional>

#include "engines/frontier.hpp"
#include "engines/sparse/propagation.hpp"
#include "engines/sparse/variants.hpp"
#include "numeric/threads.hpp"

namespace corrmatch {
namespace sparse {
namespace {

/// Later beliefs rank the true pairs no better, and are already committed to false ones.
constexpr int ranking_sweeps = 2;
/// Certainty grows at every sweep of a run that succeeds. One that fails peaks after about this
/// many, and is dropped when it has set no record for `patience` more.
constexpr int least_sweeps = 8;
constexpr int patience = 2;
constexpr int most_sweeps = 60;
/// A record is a certainty this factor above the last.
constexpr double progress = 1.005;
/// Failed runs on model graphs of a few hundred vertices stay below 0.3.
constexpr double solved_certainty = 0.45;

/// Rounds of guesses double between these sizes.
constexpr std::size_t first_round = 8;
constexpr std::size_t greatest_round = 1024;

/// Sweeps until the beliefs have settled or stopped growing.
void converge(Propagation& run, std::span<Worker> workers) {
  double record = 0;
  for (int sweep = 1, idle = 0;; ++sweep) {
    run.sweep(workers);
    const double certainty = run.certainty();
    idle = certainty > progress * record ? 0 : idle + 1;
    record = std::max(record, certainty);
    const bool settled = idle > 0 && certainty > solved_certainty;
    const bool failed = idle >= patience && sweep >= least_sweeps;
    if (settled || failed || sweep == most_sweeps) return;
  }
}

/// What the runs of one variant share.
class Stage {
 public:
  Stage(const Problem& problem, const Variant& variant)
      : variant_(variant), model_(problem, variant.rho, variant.longest_cycle) {}

  /// The seedless state that guesses start from.
  const Propagation& early_state() {
    if (!early_) {
      Propagation run = fresh();
      std::vector<Worker> team = workers();
      for (int sweep = 0; sweep < ranking_sweeps; ++sweep) run.sweep(team);
      early_ = std::move(run);
    }
    return *early_;
  }

  Attempt run(std::span<const Pair> guesses) {
    if (guesses.empty()) {
      current_ = fresh();
    } else {
      current_ = early_state();
    }
    for (const Pair guess : guesses) current_->assume(guess);
    std::vector<Worker> team = workers();
    converge(*current_, team);
    return {current_->best_guess()};
  }

 private:
  Propagation fresh() const {
    if (variant_.list_length == 0) return {model_, AllPairs(model_)};
    return {model_, Shortlists(model_, variant_.list_length, variant_.scan_pairs)};
  }

  std::vector<Worker> workers() const {
    return {static_cast<std::size_t>(numeric::block_count(model_.a.size())), Worker(model_)};
  }

  Variant variant_;
  Model model_;
  std::optional<Propagation> early_;
  std::optional<Propagation> current_;  ///< Kept so that the next run reuses its memory.
};

/// Guesses use the strongest variant on model graphs, and the cheapest elsewhere.
std::int32_t guessing_variant(const Problem& problem, const std::vector<Variant>& plan) {
  return problem.profile.like_model ? static_cast<std::int32_t>(plan.size()) - 1 : 0;
}

class Sparse final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    if (next_variant_ < std::ssize(plan_)) return {{next_variant_++}};
    if (settings_.seed_length == 0) return {};
    const std::int32_t variant = guessing_variant(problem_, plan_);
    const std::size_t size = std::clamp(guessed_, first_round, greatest_round);
    guessed_ += size;
    std::vector<Candidate> round = frontier_.take(size, variant);
    // Single pairs go in order of belief. When they are used up, sequences get longer.
    if (!round.empty() || (length_ > 0 && settings_.seed_length)) return round;
    length_ = settings_.seed_length.value_or(length_ + 1);
    frontier_ = Frontier({stage(variant).early_state().likely_pairs()}, length_);
    return frontier_.take(size, variant);
  }

  Attempt run(const Candidate& candidate, Random& /*random*/) override {
    return stage(candidate.variant).run(candidate.seeds);
  }

 private:
  Stage& stage(std::int32_t variant) {
    if (!stage_ || variant != staged_) stage_.emplace(problem_, plan_[variant]);
    staged_ = variant;
    return *stage_;
  }

  std::vector<Variant> plan_ = variants(problem_, settings_);
  std::int32_t next_variant_ = 0;
  Frontier frontier_;
  std::int64_t length_ = 0;  ///< Of its sequences.
  std::size_t guessed_ = 0;

  std::optional<Stage> stage_;
  std::int32_t staged_ = 0;
};

Cost cost(const Problem& problem, const Settings& settings) {
  const std::vector<Variant> plan = variants(problem, settings);
  const Variant& guessing = plan[guessing_variant(problem, plan)];
  Cost result{
      .bytes = 2 * guessing.bytes, .seconds_each = guessing.seconds, .refusal = refusal(problem)};
  for (const Variant& variant : plan) {
    result.bytes = std::max(result.bytes, variant.bytes);
    result.seconds_first.push_back(variant.seconds);
  }
  result.remarks.emplace_back(plan.front().list_length == 0
                                  ? "It keeps the messages of all pairs of edges."
                                  : "It begins with a short list of partners for each vertex.");
  return result;
}

}  // namespace
}  // namespace sparse

const Algorithm algorithms::sparse{sparse::cost, create_engine<sparse::Sparse>};

}  // namespace corrmatch
