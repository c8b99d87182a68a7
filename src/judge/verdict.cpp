#include "judge/verdict.hpp"

#include <algorithm>

namespace corrmatch::judge {
namespace {

/// When this share of the rows has positive evidence alone, their surroundings are not consulted.
constexpr double plainly_supported = 0.75;
/// A solved model instance at the information limit has positive evidence around half of its rows.
constexpr double least_support_in_model = 1.0 / 3;
constexpr double least_support = 0.5;
/// A row's surroundings reach this many common edges away.
constexpr int reach = 2;

double positive_share(const Adjacency& graph, const std::vector<float>& evidence) {
  double positive = 0;
  double rows = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    rows += graph.degree(u) > 0;
    positive += graph.degree(u) > 0 && evidence[u] > 0;
  }
  return positive / std::max(rows, 1.0);
}

}  // namespace

Finding find_verdict(const Overlay& overlay) {
  const Problem& problem = overlay.problem;
  Finding finding;
  finding.whole = weigh(overlay);
  double evidence = finding.whole.evidence();
  finding.supported = positive_share(problem.a.skeleton, finding.whole.shares);
  if (evidence < significance || finding.supported < plainly_supported) {
    const std::vector<float> around = spread(overlay, finding.whole.shares, reach);
    finding.supported = positive_share(problem.a.skeleton, around);
    std::vector<bool> chosen(around.size());
    for (std::size_t u = 0; u < around.size(); ++u) chosen[u] = around[u] > 0;
    finding.part = weigh(overlay, chosen);
    evidence = std::max(evidence, finding.part->evidence());
  }
  if (evidence < significance) return finding;
  const double needed = problem.model_like ? least_support_in_model : least_support;
  finding.verdict = finding.supported >= needed ? Verdict::matched : Verdict::partial;
  return finding;
}

}  // namespace corrmatch::judge
