#include "search/stopping.hpp"

#include <algorithm>
#include <limits>

namespace corrmatch::search {

Stopping::Stopping(const Problem& problem, const Settings& settings)
    : stops_early_(!settings.exhaustive),
      like_model_(problem.profile.like_model),
      patient_(settings.candidates || settings.time_limit),
      greatest_overlap_(!problem.counts_edges() ? std::numeric_limits<std::int64_t>::max()
                                                : std::min(problem.a.edges(), problem.b.edges())) {}

bool Stopping::decisive(const CandidateRecord& record) const {
  if (!stops_early_) return false;
  if (record.overlap >= greatest_overlap_) return true;
  if (record.standing != Verdict::matched) return false;
  // On a real network, significant is not finished: another engine may get twice as many right.
  // But a match that needed a guess is rare, and a better one is rarer.
  return like_model_ || (record.round > 0 && (!patient_ || !record.seeds.empty()));
}

bool Stopping::settled(const CandidateRecord& best, std::int32_t round) const {
  if (!stops_early_ || like_model_ || best.standing == Verdict::no_match) return false;
  // Rounds double, so one that brings nothing has cost as much as all before it.
  return !patient_ || best.round < round;
}

}  // namespace corrmatch::search
