#include "search/conclusion.hpp"

#include "graph/rows.hpp"
#include "model/channels.hpp"
#include "model/resemblance.hpp"
#include "model/residual.hpp"
#include "model/worth.hpp"
#include "numeric/borrowed_cores.hpp"
#include "parallel/collective.hpp"
#include "parallel/message.hpp"
#include "refine/local_search.hpp"
#include "refine/refine.hpp"
#include "refine/symmetric_score.hpp"
#include "refine/votes.hpp"

namespace corrmatch::search {
namespace {

/// A rival, a second one, and one more search where a rival has replaced the match.
constexpr int most_challenges = 3;
constexpr const char* rivals_phase = "looking for a rival";
/// The share of the objective that a rival needs, to replace the match because the seeds fit it
/// better.
constexpr double least_for_seeds = 0.97;
constexpr Vertex core_size = 500;

/// Whether the graphs are so large, and have such hubs, that a rival is first sought among those.
bool has_core(const Problem& problem) {
  return problem.a.size() > 6 * core_size && !problem.profile.without_hubs;
}

/// Whether judging is worth waking threads for.
bool is_large(const Problem& problem) { return problem.a.skeleton.arcs() > 200'000; }

/// The paper's preset shows what the paper's algorithm finds, so nothing may improve on it.
bool is_verbatim(const Settings& settings) {
  return settings.engine == "sets" && settings.sets.preset == "paper";
}

/// Local search cannot rescue a failed match of random graphs. On small ones it is nearly free, and
/// finds the greatest overlap.
bool worth_polishing(const Problem& problem, const std::optional<CandidateRecord>& winner) {
  constexpr std::int64_t few_edges = 5000;
  if (winner && winner->engine == "exact") return false;
  return !problem.profile.like_model || problem.a.edges() < few_edges ||
         (winner && winner->standing != Verdict::no_match);
}

/// Whether the match is proven by independent weights, or by a residual like the model. As in the
/// model itself, no other can then come near it.
bool is_proven_alone(const Problem& problem, const Findings& found, const Matching& matching) {
  if (problem.profile.like_model || !found.winner || found.winner->standing != Verdict::matched)
    return false;
  if (has_random_weights(problem)) return true;
  const auto rest = residual(problem);
  judge::SharedTraits traits;
  return rest && judge::standing(*rest, matching, worth(*rest, matching).overlap, traits) ==
                     Verdict::matched;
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
  const bool follows_evidence = engine != "sets" && engine != "exact" && engine != "exchange" &&
                                std::ranges::count(engine_names, engine) > 0;
  const std::int64_t tried = found.tried_by_winner;
  return {.engine = follows_evidence ? engine : "auto",
          .rho = settings.rho,
          .candidates = rare ? std::clamp<std::int64_t>(3 * tried / 4, 1, 16)
                             : std::clamp<std::int64_t>(tried / 4, 1, 2),
          .seed = settings.seed,
          .team = settings.team};
}

/// Thrown through the judge when only writing has time left.
struct OutOfTime : std::exception {};

class Concluding {
 public:
  Concluding(const Problem& problem, const Settings& settings, Findings& found, double bytes,
             Watch& watch, Communicator& communicator)
      : problem_(problem),
        settings_(settings),
        found_(found),
        bytes_(bytes),
        watch_(watch),
        communicator_(communicator) {}

  Conclusion run() && {
    bool rare = false;
    step("polishing", [&] {
      if (found_.leaders.empty()) start_from_seeds();
      rare = is_rare(found_);
      const Matching& best = found_.leaders.front();
      const bool proven = is_proven_alone(problem_, found_, best);
      adopt(best, !is_verbatim(settings_) && !proven && worth_polishing(problem_, found_.winner));
      if (proven) result_.judge->dismiss_rivals();
    });
    parallel::broadcast(communicator_, rare);
    if (has_core(problem_)) challenge_core();
    for (int round = 0; round < most_challenges; ++round) {
      if (!challenge(for_rivals(settings_, found_, rare && round == 0),
                     round + 1 < most_challenges))
        break;
    }
    step("judging", [&] { result_.assessment = result_.judge->assess(found_.leaders); });
    if (communicator_.rank() == 0 && abandoned_) result_.assessment = judge::unjudged(problem_);
    return std::move(result_);
  }

 private:
  /// Collective. Rank 0 does the work, as far as the deadline lets it.
  void step(const char* phase, const std::function<void()>& work) {
    watch_.progress.phase = phase;
    watch_.progress.pairs = 0;
    parallel::on_rank_zero(communicator_, [&] {
      const numeric::BorrowedCores cores(communicator_.node_cores(),
                                         is_large(problem_) ? communicator_.ranks_on_node() : 1);
      const Polling polling([this] {
        watch_.consult();
        if (watch_.is_past(Watch::judging)) throw OutOfTime();
        result_.hurried = result_.hurried || watch_.is_past(Watch::improving);
        return result_.hurried;
      });
      try {
        if (!abandoned_) work();
      } catch (const OutOfTime&) {
        abandoned_ = result_.hurried = true;
      }
    });
  }

  void start_from_seeds() {
    result_.matching = refine::fill(problem_, problem_.seeded());

    found_.leaders.push_back(is_interruption(found_.ending)
                                 ? result_.matching
                                 : refine::seeded_matching(problem_, problem_.seeded()));
  }

  /// Makes this the match, and gives it a judge.
  void adopt(const Matching& matching, bool polish) {
    result_.matching = matching;
    if (polish)
      result_.matching = settings_.objective == "s3"
                             ? refine::polish_symmetric_score(problem_, matching, settings_.seed)
                             : refine::polish(problem_, matching, settings_.seed);
    result_.matching = obeying(problem_, std::move(result_.matching));
    watch_.progress.phase = "judging";
    result_.judge =
        std::make_unique<judge::Judge>(problem_, result_.matching, settings_, found_.traits);
    const auto& attributes = problem_.prior.attributes;
    if (attributes && result_.judge->wants_search() &&
        attributes->pins(problem_.a.skeleton, result_.matching))
      result_.judge->dismiss_rivals();
  }

  /// Collective. Returns the best matching on rank 0, or none if rank 0 has no evidence
  /// or the deadline came first.
  std::optional<Matching> search_against(const Problem& problem, std::vector<ScoredPair> evidence,
                                         const Settings& brief) {
    parallel::broadcast_sequence(communicator_, evidence);
    if (evidence.empty()) return std::nullopt;
    Problem other = problem.with_evidence(evidence);
    other.prior.hints = {};
    Findings rival =
        run_search(other, brief, select_engines(other, brief, bytes_), {}, watch_, communicator_,
                   Watch::improving, &problem == &problem_ ? found_.traits : nullptr);
    if (!is_interruption(rival.ending)) {
      return rival.leaders.empty() ? Matching() : std::move(rival.leaders.front());
    }
    result_.hurried = true;
    return std::nullopt;
  }

  /// Collective. A rival of the whole match is also one of its hubs, among which the search is
  /// quick.
  void challenge_core() {
    std::vector<Vertex> rows;
    std::vector<Vertex> columns;
    step(rivals_phase, [&] {
      if (!result_.judge->wants_search()) return;
      rows = by_degree(problem_.a.skeleton);
      rows.resize(core_size);
      for (const Vertex u : rows) columns.push_back(result_.matching[u]);
    });
    parallel::broadcast(communicator_, rows, columns);
    if (rows.empty()) return;
    const Problem core = subproblem(problem_, rows, columns);
    std::optional<judge::Judge> judge;
    std::vector<ScoredPair> evidence;
    step(rivals_phase, [&] {
      Matching same(core_size);
      std::iota(same.begin(), same.end(), 0);
      evidence = judge.emplace(core, std::move(same), settings_).challenge();
    });
    const auto other = search_against(
        core, evidence, {.engine = "anneal", .candidates = 2, .seed = settings_.seed});
    step(rivals_phase, [&] {
      if (!other || other->empty()) return;
      judge->consider(refine::climb(core, *other));
      if (judge->is_unrivalled()) result_.judge->dismiss_rivals();
    });
  }

  /// Collective. Returns whether there was a search, and it ended.
  bool challenge(const Settings& brief, bool may_replace) {
    std::vector<ScoredPair> evidence;
    step(rivals_phase, [&] { evidence = result_.judge->challenge(); });

    const auto found = search_against(problem_, evidence, brief);
    if (!found) return false;
    step(rivals_phase, [&] {
      const Matching other =
          refine::climb(problem_, found->empty() ? result_.judge->nearby().matching : *found);
      if (!result_.judge->consider(other) || is_verbatim(settings_) || !may_replace) return;
      const auto objective = [&](const Matching& matching) {
        return objective_of(problem_, settings_, matching, worth(problem_, matching));
      };
      if (objective(other) <
          (problem_.seeds.empty() ? 1 : least_for_seeds) * objective(result_.matching))
        return;
      Matching former = result_.matching;
      adopt(other, true);
      result_.judge->consider_former(std::move(former));
    });
    return true;
  }

  const Problem& problem_;
  const Settings& settings_;
  Findings& found_;
  double bytes_;
  Watch& watch_;
  Communicator& communicator_;
  Conclusion result_;
  bool abandoned_ = false;
};

}  // namespace

Conclusion conclude(const Problem& problem, const Settings& settings, Findings& found, double bytes,
                    Watch& watch, Communicator& communicator) {
  return Concluding(problem, settings, found, bytes, watch, communicator).run();
}

double seconds_to_conclude(const Problem& problem, double seconds_each) {
  const auto arcs = static_cast<double>(problem.a.skeleton.arcs() + problem.b.skeleton.arcs());
  if (problem.profile.like_model) return 5e-8 * arcs;
  return 0.5 + 5e-7 * arcs + (has_core(problem) ? 1 : 2 * seconds_each);
}

}  // namespace corrmatch::search
