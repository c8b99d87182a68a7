#include "judge/trust.hpp"

#include <cmath>

namespace corrmatch::judge {

std::vector<float> trust(const Overlay& overlay, const Finding& finding,
                         const Posterior& /*posterior*/, const std::vector<Matching>& /*leaders*/) {
  const bool found = finding.verdict != Verdict::no_match;
  std::vector<float> result(overlay.matching.size(), 1);
  if (finding.whole.table.identical() ||
      (overlay.problem.model_like && finding.verdict == Verdict::matched))
    return result;
  const std::vector<float> around = spread(overlay, finding.whole.shares, 2);
  for (std::size_t u = 0; u < result.size(); ++u) {
    result[u] = 1 / (1 + std::exp(found ? -1.5F - around[u] : 4));
  }
  return result;
}

}  // namespace corrmatch::judge
