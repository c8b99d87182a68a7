// The way through the library: problem, engines, search, polish, judgement.
#include "corrmatch/match.hpp"

#include <algorithm>

#include "model/worth.hpp"
#include "numeric/threads.hpp"
#include "parallel/collective.hpp"
#include "parallel/message.hpp"
#include "search/advice.hpp"
#include "search/conclusion.hpp"
#include "search/knowledge.hpp"
#include "search/resources.hpp"

namespace corrmatch {
namespace {

using namespace search;

Problem checked_problem(const Input& input, const Settings& settings) {
  validate(settings);
  Problem problem = make_problem(input, settings.weight_power.value_or(default_weight_power));
  const std::int64_t unseeded = problem.a.size() - std::ssize(problem.seeds);
  if (settings.seed_length.value_or(0) > unseeded) {
    throw InputError("--seed-length is more than the " + std::to_string(unseeded) +
                     " vertices of the smaller graph that --seeds leaves free");
  }
  return problem;
}

/// Nodes may differ, and all ranks must choose the same engines.
double least_memory(Communicator& communicator) {
  const double own = memory_for_each_rank(communicator.ranks_on_node());
  return std::ranges::min(parallel::all_gather(communicator, own));
}

/// Writes the judged matching in the user's orientation.
void report(const Knowledge& knowledge, const Settings& settings, Conclusion conclusion,
            Result& result) {
  const Problem& problem = knowledge.problem();
  const Matching& matching = conclusion.matching;
  const Worth value = worth(problem, matching);
  result.common_edges = value.overlap;
  result.objective = objective_of(problem, settings, matching, value);

  judge::Assessment& assessment = conclusion.assessment;
  result.judgement = std::move(assessment.judgement);
  Judgement& judgement = result.judgement;
  if (problem.swapped) std::swap(judgement.lost_a, judgement.lost_b);
  const Vertex size_b = problem.b.size() - problem.stand_ins;
  if (problem.swapped && judgement.rival)
    judgement.rival->check = std::min(matching[judgement.rival->check], size_b - 1);
  judgement.doubtful_seeds = problem.reoriented(std::move(judgement.doubtful_seeds));
  std::ranges::sort(judgement.doubtful_seeds, {}, &Pair::a);
  std::erase_if(assessment.alternatives,
                [&](const ScoredPair& pair) { return !knowledge.is_real(pair.a, pair.b); });
  result.alternatives = problem.reoriented(std::move(assessment.alternatives));
  result.absent_a = std::move(assessment.absences.a);
  result.absent_b = std::move(assessment.absences.b);
  result.absent_b.resize(size_b);
  if (problem.swapped) std::swap(result.absent_a, result.absent_b);
  knowledge.report(matching, assessment.confidence, result);

  const Matching partners = problem.swapped ? inverse(matching, problem.b.size()) : matching;
  result.rows.reserve(matching.size());
  for (Vertex a = 0; a < std::ssize(partners); ++a) {
    if (partners[a] == no_vertex) continue;
    const Vertex u = problem.swapped ? partners[a] : a;
    const double confidence = assessment.confidence[u];
    if (confidence >= settings.min_confidence && knowledge.is_real(u, matching[u]))
      result.rows.push_back({a, partners[a], confidence});
  }
}

/// The user's hooks for a search whose candidates are scored with what has been `learned`.
Hooks hooks_with(const Hooks& hooks, const std::vector<double>& learned) {
  Hooks own = hooks;
  if (hooks.resume != nullptr && hooks.resume->learned != learned) own.resume = nullptr;
  if (learned.empty() || !hooks.checkpoint) return own;
  own.checkpoint = [&hooks, learned](SearchState state) {
    state.learned = learned;
    hooks.checkpoint(state);
  };
  return own;
}

void broadcast_conclusion(Communicator& communicator, Result& result) {
  parallel::broadcast(communicator, result.judgement, result.common_edges, result.objective,
                      result.ending);
  parallel::broadcast_sequence(communicator, result.rows);
  parallel::broadcast_sequence(communicator, result.alternatives);
  parallel::broadcast(communicator, result.absent_a, result.absent_b, result.partnerless_a,
                      result.partnerless_b, result.attributes, result.doubtful_names);
}

}  // namespace

Result match(const Input& input, const Settings& settings, const Hooks& hooks,
             Communicator* communicator) {
  Communicator alone;
  Communicator& ranks = communicator != nullptr ? *communicator : alone;
  Watch watch(settings.time_limit, hooks, ranks.rank() == 0);
  watch.progress.phase = "searching";

  const double bytes = least_memory(ranks);
  std::optional<numeric::ThreadCount> threads;
  std::optional<Knowledge> knowledge;
  parallel::on_every_rank(ranks, [&] {
    Problem bare = checked_problem(input, settings);
    threads.emplace(settings.threads, cores_for_each_rank(ranks));
    knowledge.emplace(std::move(bare), settings);
  });

  std::vector<Selected> engines;
  const auto searcher = [&](const Problem& problem, const Settings& asked, bool is_final) {
    parallel::on_every_rank(ranks, [&] {
      engines = select_engines(problem, asked, bytes);
      if (!engines.front().cost.refusal.empty()) throw InputError(engines.front().cost.refusal);
      watch.reserve(seconds_to_conclude(problem, engines.back().cost.seconds_each));
    });
    const Hooks own = is_final ? hooks_with(hooks, knowledge->learned()) : Hooks{};
    Findings found = run_search(problem, asked, engines, own, watch, ranks);
    if (own.keep_state) found.state.learned = knowledge->learned();
    return found;
  };
  Findings found =
      knowledge->search(hooks.resume != nullptr ? hooks.resume->learned : std::vector<double>(),
                        searcher, watch, ranks);
  const Problem& problem = knowledge->problem();
  Result result;
  result.ending = found.ending;
  result.candidates_tried = found.tried;
  result.state = std::move(found.state);
  result.notes = problem.notes;
  result.engine = found.winner ? found.winner->engine : engines.front().name;
  if (found.winner) {
    std::erase_if(found.winner->seeds,
                  [&](Pair pair) { return !knowledge->is_real(pair.a, pair.b); });
    result.seeds = problem.reoriented(found.winner->seeds);
    result.seconds_to_best = found.winner->finished_at;
  }
  const Stopwatch judging;
  Conclusion conclusion = conclude(problem, settings, found, bytes, watch, ranks);
  parallel::on_rank_zero(ranks, [&] {
    if (conclusion.hurried) result.ending = Ending::time_limit;
    if (watch.cancelled() && (conclusion.hurried || found.ending == Ending::time_limit))
      result.ending = Ending::cancelled;
    if (!found.winner && found.ending == Ending::time_limit)
      result.notes.emplace_back("the time ran out before any candidate had a match");
    report(*knowledge, settings, std::move(conclusion), result);
    if (result.judgement.verdict == Verdict::no_match && result.ending == Ending::solved)
      result.ending = Ending::exhausted;
    advise_more_work(problem, settings, engines, bytes, found.seconds, result);
  });
  result.seconds_judging = judging.seconds();
  broadcast_conclusion(ranks, result);

  result.seconds = watch.seconds() + (hooks.resume != nullptr ? hooks.resume->seconds : 0);
  return result;
}

Plan plan(const Input& input, const Settings& settings, int ranks_on_node) {
  const Problem problem = Knowledge(checked_problem(input, settings), settings).guessed();
  Plan planned;
  planned.bytes_available = memory_for_each_rank(ranks_on_node);
  const auto engines = select_engines(problem, settings, planned.bytes_available);
  planned.candidates = budget(problem, settings, engines);
  double default_candidates = 0;
  double default_seconds = 0;
  for (const Selected& engine : engines) {
    const auto& [name, algorithm, cost, count, view] = engine;
    planned.engines.push_back({std::string(name), settings.exhaustive ? *planned.candidates : count,
                               cost.bytes, cost.seconds_each, cost.remarks, cost.refusal,
                               largest_team(cost, settings)});
    planned.bytes += cost.bytes;
    default_candidates += static_cast<double>(count);
    default_seconds += engine.seconds();
  }
  planned.seconds = planned.candidates
                        ? default_seconds * static_cast<double>(*planned.candidates) /
                              std::max(default_candidates, 1.0)
                        : *settings.time_limit;
  planned.seconds += seconds_to_conclude(problem, engines.back().cost.seconds_each);
  planned.seconds = std::min(planned.seconds, settings.time_limit.value_or(planned.seconds));
  return planned;
}

}  // namespace corrmatch
