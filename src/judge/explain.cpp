#include "judge/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/worth.hpp"

namespace corrmatch::judge {
namespace {

/// Standard deviations on either side of a 95% interval.
constexpr double z = 1.96;
/// The confidence from which the summary calls a row sure.
constexpr float sure = 0.9F;

/// Wilson's interval for a share of `trials`, widened by `doubt`.
Estimate share(double value, double trials, double doubt) {
  value = std::clamp(value, 0.0, 1.0);
  if (trials <= 0) return {value, 0, 1};
  const double k = z * z / trials;
  const double centre = (value + k / 2) / (1 + k);
  const double half = std::hypot(std::sqrt(k * value * (1 - value) + k * k / 4) / (1 + k), doubt);
  return {value, std::clamp(centre - half, 0.0, value), std::clamp(centre + half, value, 1.0)};
}

/// The table of arcs and layers, where the verdict's is of the skeletons.
Table detailed_table(const Problem& problem, const Matching& matching) {
  const Matching holders = inverse(matching, problem.b.size());
  const double size = problem.a.size();
  Table table{.pairs = std::ssize(problem.objective.terms) * size * (size - 1) / 2,
              .a = static_cast<double>(problem.a.edges()),
              .both = static_cast<double>(worth(problem, matching).overlap)};
  for (const Term& term : problem.objective.terms) {
    for (const Vertex v : matching) {
      for (const Vertex y : term.b.neighbours(v)) table.b += holders[y] != no_vertex ? 0.5 : 0;
    }
  }
  return table;
}

/// The optimiser's excess over the posterior mean is taken off, and widens the intervals, since
/// the sampler may have found only half of it.
void estimate_noise(Table table, double excess, Judgement& judgement) {
  table.both *= 1 - excess;
  const double edges = std::sqrt(table.a * table.b);
  const double doubt = std::abs(excess) * table.both / std::max(edges, 1.0);
  // The variance of the correlation of two indicators with density q is (1 − ρ) × spread / pairs.
  const double rho = std::clamp(table.correlation(), 0.0, 1.0);
  const double q = edges / std::max(table.pairs, 1.0);
  const double spread = (1 - rho) * (1 - 2 * rho) + rho * (2 - rho) / (2 * q * (1 - q));
  judgement.rho = share(rho, q > 0 && q < 1 && spread > 0 ? rho * table.pairs / spread : 0, doubt);
  judgement.lost_a = share(1 - table.both / std::max(table.b, 1.0), table.b, doubt);
  judgement.lost_b = share(1 - table.both / std::max(table.a, 1.0), table.a, doubt);
}

/// Why the verdict is what it is, in a sentence.
std::string_view reason(const Finding& finding, const Reasons& reasons) {
  if (reasons.exact && reasons.verdict == Verdict::matched) return "The two graphs are identical.";
  if (reasons.unchallenged && reasons.verdict != Verdict::no_match) {
    return "The graphs agree, but the run ended before it could rule out a different match.";
  }
  if (reasons.verdict == Verdict::matched) return "Unrelated graphs would not agree so well.";
  if (reasons.verdict == Verdict::no_match) {
    return reasons.one_of_many
               ? "Many different matches fit about as well, so none says who is who."
               : "Unrelated graphs of this shape could agree as well.";
  }
  if (reasons.seeds_agree && (reasons.one_of_many || !finding.proven)) {
    return "The edges among the seeds agree, but say little about the other vertices.";
  }
  return "Part of the match is real, and the rest could be chance.";
}

std::vector<Evidence> list_evidence(const Finding& finding, const Reasons& reasons,
                                    const std::vector<float>& confidence) {
  const Weighing& whole = finding.whole;
  const auto sure_rows = std::ranges::count_if(confidence, [](float c) { return c >= sure; });
  std::vector<Evidence> list{
      {"log_likelihood_ratio", whole.log_ratio, std::string(reason(finding, reasons))},
      {"log_matchings", whole.log_choices, ""}};
  if (finding.part && finding.part->evidence() > std::max(whole.evidence(), significance)) {
    list.push_back({"evidence_of_part", finding.part->evidence(), ""});
  }
  if (finding.proven) list.push_back({"supported_share", finding.supported, ""});
  list.push_back({"sure_rows", static_cast<double>(sure_rows),
                  fmt::format("Rows with a confidence of {} or more: {}.", sure, sure_rows)});
  return list;
}

/// The most useful first. The search adds its own.
std::vector<std::string> advise(const Problem& problem, const Judgement& judgement,
                                const std::vector<float>& confidence) {
  std::vector<std::string> advice;
  if (!judgement.doubtful_seeds.empty())
    advice.emplace_back("Check the doubtful seeds, and run again without the wrong ones.");
  if (judgement.rival)
    advice.emplace_back(
        "Give the true partner of the deciding vertex with --seeds, and run again.");
  if (judgement.verdict == Verdict::matched) return advice;
  for (Vertex u = 0; u < problem.a.size() && judgement.verdict == Verdict::partial; ++u) {
    if (confidence[u] < sure) continue;
    advice.emplace_back("Keep only the sure rows, with --min-confidence 0.9.");
    break;
  }
  if (judgement.rival || std::ssize(problem.seeds) == problem.a.size()) return advice;
  advice.emplace_back(problem.seeds.empty() ? "If you know a few pairs, give them with --seeds."
                                            : "If you know more pairs, add them to --seeds.");
  if (problem.prior.evidence.empty())
    advice.emplace_back("If you know the vertices' types or places, give them with --vertices.");
  return advice;
}

}  // namespace

Judgement explain(const Overlay& overlay, const Finding& finding, const Reasons& reasons,
                  double common_edges, const std::vector<float>& confidence) {
  const Problem& problem = overlay.problem;
  const Table& table = finding.whole.table;
  Judgement judgement;
  judgement.verdict = reasons.verdict;
  judgement.rival = reasons.rival;
  for (const Pair seed : problem.seeds) {
    if (confidence[seed.a] < 0.5) judgement.doubtful_seeds.push_back(seed);
  }
  if (reasons.verdict == Verdict::no_match && !table.identical()) {
    // The correlation of a false match measures only the optimiser.
    judgement.rho = {0, 0, 1};
    judgement.lost_a = judgement.lost_b = {1, 0, 1};
  } else if (reasons.seeds_agree && !finding.proven) {
    estimate_noise(weigh(overlay, overlay.given).table, 0, judgement);
  } else if (finding.part && finding.part->evidence() >= significance &&
             finding.whole.evidence() + finding.slack < significance) {
    estimate_noise(finding.part->table, 0, judgement);
  } else {
    estimate_noise(
        problem.objective.terms.size() == 1 ? table : detailed_table(problem, overlay.matching),
        table.both > 0 ? 1 - common_edges / table.both : 0, judgement);
  }
  judgement.evidence = list_evidence(finding, reasons, confidence);
  judgement.advice = advise(problem, judgement, confidence);
  return judgement;
}

}  // namespace corrmatch::judge
