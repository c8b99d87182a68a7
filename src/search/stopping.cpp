#include "search/stopping.hpp"

#include <algorithm>
#include <limits>

namespace corrmatch::search {

Stopping::Stopping(const Problem& problem, const Settings& settings)
    : stops_early_(!settings.exhaustive),
      model_like_(problem.model_like),
      greatest_overlap_(problem.a.weighted || problem.similarity.arcs() > 0
                            ? std::numeric_limits<std::int64_t>::max()
                            : std::min(problem.a.edges(), problem.b.edges())) {}

bool Stopping::decisive(const CandidateRecord& record, bool in_opening) const {
  if (!stops_early_) return false;
  if (record.overlap >= greatest_overlap_) return true;
  // On a real network, significant is not finished: another engine may get twice as many right.
  return record.standing == Verdict::matched && (model_like_ || !in_opening);
}

bool Stopping::settled(const CandidateRecord& best) const {
  return stops_early_ && !model_like_ && best.standing != Verdict::no_match;
}

}  // namespace corrmatch::search
