#include "study/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace corrmatch::study {
namespace {

constexpr double normal_95 = 1.959964;
constexpr std::string_view cell_columns = "model,engine,n,degree,rho";

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Models and engines are our own words, so they need no quotes.
std::string csv(const Cell& cell) {
  return fmt::format("{},{},{},{},{}", cell.model, cell.engine, cell.n, cell.degree, cell.rho);
}

/// Between a possible edge of density q and its image, in nats.
double mutual_information(double q, double rho) {
  const auto term = [](double joint, double independent) {
    return joint > 0 ? joint * std::log(joint / independent) : 0;
  };
  const double mixed = q * (1 - q);
  return term(q * q + rho * mixed, q * q) + 2 * term((1 - rho) * mixed, mixed) +
         term((1 - q) * (1 - q) + rho * mixed, (1 - q) * (1 - q));
}

}  // namespace

Estimate success_rate(std::int64_t successes, std::int64_t trials) {
  const auto hits = static_cast<double>(successes);
  const auto count = static_cast<double>(trials);
  const double z2 = normal_95 * normal_95;
  const double centre = (hits + z2 / 2) / (count + z2);
  const double radius =
      normal_95 * std::sqrt(hits * (count - hits) / count + z2 / 4) / (count + z2);
  return {hits / count, std::max(0.0, centre - radius), std::min(1.0, centre + radius)};
}

std::vector<Row> tabulate(const Outcomes& outcomes, double success) {
  std::vector<Row> rows;
  for (auto next = outcomes.begin(); next != outcomes.end();) {
    Row& row = rows.emplace_back();
    row.cell = next->first.cell;
    std::vector<double> seconds;
    std::vector<double> candidates;
    for (; next != outcomes.end() && next->first.cell == row.cell; ++next) {
      const Outcome& outcome = next->second;
      ++row.trials;
      row.successes += outcome.accuracy >= success ? 1 : 0;
      row.mean_accuracy += outcome.accuracy;
      seconds.push_back(outcome.seconds);
      candidates.push_back(static_cast<double>(outcome.candidates));
    }
    row.rate = success_rate(row.successes, row.trials);
    row.mean_accuracy /= static_cast<double>(row.trials);
    row.median_seconds = median(std::move(seconds));
    row.median_candidates = median(std::move(candidates));
  }
  return rows;
}

std::string cells_csv(const std::vector<Row>& rows) {
  std::string text = fmt::format(
      "{},trials,successes,rate,rate_low,rate_high,mean_accuracy,median_candidates,median_"
      "seconds\n",
      cell_columns);
  for (const Row& row : rows) {
    text += fmt::format("{},{},{},{:.4f},{:.4f},{:.4f},{:.4f},{},{:.4g}\n", csv(row.cell),
                        row.trials, row.successes, row.rate.value, row.rate.low, row.rate.high,
                        row.mean_accuracy, row.median_candidates, row.median_seconds);
  }
  return text;
}

std::string trials_csv(const Outcomes& outcomes, std::int64_t study_seed) {
  std::string text = fmt::format(
      "{},repetition,pair_seed,accuracy,verdict,common_edges,candidates,seconds\n", cell_columns);
  for (const auto& [trial, outcome] : outcomes) {
    text += fmt::format("{},{},{},{:.6g},{},{},{},{:.4g}\n", csv(trial.cell), trial.repetition,
                        pair_seed(trial, study_seed), outcome.accuracy, to_string(outcome.verdict),
                        outcome.common_edges, outcome.candidates, outcome.seconds);
  }
  return text;
}

double information_limit(double n, double degree) {
  const double needed = std::lgamma(n + 1) / (n * (n - 1) / 2);
  double low = 0;
  double high = 1;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (mutual_information(degree / (n - 1), middle) < needed ? low : high) = middle;
  }
  return high;
}

}  // namespace corrmatch::study
