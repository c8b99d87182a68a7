// The verdict compares the match's log likelihood ratio with the logarithm of the number of
// matchings that the search could have returned. A row's confidence comes from its local odds.
#include "judge/judge.hpp"

#include <algorithm>
#include <cmath>

namespace corrmatch::judge {
namespace {

/// In nats: unrelated model graphs pass with probability below 1 in 1000.
constexpr double significance = 7;

/// The pairs of matched vertices, over all layers, by which graphs have an edge there.
struct Table {
  double pairs = 0;
  double a = 0;
  double b = 0;
  double both = 0;
  double degree_gain = 0;   ///< The part of the log likelihood ratio that degrees explain.
  std::vector<int> common;  ///< At each vertex of A.
};

Table tabulate(const Problem& problem, const Matching& matching) {
  const Vertex n = problem.a.size();
  std::vector<bool> used(problem.b.size());
  for (const Vertex v : matching) {
    if (v != no_vertex) used[v] = true;
  }
  Table table{.common = std::vector<int>(n)};
  for (const Term& term : problem.terms) {
    table.pairs += 0.5 * n * (n - 1.0);
    table.a += 0.5 * term.a.arcs();
    const double mean = static_cast<double>(term.b.arcs()) / problem.b.size();
    for (Vertex u = 0; u < n; ++u) {
      const Vertex v = matching[u];
      if (v == no_vertex) continue;
      for (const Vertex y : term.b.neighbours(v)) table.b += used[y] ? 0.5 : 0;
      for (const Vertex x : term.a.neighbours(u)) {
        if (matching[x] != no_vertex && term.b.find(v, matching[x]) >= 0) ++table.common[u];
      }
      if (problem.model_like || term.b.degree(v) == 0) continue;
      table.degree_gain +=
          table.common[u] * std::log(term.b.degree(v) / mean) / problem.terms.size();
    }
  }
  for (const int common : table.common) table.both += 0.5 * common;
  return table;
}

double log_likelihood_ratio(const Table& t) {
  if (t.both * t.pairs <= t.a * t.b) return 0;
  const auto cell = [&](double count, double row, double column) {
    return count > 0 ? count * std::log(count * t.pairs / (row * column)) : 0;
  };
  return cell(t.both, t.a, t.b) + cell(t.a - t.both, t.a, t.pairs - t.b) +
         cell(t.b - t.both, t.pairs - t.a, t.b) +
         cell(t.pairs - t.a - t.b + t.both, t.pairs - t.a, t.pairs - t.b) -
         std::max(0.0, t.degree_gain);
}

/// Rows without a common edge can be permuted freely, so they do not count as choices.
double log_matchings(const Problem& problem, const Table& table) {
  double idle = std::count(table.common.begin(), table.common.end(), 0);
  for (const Pair seed : problem.seeds) idle -= table.common[seed.a] == 0 ? 1 : 0;
  return std::lgamma(problem.b.size() - std::ssize(problem.seeds) + 1.0) -
         std::lgamma(problem.b.size() - problem.a.size() + idle + 1.0);
}

Verdict verdict_of(const Problem& problem, const Table& table) {
  if (log_likelihood_ratio(table) < log_matchings(problem, table) + significance) {
    return Verdict::no_match;
  }
  const bool most_edges = 3 * table.both > 2 * std::min(table.a, table.b);
  return problem.model_like || most_edges ? Verdict::matched : Verdict::partial;
}

/// Wilson's interval for a share of `trials`.
Estimate share(double value, double trials) {
  if (trials <= 0) return {0, 0, 1};
  const double k = 1.96 * 1.96 / trials;
  const double half = std::sqrt(k * value * (1 - value) + k * k / 4);
  return {value, (value + k / 2 - half) / (1 + k), (value + k / 2 + half) / (1 + k)};
}

}  // namespace

Verdict standing(const Problem& problem, const Matching& matching, std::int64_t overlap) {
  return overlap == 0 ? Verdict::no_match : verdict_of(problem, tabulate(problem, matching));
}

Assessment assess(const Problem& problem, const Matching& matching,
                  const std::vector<Matching>& /*leaders*/, const Settings& settings) {
  const Table t = tabulate(problem, matching);
  Assessment result;
  Judgement& judgement = result.judgement;
  judgement.verdict = verdict_of(problem, t);
  const double spread = std::sqrt(t.a * (t.pairs - t.a) * t.b * (t.pairs - t.b));
  const double rho = spread > 0 ? (t.both * t.pairs - t.a * t.b) / spread : 0;
  judgement.rho = share(std::clamp(rho, 0.0, 1.0), std::sqrt(t.a * t.b));
  judgement.lost_a = share(1 - t.both / std::max(t.b, 1.0), t.b);
  judgement.lost_b = share(1 - t.both / std::max(t.a, 1.0), t.a);
  judgement.evidence = {
      {"log_likelihood_ratio", log_likelihood_ratio(t), "log likelihood ratio of the match"},
      {"log_matchings", log_matchings(problem, t), "log of the number of matchings"}};
  const bool found = judgement.verdict != Verdict::no_match;
  if (!found) judgement.advice = {"Search longer with --candidates, or give pairs with --seeds."};

  const double gain = std::log((t.both + 1) * (t.pairs - t.a - t.b + t.both + 1) /
                               ((t.a - t.both + 1) * (t.b - t.both + 1)));
  const double rivals = problem.b.size() - 1.0;
  result.confidence.resize(matching.size());
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    result.confidence[u] = 1 / (1 + rivals * std::exp(found ? -gain * t.common[u] : 0));
  }
  for (const Pair seed : problem.seeds) result.confidence[seed.a] = 1;
  for (Vertex u = 0; u < problem.a.size() && settings.alternatives > 0; ++u) {
    result.alternatives.push_back({u, matching[u], result.confidence[u]});
  }
  return result;
}

}  // namespace corrmatch::judge
