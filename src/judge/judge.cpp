// A row's confidence is the product of three factors: that its region of the match is true
// (trust.hpp), that no swap of partners is truer (posterior.hpp), and its share of its orbit
// (symmetry.hpp).
#include "judge/judge.hpp"

#include <algorithm>
#include <cmath>

#include "judge/alternatives.hpp"
#include "judge/explain.hpp"
#include "judge/trust.hpp"

namespace corrmatch::judge {
namespace {

/// Rows without common edges make a match cheaper than log n!, but a solved one never by half.
constexpr double least_cost = 0.5;

/// Dismisses most failed candidates on model graphs without reading the matching.
bool hopeless(const Problem& problem, std::int64_t overlap) {
  if (overlap == 0) return true;
  if (!problem.profile.like_model || !problem.plain() || problem.a.size() != problem.b.size())
    return false;
  const double size = problem.a.size();
  const Table table{size * (size - 1) / 2, static_cast<double>(problem.a.edges()),
                    static_cast<double>(problem.b.edges()), static_cast<double>(overlap)};
  const double searched = std::min<double>(size, overlap) - std::ssize(problem.seeds);
  return table.log_likelihood_ratio() < least_cost * std::lgamma(std::max(searched, 0.0) + 1);
}

/// What is known of a false match between model graphs: nothing.
std::vector<float> ignorance(const Overlay& overlay) {
  const double partners = overlay.problem.b.size() - std::ssize(overlay.problem.seeds);
  std::vector<float> confidence(overlay.matching.size(), 1 / std::max(partners, 1.0));
  for (const Pair seed : overlay.problem.seeds) confidence[seed.a] = 1;
  return confidence;
}

/// Whether the match keeps every edge with its direction, layers and weight, and nothing else
/// bears.
bool is_isomorphism(const Overlay& overlay, const Table& table) {
  const Problem& problem = overlay.problem;
  if (!table.identical() || problem.a.size() != problem.b.size() || !problem.prior.evidence.empty())
    return false;
  const auto in_a = exact_labels(problem, false);
  const auto in_b = exact_labels(problem, true);
  for (std::size_t arc = 0; arc < in_a.size(); ++arc) {
    if (in_a[arc] != in_b[overlay.image[arc]]) return false;
  }
  return true;
}

/// Without noise only symmetry is in doubt.
Posterior certainty(const Overlay& overlay, const Table& table, Vertex alternatives) {
  const std::size_t rows = overlay.matching.size();
  return {std::vector<float>(rows, 1),
          std::vector<std::vector<Alternative>>(alternatives > 0 ? rows : 0), table.both};
}

/// Keeps the verdict from contradicting the rows. A match is not `matched` when swaps undo most of
/// it, and not `no-match` when most rows are right, as in an exact copy too small for statistics.
void reconcile(Finding& finding, const Overlay& overlay, bool exact,
               const std::vector<float>& among_peers, const std::vector<float>& confidence) {
  double rows = 0;
  double kept = 0;
  double right = 0;
  for (std::size_t u = 0; u < confidence.size(); ++u) {
    if (overlay.given[u]) continue;
    ++rows;
    kept += among_peers[u];
    right += confidence[u];
  }
  if (finding.verdict == Verdict::no_match && 2 * right > rows) {
    finding.verdict = exact ? Verdict::matched : Verdict::partial;
  } else if (finding.verdict == Verdict::matched && 2 * kept < rows && !overlay.like_model()) {
    finding.verdict = Verdict::partial;
  }
}

}  // namespace

Verdict standing(const Problem& problem, const Matching& matching, std::int64_t overlap) {
  if (hopeless(problem, overlap)) return Verdict::no_match;
  const Verdict verdict = find_verdict(Overlay(problem, matching)).verdict;
  // The engines can finish a model instance, so a part of one is no reason to stop.
  return problem.profile.like_model && verdict == Verdict::partial ? Verdict::no_match : verdict;
}

Assessment assess(const Problem& problem, const Matching& matching,
                  const std::vector<Matching>& leaders, const Settings& settings) {
  const Overlay overlay(problem, matching);
  Finding finding = find_verdict(overlay);
  const Table& table = finding.whole.table;
  const bool exact = is_isomorphism(overlay, table);
  const Vertex alternatives = std::min<std::int64_t>(settings.alternatives, problem.b.size());
  Assessment result;
  if (overlay.like_model() && finding.verdict == Verdict::no_match && !exact && alternatives == 0) {
    result.confidence = ignorance(overlay);
    result.judgement = explain(overlay, finding, table.both, result.confidence);
    return result;
  }

  const Peers peers(overlay, finding.whole);
  const Posterior posterior =
      exact ? certainty(overlay, table, alternatives)
            : sample_posterior(overlay, finding.whole, peers, alternatives, settings.seed);
  const std::vector<float> trusted = exact ? std::vector<float>(matching.size(), 1)
                                           : trust(overlay, finding, peers, posterior, leaders);
  result.confidence.resize(matching.size());
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    result.confidence[u] =
        overlay.given[u] ? 1 : trusted[u] * posterior.among_peers[u] / peers.count(u);
  }
  peers.equalise(result.confidence);
  reconcile(finding, overlay, exact, posterior.among_peers, result.confidence);
  result.judgement = explain(overlay, finding, posterior.common_edges, result.confidence);
  if (alternatives > 0) {
    result.alternatives =
        list_alternatives(overlay, peers, posterior, trusted, result.confidence, alternatives);
  }
  return result;
}

}  // namespace corrmatch::judge
