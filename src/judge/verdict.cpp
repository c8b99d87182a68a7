#include "judge/verdict.hpp"

#include <algorithm>
#include <cmath>

namespace corrmatch::judge {
namespace {

/// When this share of the rows has positive evidence alone, their surroundings are not consulted.
constexpr double plainly_supported = 0.75;
/// A solved model instance at the information limit has positive evidence around half of its rows.
constexpr double least_support_in_model = 1.0 / 3;
constexpr double least_support = 0.5;
/// A row's surroundings reach this many common edges away.
constexpr int reach = 2;

/// The bound of log n! is for the best of all matchings, and is not tight. On independent model
/// graphs the engines stay 0.8 nats a row or more below it, unless the graphs are small or the
/// common edges nearly a forest.
constexpr double slack_per_row = 0.5;
constexpr double rows_without_slack = 100;
constexpr double least_edges_per_row = 1.1;

double slack(const Overlay& overlay, const Weighing& whole) {
  const double rows = overlay.problem.a.size();
  if (!overlay.like_model() || whole.table.both < least_edges_per_row * rows) return 0;
  const double searched = rows - std::ssize(overlay.problem.seeds);
  const double choices = std::min(searched, whole.log_choices / std::log(rows));
  return slack_per_row * std::max(choices - rows_without_slack, 0.0);
}

/// The share of the rows with edges for which `holds` is true.
template <class Holds>
double share_of_rows(const Adjacency& graph, const Holds& holds) {
  double count = 0;
  double rows = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    rows += graph.degree(u) > 0;
    count += graph.degree(u) > 0 && holds(u);
  }
  return count / std::max(rows, 1.0);
}

/// The rows in positive surroundings, less those that are unlikely even at the noise found there.
std::vector<bool> best_part(const Overlay& overlay, const Weighing& whole) {
  const std::vector<float> around = spread(overlay, whole.shares, reach);
  std::vector<bool> chosen(around.size());
  for (std::size_t u = 0; u < chosen.size(); ++u) chosen[u] = around[u] > 0;
  const std::vector<float> ratios = weigh(overlay, chosen).ratios;
  for (std::size_t u = 0; u < chosen.size(); ++u) chosen[u] = chosen[u] && ratios[u] > 0;
  return chosen;
}

}  // namespace

Finding find_verdict(const Overlay& overlay) {
  const Adjacency& graph = overlay.problem.a.skeleton;
  Finding finding;
  finding.whole = weigh(overlay);
  finding.slack = slack(overlay, finding.whole);
  const bool significant = finding.whole.evidence() + finding.slack >= significance;
  finding.supported = share_of_rows(graph, [&](Vertex u) { return finding.whole.shares[u] > 0; });
  if (!significant || finding.supported < plainly_supported) {
    const std::vector<bool> chosen = best_part(overlay, finding.whole);
    finding.supported = share_of_rows(graph, [&](Vertex u) { return chosen[u]; });
    finding.part = weigh(overlay, chosen);
    if (!significant && finding.part->evidence() < significance) return finding;
  }
  finding.proven = true;
  const double needed =
      significant && overlay.like_model() ? least_support_in_model : least_support;
  finding.verdict = finding.supported >= needed ? Verdict::matched : Verdict::partial;
  return finding;
}

}  // namespace corrmatch::judge
