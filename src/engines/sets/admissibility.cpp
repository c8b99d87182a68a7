// For rounds s and r, the predicted share of an intersection is 𝔞ₛ𝔞ᵣ, plus (𝔞 − 𝔞²) times Φ or Ψ
// when s = r. The ten conditions are the cases of that one formula.
#include "engines/sets/admissibility.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace corrmatch::sets {
namespace {

enum Numeral : std::uint8_t { i, ii, iii, iv, v, vi, vii, viii, ix, x };

Conditions named_conditions() {
  return {{{"i", "sizes of the first sets"},
           {"ii", "first sets, in one graph"},
           {"iii", "first sets, across the graphs"},
           {"iv", "sizes of later sets"},
           {"v", "one later round, in one graph"},
           {"vi", "one later round, across the graphs"},
           {"vii", "two later rounds, in one graph"},
           {"viii", "two later rounds, across the graphs"},
           {"ix", "first and later sets, in one graph"},
           {"x", "first and later sets, across the graphs"}}};
}

/// The intersections of the sets of round s with those of round r.
struct Block {
  std::size_t s;
  std::size_t r;
  bool across;

  Numeral numeral(bool same_set) const {
    if (s != r && std::min(s, r) == 0) return across ? x : ix;
    if (s != r) return across ? viii : vii;
    if (across) return s == 0 ? iii : vi;
    if (same_set) return s == 0 ? i : iv;
    return s == 0 ? ii : v;
  }
};

void tally(std::span<const Round> rounds, Block block, const Matrix& shares, Conditions& all) {
  const Prediction& left = rounds[block.s].predicted;
  const Prediction& right = rounds[block.r].predicted;
  const double later = rounds[std::max(block.s, block.r)].predicted.density;
  const bool with_first = block.s != block.r && std::min(block.s, block.r) == 0;
  const double unit = with_first ? later * std::sqrt(rounds[0].predicted.density) : later;
  const Matrix& correlations = block.across ? left.psi : left.phi;
  for (int k = 0; k < shares.rows(); ++k) {
    for (int l = 0; l < shares.columns(); ++l) {
      double predicted = left.density * right.density;
      if (block.s == block.r) predicted += later * (1 - later) * correlations(k, l);
      Condition& condition = all[block.numeral(k == l)];
      const auto cases = static_cast<double>(++condition.cases);
      condition.predicted += (predicted - condition.predicted) / cases;
      condition.measured += (shares(k, l) - condition.measured) / cases;
      if (unit > 0) {
        condition.delta = std::max(condition.delta, std::abs(shares(k, l) - predicted) / unit);
      }
    }
  }
}

Matrix rows_of(const Matrix& matrix, std::span<const Pair> pairs, Vertex Pair::*side) {
  Matrix rows(static_cast<int>(pairs.size()), matrix.columns());
  for (int row = 0; row < rows.rows(); ++row) {
    std::copy_n(matrix.row(pairs[row].*side), matrix.columns(), rows.row(row));
  }
  return rows;
}

}  // namespace

Matrix products_under(std::span<const Pair> truth, const Matrix& a, const Matrix& b) {
  return mean_products(rows_of(a, truth, &Pair::a), rows_of(b, truth, &Pair::b));
}

Conditions measure_conditions(std::span<const Round> rounds, std::span<const Pair> truth) {
  Conditions all = named_conditions();
  for (std::size_t s = 0; s < rounds.size(); ++s) {
    for (std::size_t r = 0; r < rounds.size(); ++r) {
      const auto& left = rounds[s].sides;
      const auto& right = rounds[r].sides;
      for (int graph = 0; graph < 2 && r <= s; ++graph) {
        tally(rounds, {s, r, false}, mean_products(left[graph].members, right[graph].members), all);
      }
      if (truth.empty()) continue;
      tally(rounds, {s, r, true}, products_under(truth, left[0].members, right[1].members), all);
    }
  }
  return all;
}

double log10_delta(std::span<const Round> rounds, double n) {
  const double log_log_n = std::log(std::log(std::max(n, 3.0)));
  double log_delta = -std::pow(log_log_n, 10);
  log_delta += 10 * log_log_n * static_cast<double>(rounds.size() - 1);
  for (const Round& round : rounds) log_delta += 100 * std::log(round.predicted.phi.rows());
  return log_delta / std::numbers::ln10;
}

}  // namespace corrmatch::sets
