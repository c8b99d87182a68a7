#include "study/threshold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace corrmatch::study {
namespace {

constexpr int steps = 200;  // Of rho, from 0 to 1.
/// Of the rise, in rho: from a cliff at large n to the slope of tiny graphs.
constexpr std::array widths{0.003, 0.006, 0.012, 0.024};

class Posterior {
 public:
  explicit Posterior(std::pair<double, double> range = {0, 1}) {
    for (int step = 0; step <= steps; ++step) {
      const double rho = 1.0 * step / steps;
      weights_[step].fill(
          rho >= range.first - 0.5 / steps && rho <= range.second + 0.5 / steps ? 1 : 0);
    }
  }

  void observe(double rho, bool succeeded) {
    constexpr double fluke = 0.01;  // Keeps one odd trial from ruling anything out.
    double total = 0;
    for (int step = 0; step <= steps; ++step) {
      for (std::size_t k = 0; k < widths.size(); ++k) {
        const double chance =
            fluke + (1 - 2 * fluke) / (1 + std::exp((1.0 * step / steps - rho) / widths[k]));
        total += weights_[step][k] *= succeeded ? chance : 1 - chance;
      }
    }
    for (auto& row : weights_) {
      for (double& weight : row) weight /= total;
    }
  }

  double quantile(double share) const {
    std::array<double, steps + 1> sums{};
    std::transform_inclusive_scan(
        weights_.begin(), weights_.end(), sums.begin(), std::plus(),
        [](const auto& row) { return std::accumulate(row.begin(), row.end(), 0.0); });
    return static_cast<double>(std::ranges::lower_bound(sums, share * sums.back()) - sums.begin()) /
           steps;
  }

 private:
  std::array<std::array<double, widths.size()>, steps + 1> weights_{};
};

}  // namespace

std::vector<Threshold> thresholds(const Outcomes& outcomes, double success) {
  const auto without_rho = [](Cell cell) {
    cell.rho = 0;
    return cell;
  };
  std::vector<Threshold> rows;
  for (auto next = outcomes.begin(); next != outcomes.end();) {
    Threshold row{without_rho(next->first.cell), 0, {}, 1};
    const double first_rho = next->first.cell.rho;
    bool varied = false;
    Posterior posterior;
    for (; next != outcomes.end() && without_rho(next->first.cell) == row.cell;
         ++next, ++row.trials) {
      const double rho = next->first.cell.rho;
      const bool succeeded = next->second.accuracy >= success;
      posterior.observe(rho, succeeded);
      if (succeeded) row.least_solved = std::min(row.least_solved, rho);
      varied = varied || rho != first_rho;
    }
    row.rho = {posterior.quantile(0.5), posterior.quantile(0.025), posterior.quantile(0.975)};
    if (varied) rows.push_back(std::move(row));
  }
  return rows;
}

std::string thresholds_csv(const std::vector<Threshold>& rows) {
  std::string text = "model,engine,n,degree,rho,rho_low,rho_high,least_solved,trials\n";
  for (const auto& [cell, trials, rho, least_solved] : rows) {
    text += fmt::format("{},{},{},{},{},{},{},{},{}\n", cell.model, cell.engine, cell.n,
                        cell.degree, rho.value, rho.low, rho.high, least_solved, trials);
  }
  return text;
}

std::vector<Trial> next_trials(Cell cell, std::int64_t repetitions, std::pair<double, double> range,
                               const Outcomes& outcomes, double success) {
  constexpr std::int64_t growth = 4;  // A wave adds this fraction of the trials so far.
  Posterior posterior(range);
  std::vector<Trial> missing;
  for (std::int64_t done = 0; done < repetitions && missing.empty();) {
    const std::int64_t size = done / growth + 1;
    const Posterior before = posterior;
    for (std::int64_t k = 0; k < size && done < repetitions; ++k, ++done) {
      cell.rho = before.quantile(static_cast<double>(k + 1) / static_cast<double>(size + 1));
      const Trial trial{cell, done};
      if (const auto found = outcomes.find(trial); found != outcomes.end()) {
        posterior.observe(cell.rho, found->second.accuracy >= success);
      } else {
        missing.push_back(trial);
      }
    }
  }
  return missing;
}

}  // namespace corrmatch::study
