// The half of `grow` for graphs without hubs: sprout a small match around a guessed pair, and
// spread it by votes. The opening tries the user's leads and the likeliest guesses in one
// candidate, so that only one rank spreads a match. Later candidates try one guess each.
#include "engines/engine.hpp"

#include <algorithm>
#include <optional>

#include "engines/frontier.hpp"
#include "engines/sprout/growth.hpp"
#include "refine/stages.hpp"
#include "refine/votes.hpp"

namespace corrmatch {
namespace sprout {
namespace {

constexpr double assumed_rho = 0.76;  // Near the hardest that it solves. Easier pairs lose little.
constexpr double least_rho = 0.65;    // A given rho is held in this range: lower ones never sprout,
constexpr double most_rho = 0.85;     // and higher ones trust the degrees too much.
constexpr std::size_t opening_guesses = 256;  // Enough for a true one, wherever it would sprout.

class Sprouting final : public Engine {
 public:
  using Engine::Engine;

  /// Each round doubles the guesses tried.
  std::vector<Candidate> next_round() override {
    if (!std::exchange(opened_, true)) return {{}};
    const auto length = static_cast<std::size_t>(settings_.seed_length.value_or(1));
    if (length == 0) return {};
    growth().guesses(opening_guesses);  // Every rank lists them in the same steps.
    const auto guesses = growth().guesses(2 * guessed_);
    Frontier::Ranking fresh;
    for (; guessed_ < guesses.size(); ++guessed_) {
      fresh.push_back({guesses[guessed_].a, guesses[guessed_].b});
    }
    return Frontier({fresh}, length).take(fresh.size());
  }

  Attempt run(const Candidate& candidate, Random& /*random*/) override {
    Matching matching;
    const double size = refine::stage("sprouting", matching, [&] {
      matching = candidate.seeds.empty() ? open() : growth().from_guess(candidate.seeds);
      return static_cast<double>(matching.size());
    });
    if (size == 0) return {};
    if (!problem_.profile.random) return {refine::spread(problem_, std::move(matching)), true};
    return {refine::complete(problem_, std::move(matching)), true};
  }

 private:
  Growth& growth() {
    const double rho = std::clamp(settings_.rho.value_or(assumed_rho), least_rho, most_rho);
    return growth_ ? *growth_ : growth_.emplace(problem_, rho);
  }

  Matching open() {
    Matching matching = growth().from_leads(problem_.leads());
    if (!matching.empty()) return matching;
    for (const Pair root : growth().guesses(opening_guesses)) {
      matching = growth().from_guess({&root, 1});
      if (!matching.empty()) break;
    }
    return matching;
  }

  std::optional<Growth> growth_;
  bool opened_ = false;
  std::size_t guessed_ = opening_guesses;
};

Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const Profile& profile = problem.profile;
  return {.bytes = 100.0 * problem.b.size() + Growth::sprout_bytes(problem),
          .seconds_each = 1e-3 + 1e-6 * profile.a.mean_degree * profile.b.mean_degree,
          .remarks = {"It guesses one pair, sprouts a match around it, and spreads by votes."}};
}

}  // namespace
}  // namespace sprout

const Algorithm algorithms::sprout{sprout::cost, create_engine<sprout::Sprouting>};

}  // namespace corrmatch
