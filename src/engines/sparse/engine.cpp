// The `sparse` engine. Its candidates are the seedless schedules, one round each, and then runs of
// one schedule that assume guessed pairs. Those continue from its seedless state after two sweeps,
// which also ranks the guesses.
#include "engines/engine.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "engines/sparse/propagation.hpp"
#include "engines/sparse/schedule.hpp"
#include "graph/random.hpp"
#include "numeric/threads.hpp"

namespace corrmatch::sparse {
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

/// Rounds of guesses double between these sizes. The search ends only between rounds when the
/// overlap is too low to prove a match.
constexpr std::int64_t first_round = 8;
constexpr std::int64_t greatest_round = 32;

/// Of one core, for a default run that finds nothing.
constexpr double default_seconds = 18;
/// On small graphs, more guesses than this only repeat the same failures.
constexpr double most_guesses = 200;
/// Priorities, named after the engines that they pass or follow.
constexpr int before_dense = 55;
constexpr int after_dense = 45;
constexpr int before_anneal = 42;
/// Up to this mean degree, model graphs are solved faster and further than by dense matrices.
constexpr double sparse_degree = 12;
/// `auto` leaves the engine out when its first run would take longer, or the degree is higher.
constexpr double most_seconds_on_models = 60;
constexpr double most_seconds_on_networks = 6;
constexpr double most_model_degree = 20;

/// Sweeps until the beliefs have settled or stopped growing. Returns their certainty.
double converge(Propagation& run, std::span<Worker> workers, const Context& context) {
  double record = 0;
  for (int sweep = 1, idle = 0;; ++sweep) {
    run.sweep(workers, context.poll);
    const double certainty = run.certainty();
    idle = certainty > progress * record ? 0 : idle + 1;
    record = std::max(record, certainty);
    const bool settled = idle > 0 && certainty > solved_certainty;
    const bool failed = idle >= patience && sweep >= least_sweeps;
    if (settled || failed || sweep == most_sweeps) return certainty;
  }
}

/// What the runs of one schedule share.
class Stage {
 public:
  Stage(const Problem& problem, const Schedule& schedule)
      : schedule_(schedule), model_(problem, schedule.rho, schedule.longest_cycle) {}

  /// The seedless state that guesses start from.
  const Propagation& early_state(const Context& context) {
    if (!early_) {
      Propagation run = fresh();
      std::vector<Worker> team = workers();
      for (int sweep = 0; sweep < ranking_sweeps; ++sweep) run.sweep(team, context.poll);
      early_ = std::move(run);
    }
    return *early_;
  }

  Attempt run(std::span<const Pair> guesses, const Context& context) {
    if (guesses.empty()) {
      current_ = fresh();
    } else {
      current_ = early_state(context);
    }
    for (const Pair guess : guesses) current_->assume(guess);
    std::vector<Worker> team = workers();
    const double certainty = converge(*current_, team, context);
    return {.matching = current_->best_guess(), .note = {certainty}};
  }

 private:
  Propagation fresh() const {
    if (schedule_.list_length == 0) return {model_, AllPairs(model_)};
    return {model_, Shortlists(model_, schedule_.list_length, schedule_.scan_pairs)};
  }

  std::vector<Worker> workers() const {
    return {static_cast<std::size_t>(numeric::block_count(model_.a.size())), Worker(model_)};
  }

  Schedule schedule_;
  Model model_;
  std::optional<Propagation> early_;
  std::optional<Propagation> current_;  ///< Kept so that the next run reuses its memory.
};

/// Guesses use the strongest schedule on model graphs, and the cheapest elsewhere.
std::int32_t guessing_variant(const Problem& problem, const std::vector<Schedule>& plan) {
  return problem.model_like ? static_cast<std::int32_t>(plan.size()) - 1 : 0;
}

class Sparse final : public Engine {
 public:
  Sparse(const Problem& problem, const Settings& settings)
      : problem_(problem), settings_(settings), plan_(schedules(problem, settings)) {}

  std::int64_t begin_round(const Context& context) override {
    round_.clear();
    if (solved()) return 0;
    if (next_variant_ < std::ssize(plan_)) {
      round_.push_back({.variant = next_variant_++});
    } else if (settings_.seed_length != 0) {
      plan_guesses(context);
    }
    return std::ssize(round_);
  }

  Candidate candidate(std::int64_t position) const override { return round_[position]; }

  Attempt run(const Candidate& candidate, const Context& context) override {
    return stage(candidate.variant).run(candidate.seeds, context);
  }

  void observe(const Candidate& /*candidate*/, std::span<const double> note,
               double /*objective*/) override {
    if (!note.empty()) certainties_.push_back(note[0]);
  }

 private:
  Stage& stage(std::int32_t variant) {
    if (!stage_ || variant != staged_) stage_.emplace(problem_, plan_[variant]);
    staged_ = variant;
    return *stage_;
  }

  /// One run became far more certain than most: it found the match, even if the overlap is one
  /// that unrelated graphs could have.
  bool solved() {
    if (!problem_.model_like || certainties_.empty()) return false;
    std::sort(certainties_.begin(), certainties_.end());
    const double median = certainties_[certainties_.size() / 2];
    return certainties_.back() > std::max(solved_certainty, 2.5 * median);
  }

  /// Single pairs go in order of belief. When they are used up, or a length is set, sequences are
  /// drawn with a chance inverse to each pair's place in that order.
  void plan_guesses(const Context& context) {
    const std::int32_t variant = guessing_variant(problem_, plan_);
    if (guessed_ == 0) ranking_ = stage(variant).early_state(context).likely_pairs();
    if (ranking_.empty()) return;
    const std::int64_t singles = settings_.seed_length.value_or(1) == 1 ? std::ssize(ranking_) : 0;
    const std::int64_t end = guessed_ + std::clamp(guessed_, first_round, greatest_round);
    for (; guessed_ < end; ++guessed_) {
      if (guessed_ < singles) {
        round_.push_back({variant, {{ranking_[guessed_].a, ranking_[guessed_].b}}});
      } else if (settings_.seed_length != 1) {
        std::vector<Pair> sequence = draw(settings_.seed_length.value_or(2));
        if (!sequence.empty()) round_.push_back({variant, std::move(sequence)});
      }
    }
  }

  /// Empty when the ranking runs out of pairs that share no vertex.
  std::vector<Pair> draw(std::int64_t length) const {
    Random random(settings_.seed, guessed_);
    std::vector<Pair> sequence;
    std::vector<ScoredPair> left = ranking_;
    while (std::ssize(sequence) < length) {
      if (left.empty()) return {};
      const auto place = static_cast<std::size_t>(std::pow(left.size() + 1.0, random.uniform()));
      const ScoredPair pair = left[std::min(place, left.size()) - 1];
      sequence.push_back({pair.a, pair.b});
      std::erase_if(left, [&](const ScoredPair& p) { return p.a == pair.a || p.b == pair.b; });
    }
    return sequence;
  }

  const Problem& problem_;
  const Settings& settings_;
  std::vector<Schedule> plan_;
  std::int32_t next_variant_ = 0;
  std::vector<Candidate> round_;
  std::vector<ScoredPair> ranking_;
  std::int64_t guessed_ = 0;
  std::vector<double> certainties_;
  std::optional<Stage> stage_;
  std::int32_t staged_ = 0;
};

int priority(const Problem& problem, double seconds) {
  if (!problem.model_like) return seconds <= most_seconds_on_networks ? before_anneal : 0;
  const double degree = mean_degree(problem.a.skeleton);
  if (degree > most_model_degree || seconds > most_seconds_on_models) return 0;
  return degree <= sparse_degree ? before_dense : after_dense;
}

Fit fit(const Problem& problem, const Settings& settings) {
  const std::vector<Schedule> plan = schedules(problem, settings);
  const Schedule& guessing = plan[guessing_variant(problem, plan)];
  Fit result{.priority = priority(problem, plan.front().seconds),
             .budget = 0,
             .bytes = 2 * guessing.bytes,
             .seconds_each = guessing.seconds,
             .refusal = refusal(problem)};

  // Where another engine leads, it gets most of the time.
  const bool leads = result.priority == before_dense || settings.engine == "sparse";
  double seconds = leads ? default_seconds : default_seconds / 4;
  for (const Schedule& schedule : plan) {
    result.bytes = std::max(result.bytes, schedule.bytes);
    if (seconds > 0 && (leads || result.budget == 0 || schedule.seconds < seconds)) ++result.budget;
    seconds -= schedule.seconds;
  }
  if (problem.model_like || leads) {
    result.budget += std::clamp<double>(seconds / guessing.seconds, 0, most_guesses);
  }
  result.remarks.emplace_back(plan.front().list_length == 0
                                  ? "It keeps the messages of all pairs of edges."
                                  : "It begins with a short list of partners for each vertex.");
  return result;
}

}  // namespace

EngineKind kind() {
  return {"sparse", fit,
          [](const Problem& problem, const Settings& settings) -> std::unique_ptr<Engine> {
            return std::make_unique<Sparse>(problem, settings);
          }};
}

}  // namespace corrmatch::sparse
