// The part of `grow` for graphs without hubs: sprout a small match around a guessed pair, and
// spread it by votes. The opening tries the user's leads and the likeliest guesses in one
// candidate, so that a match is spread only once. Later candidates try one guess each.
//
// The shallow sprout needs nothing of the whole graphs. The deep one first finds their tree
// features, and reaches lower correlations.
#include "engines/engine.hpp"

#include <algorithm>
#include <optional>

#include "control/team.hpp"
#include "engines/frontier.hpp"
#include "engines/sprout/growth.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch {
namespace sprout {
namespace {

struct Depth {
  bool deep;
  double assumed_rho;  ///< Near the hardest that it solves. Easier pairs lose little.
  /// A given rho is held in this range: lower ones never sprout, and higher ones trust too much.
  double least_rho;
  double most_rho;
  double seconds_per_child_pair;  ///< Of a false guess.
  std::size_t most_opening;       ///< Enough guesses for a true one, wherever it would sprout.

  double seconds_each(const Problem& problem) const {
    const double pairs = problem.profile.a.mean_degree * problem.profile.b.mean_degree;
    return 1e-3 + seconds_per_child_pair * pairs;
  }

  std::size_t opening(const Problem& problem) const {
    constexpr double seconds = 20;
    constexpr double least = 256;
    return std::min(static_cast<std::size_t>(std::max(seconds / seconds_each(problem), least)),
                    most_opening);
  }
};

constexpr Depth shallow{false, 0.76, 0.65, 0.85, 1e-6, 256};
constexpr Depth deep{true, 0.7, 0.64, 0.72, 4e-5, 1024};

template <const Depth& depth>
class Sprouting final : public Engine {
 public:
  using Engine::Engine;

  /// Each round doubles the guesses tried.
  std::vector<Candidate> next_round() override {
    if (!std::exchange(opened_, true)) return {{}};
    const auto length = static_cast<std::size_t>(settings_.seed_length.value_or(1));
    if (length == 0) return {};
    growth().guesses(depth.opening(problem_));  // Every rank lists them in the same steps.
    const auto guesses = growth().guesses(2 * guessed_);
    Frontier::Ranking fresh;
    for (; guessed_ < guesses.size(); ++guessed_) {
      fresh.push_back({guesses[guessed_].a, guesses[guessed_].b});
    }
    return Frontier({fresh}, length).take(fresh.size());
  }

  Attempt run(const Candidate& candidate, Random& /*random*/) override {
    Matching matching;
    const auto figures = refine::stage("sprouting", matching, [&] {
      if (!team::all(growth_.has_value())) prepare();
      matching = candidate.seeds.empty() ? open() : growth().from_guess(candidate.seeds);
      return refine::Figures{static_cast<double>(matching.size())};
    });
    if (figures.front() == 0) return {};
    if (!problem_.profile.random) return {refine::spread(problem_, std::move(matching)), true};
    return {refine::complete(problem_, std::move(matching)), true};
  }

 private:
  void prepare() {
    const FeaturePair features = depth.deep ? pair_features(problem_) : FeaturePair();
    const double rho =
        std::clamp(settings_.rho.value_or(depth.assumed_rho), depth.least_rho, depth.most_rho);
    if (!growth_) growth_.emplace(problem_, rho, features);
  }

  Growth& growth() {
    if (!growth_) prepare();
    return *growth_;
  }

  Matching open() {
    Matching matching = growth().from_leads(problem_.leads());
    return matching.empty() ? growth().from_any(growth().guesses(depth.opening(problem_)))
                            : matching;
  }

  std::optional<Growth> growth_;
  bool opened_ = false;
  std::size_t guessed_ = depth.opening(problem_);
};

template <const Depth& depth>
Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const double each = depth.seconds_each(problem);
  const double spreading =
      1e-6 * problem.b.size() + 1e-8 * static_cast<double>(problem.b.skeleton.arcs());
  const double opening = spreading + each * static_cast<double>(depth.opening(problem)) +
                         (depth.deep ? feature_seconds(problem) : 0);
  return {
      .bytes = 100.0 * problem.b.size() + Growth::sprout_bytes(problem) +
               (depth.deep ? feature_bytes(problem) : 0),
      .seconds_each = each,
      .seconds_first = {opening},
      .remarks = {depth.deep
                      ? "It does the same with the vertices' tree features, for lower correlations."
                      : "It guesses one pair, sprouts a match around it, and spreads by votes."},
      .seconds_shared = opening};
}

}  // namespace
}  // namespace sprout

const Algorithm algorithms::sprout{sprout::cost<sprout::shallow>,
                                   create_engine<sprout::Sprouting<sprout::shallow>>};
const Algorithm algorithms::deep_sprout{sprout::cost<sprout::deep>,
                                        create_engine<sprout::Sprouting<sprout::deep>>};

}  // namespace corrmatch
