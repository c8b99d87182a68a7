#include "search/conclusion.hpp"

#include "parallel/collective.hpp"
#include "parallel/message.hpp"
#include "refine/local_search.hpp"
#include "refine/refine.hpp"

namespace corrmatch::search {
namespace {

/// A rival, a second one, and one more search where a rival has replaced the match.
constexpr int most_challenges = 3;

/// The paper's preset shows what the paper's algorithm finds, so nothing may improve on it.
bool is_verbatim(const Settings& settings) {
  return settings.engine == "sets" && settings.sets.preset == "paper";
}

/// Local search cannot rescue a failed match of random graphs. On small ones it is nearly free, and
/// finds the greatest overlap.
bool worth_polishing(const Problem& problem, const std::optional<CandidateRecord>& winner) {
  constexpr std::int64_t few_edges = 5000;
  return !problem.profile.like_model || problem.a.edges() < few_edges ||
         (winner && winner->standing != Verdict::no_match);
}

/// Whether one candidate alone found the match. A rival could then be as hard to find.
bool is_rare(const Findings& found) {
  return found.winner && found.winner->standing != Verdict::no_match &&
         std::none_of(found.leaders.begin() + 1, found.leaders.end(), [&](const Matching& other) {
           return mostly_agree(found.leaders.front(), other);
         });
}

/// A rival is looked for by the engine that found the match, with a share of its candidates.
Settings for_rivals(const Settings& settings, const Findings& found, bool rare) {
  const std::string engine = found.winner ? found.winner->engine : "auto";
  const bool follows_evidence = engine != "sets" && std::ranges::count(engine_names, engine) > 0;
  const std::int64_t tried = found.tried_by_winner;
  return {.engine = follows_evidence ? engine : "auto",
          .rho = settings.rho,
          .candidates = rare ? std::clamp<std::int64_t>(3 * tried / 4, 1, 16)
                             : std::clamp<std::int64_t>(tried / 4, 1, 2),
          .seed = settings.seed};
}

}  // namespace

std::unique_ptr<judge::Judge> conclude(const Problem& problem, const Settings& settings,
                                       Findings& found, double bytes, const Hooks& hooks,
                                       const Stopwatch& clock, Communicator& communicator) {
  std::unique_ptr<judge::Judge> judge;
  std::vector<ScoredPair> challenge;
  bool rare = false;

  parallel::on_rank_zero(communicator, [&] {
    if (found.leaders.empty())
      found.leaders.push_back(refine::seeded_matching(problem, problem.seeded()));
    rare = is_rare(found);
    Matching matching = found.leaders.front();

    if (!is_verbatim(settings) && worth_polishing(problem, found.winner)) {
      matching = refine::polish(problem, std::move(matching), settings.seed);
    }
    judge = std::make_unique<judge::Judge>(problem, std::move(matching), settings);
    challenge = judge->challenge();
  });

  parallel::broadcast(communicator, rare);

  for (int round = 0; round < most_challenges; ++round) {
    parallel::broadcast_sequence(communicator, challenge);
    if (challenge.empty()) break;
    const Settings brief = for_rivals(settings, found, rare && round == 0);
    Problem other = problem.with_evidence(challenge);
    other.prior.hints = {};
    Findings rival = run_search(other, brief, select_engines(other, brief, bytes),
                                {.cancelled = hooks.cancelled}, clock, communicator);
    parallel::on_rank_zero(communicator, [&] {
      Matching matching = refine::climb(
          problem, rival.leaders.empty() ? judge->nearby().matching : rival.leaders.front());
      if (judge->consider(matching) && !is_verbatim(settings) && round + 1 < most_challenges) {
        const auto former = std::exchange(judge, nullptr);
        judge = std::make_unique<judge::Judge>(
            problem, refine::polish(problem, std::move(matching), settings.seed), settings);
        judge->consider_former(former->matching());
      }
      challenge = judge->challenge();
    });
  }
  return judge;
}

}  // namespace corrmatch::search
