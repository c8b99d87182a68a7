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

std::vector<Evidence> list_evidence(const Overlay& overlay, const Finding& finding,
                                    const std::vector<float>& confidence) {
  const Weighing& whole = finding.whole;
  const auto sure_rows =
      std::count_if(confidence.begin(), confidence.end(), [](float c) { return c >= sure; });
  std::vector<Evidence> list{
      {"log_likelihood_ratio", whole.log_ratio,
       fmt::format("The match is worth {:.0f} nats against independent {}.", whole.log_ratio,
                   overlay.like_model() ? "random graphs" : "graphs with such hubs and clusters")},
      {"log_matchings", whole.log_choices,
       fmt::format(
           "The best of all matchings can reach {:.0f} by chance{}.", whole.log_choices,
           finding.slack > 0 && whole.evidence() < significance
               ? fmt::format(", and a search under {:.0f}", whole.log_choices - finding.slack)
               : "")}};
  if (finding.part && finding.part->evidence() > std::max(whole.evidence(), significance)) {
    list.push_back(
        {"evidence_of_part", finding.part->evidence(),
         fmt::format("Its best part beats chance by {:.0f}.", finding.part->evidence())});
  }
  if (!finding.proven && finding.verdict == Verdict::partial && finding.decisive > 0) {
    list.push_back(
        {"decisive_share", finding.decisive,
         fmt::format(
             "But {:.0f}% of the rows beat every look-alike by more than a search can arrange.",
             100 * finding.decisive)});
  }
  if (finding.proven) {
    list.push_back({"supported_share", finding.supported,
                    fmt::format("The evidence covers {:.0f}% of the vertices with edges.",
                                100 * finding.supported)});
  }
  list.push_back({"sure_rows", static_cast<double>(sure_rows),
                  fmt::format("Rows with confidence {} or more: {}.", sure, sure_rows)});
  return list;
}

std::vector<std::string> advise(const Problem& problem, Verdict verdict, const Table& table) {
  if (verdict == Verdict::matched) return {};
  if (verdict == Verdict::partial) {
    return {"Keep the sure rows with --min-confidence 0.9.",
            "Give those rows to a longer run (--seeds, --candidates) to extend the match."};
  }
  std::vector<std::string> advice;
  const double most = std::min(table.a, table.b);
  if (table.both < most) {
    advice.emplace_back(
        "Search longer with --candidates or --time-limit, or try another --engine.");
  } else {
    advice.emplace_back(
        "Every edge that could be common is, but unrelated graphs of this shape would do as well.");
  }
  advice.emplace_back(problem.seeds.empty() ? "Give known pairs with --seeds: a few often suffice."
                                            : "Check the seeds, and give more of them.");
  if (problem.prior.evidence.empty()) {
    advice.emplace_back(
        "Give what you know of the vertices, such as names or types, with --similarity.");
  }
  if (problem.objective.terms.size() == 1 && !problem.a.weighted) {
    advice.emplace_back("If the edges have direction or weights, use --directed or --weighted.");
  }
  advice.emplace_back(
      "Check with `corrmatch info` that the files were read as you meant. The graphs may also be "
      "unrelated.");
  return advice;
}

}  // namespace

Judgement explain(const Overlay& overlay, const Finding& finding, double common_edges,
                  const std::vector<float>& confidence) {
  const Problem& problem = overlay.problem;
  const Table& table = finding.whole.table;
  Judgement judgement;
  judgement.verdict = finding.verdict;
  if (finding.verdict == Verdict::no_match && !table.identical()) {
    // The correlation of a false match measures only the optimiser.
    judgement.rho = {0, 0, 1};
    judgement.lost_a = judgement.lost_b = {1, 0, 1};
  } else if (finding.part && finding.part->evidence() >= significance &&
             finding.whole.evidence() + finding.slack < significance) {
    estimate_noise(finding.part->table, 0, judgement);
  } else {
    estimate_noise(
        problem.objective.terms.size() == 1 ? table : detailed_table(problem, overlay.matching),
        table.both > 0 ? 1 - common_edges / table.both : 0, judgement);
  }
  judgement.evidence = list_evidence(overlay, finding, confidence);
  judgement.advice = advise(problem, finding.verdict, table);
  return judgement;
}

}  // namespace corrmatch::judge
