#include "search/stopping.hpp"

#include <algorithm>
#include <limits>

#include "model/channels.hpp"

namespace corrmatch::search {

Stopping::Stopping(const Problem& problem, const Settings& settings,
                   const std::vector<Selected>& engines)
    : stops_early_(!settings.exhaustive),
      seeks_s3_(settings.objective == "s3"),
      like_model_(problem.profile.random || has_random_weights(problem) ||
                  std::ranges::any_of(
                      engines, [](const Selected& engine) { return engine.view != nullptr; })),
      patient_(settings.candidates || settings.time_limit),
      greatest_overlap_(!problem.counts_edges() ? std::numeric_limits<std::int64_t>::max()
                                                : std::min(problem.a.edges(), problem.b.edges())) {
  // On a large graph, annealing all pairs takes ten times as long, for a thousandth of the edges at
  // best.
  if (problem.a.size() > 3000 && !patient_ && !seeks_s3_ && problem.counts_edges())
    enough_overlap_ = greatest_overlap_ - greatest_overlap_ / 500;
}

bool Stopping::decisive(const CandidateRecord& record) const {
  if (!stops_early_) return false;
  if (record.engine == "exact") return record.overlap > 0;
  if (seeks_s3_ ? record.objective >= 1 : record.overlap >= greatest_overlap_) return true;
  if (record.standing != Verdict::matched) return false;
  // On a real network, significant is not finished: another engine may get twice as many right.
  // But a match that needed a guess is rare, and a better one is rarer.
  if (record.overlap >= enough_overlap_) return true;
  if (record.engine == "mesh" && record.variant >= 0 && !patient_) return true;  // It has no seams.
  return like_model_ || (record.round > 0 && (!patient_ || !record.seeds.empty()));
}

bool Stopping::settled(const CandidateRecord& best, std::int32_t round) const {
  if (!stops_early_ || like_model_ || best.standing == Verdict::no_match) return false;
  // Rounds double, so one that brings nothing has cost as much as all before it.
  return !patient_ || best.round < round;
}

}  // namespace corrmatch::search
