// Expectation–maximisation of each column's shares, for each closeness on a grid. With several
// columns it alternates with the share of the pairs whose whole records are unrelated.
#include "model/agreement_fit.hpp"

#include <array>

#include "control/poll.hpp"
#include "graph/random.hpp"

namespace corrmatch {
namespace {

constexpr std::array correlations{0.25F, 0.45F, 0.6F,   0.7F,   0.78F,   0.84F,   0.89F,   0.93F,
                                  0.96F, 0.98F, 0.993F, 0.998F, 0.9995F, 0.9999F, 0.99999F};
/// Partners' cosines lie this many deviations above those of random pairs.
constexpr std::array separations{1.0F, 1.5F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F, 8.0F, 11.0F, 15.0F};
constexpr int fitting_rounds = 10;
constexpr int random_pairs = 512;
/// Some values are always taken to be wrong, so that the edges can overrule any of them.
constexpr double least_fresh = 0.002;
/// A smaller share is not worth computing.
constexpr double least_share = 0.01;

/// One column's values in some pairs.
class Sample {
 public:
  Sample(const Columns& table, std::size_t column, std::span<const Pair> pairs)
      : vectors_(column < table.scalars ? nullptr : &table.vectors[column - table.scalars]) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Vertex first = pairs[i].a;
      const Vertex second = table.size_a + pairs[i].b;
      const Entry entry =
          vectors_ != nullptr
              ? Entry{i, dot(vectors_->of(first), vectors_->of(second), vectors_->width), 0, 0}
              : Entry{i, table.value(first, column), table.value(second, column),
                      table.rarity(first, column)};
      if (!std::isnan(entry.x + entry.y)) entries_.push_back(entry);
    }
  }

  std::size_t size() const { return entries_.size(); }

  /// Calls `visit(pair, equal, near)` with the likelihood ratios of a copy and of a near value.
  void for_each(const Agreement& shape, const auto& visit) const {
    const Copula copula(vectors_ != nullptr ? 0 : shape.closeness);
    for (const auto [pair, x, y, rarity] : entries_) {
      if (vectors_ != nullptr) {
        visit(pair, 0.0, std::exp(std::min(shape.closeness * x + shape.offset, most_nats)));
      } else {
        const float nats = std::clamp(copula(x, y) + shape.offset, -most_nats, most_nats);
        visit(pair, x == y ? rarity : 0.0,
              shape.closeness > 0 ? std::min(std::exp(nats), rarity) : 0);
      }
    }
  }

  /// Calls `visit(pair, ratio)`.
  void for_each_ratio(const Agreement& agreement, const auto& visit) const {
    for_each(agreement, [&](std::size_t pair, double equal, double near) {
      visit(pair, 1 + agreement.equal * (equal - 1) + agreement.near * (near - 1));
    });
  }

 private:
  struct Entry {
    std::size_t pair;
    float x;
    float y;
    float rarity;
  };
  const Vectors* vectors_;
  std::vector<Entry> entries_;
};

/// Cosines vary more among partners than among random pairs, which caps the slope.
Agreement separated(const Vectors& vectors, float separation) {
  constexpr float most_separation = 6;
  const float slope = std::min(separation, most_separation * most_separation / separation) /
                      vectors.cosine_deviation;
  return {0, 0, slope, -slope * (vectors.usual_cosine + separation * vectors.cosine_deviation / 2)};
}

/// The closenesses that a column may have, each with its offset.
std::vector<Agreement> shapes(const Columns& table, std::size_t column) {
  if (table.columns[column].kind == Column::category) return {Agreement{}};
  std::vector<Agreement> all;
  Random random(0, column);
  std::vector<Pair> pairs(random_pairs);
  for (Pair& pair : pairs) pair = {random.below(table.size_a), random.below(table.size_b)};
  const Sample unrelated(table, column, pairs);
  for (std::size_t k = 0; k < separations.size() && column >= table.scalars; ++k)
    all.push_back(separated(table.vectors[column - table.scalars], separations.at(k)));
  for (std::size_t k = 0; k < correlations.size() && column < table.scalars; ++k)
    all.push_back({.closeness = correlations.at(k)});
  // Ties and clusters raise the mean. Ratios too rare for the sample to show are left out of it.
  constexpr double rarest = 50;
  for (Agreement& shape : all) {
    double sum = 0;
    unrelated.for_each(shape,
                       [&](std::size_t, double, double near) { sum += std::min(near, rarest); });
    shape.offset -= static_cast<float>(
        std::log(std::max(sum / static_cast<double>(unrelated.size() + 1), 1.0)));
  }
  return all;
}

struct Fit {
  Agreement agreement;
  double nats = 0;
};

/// `weights` has one for each pair.
Fit fit_column(const Sample& sample, const std::vector<Agreement>& tried,
               const std::vector<float>& weights) {
  struct Ratios {
    float weight;
    float equal;
    float near;
  };
  Fit best;
  std::vector<Ratios> ratios;
  for (Agreement shape : tried) {
    ratios.clear();
    double total = 1;  // One pair that disagrees is always assumed.
    sample.for_each(shape, [&](std::size_t pair, double equal, double near) {
      ratios.push_back({weights[pair], static_cast<float>(equal), static_cast<float>(near)});
      total += weights[pair];
    });
    shape.equal = shape.near = 0.3F;
    const auto mixed = [&](Ratios r) {
      return 1 + shape.equal * (r.equal - 1) + shape.near * (r.near - 1);
    };
    for (int round = 0; round < fitting_rounds; ++round) {
      double equal = 0;
      double near = 0;
      for (const Ratios r : ratios) {
        const float share = r.weight / mixed(r);
        equal += share * shape.equal * r.equal;
        near += share * shape.near * r.near;
      }
      const double scale = std::max(total, (equal + near) / (1 - least_fresh));
      shape.equal = equal < least_share * total ? 0 : static_cast<float>(equal / scale);
      shape.near = near < least_share * total ? 0 : static_cast<float>(near / scale);
    }
    double nats = 0;
    for (const Ratios r : ratios) nats += r.weight * std::log(mixed(r));
    if (nats > best.nats) best = {shape, nats};
  }
  return best;
}

}  // namespace

Agreements guess_agreements(const Columns& table, bool bold) {
  Agreements guess;
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    Agreement agreement{.equal = table.columns[k].is_names ? 0.95F : 0.8F};
    if (table.columns[k].kind != Column::category) {
      const bool is_number = k < table.scalars;
      // Entries of `correlations` and of `separations`.
      agreement = shapes(table, k).at(is_number ? (bold ? 3 : 5) : (bold ? 3 : 6));
      agreement.equal = is_number && !bold ? 0.15F : 0;
      agreement.near = bold ? 0.98F : 0.9F - 2 * agreement.equal;
    }
    guess.columns.push_back(agreement);
  }
  return guess;
}

Agreements fit_agreements(const Columns& table, std::span<const Pair> pairs,
                          const std::vector<bool>& wanted) {
  Agreements fitted{.columns = std::vector<Agreement>(table.columns.size())};
  const bool several = std::ranges::count(wanted, true) > 1;
  std::vector<float> weights(pairs.size(), 1);
  const double least_stray = least_fresh + 1 / (static_cast<double>(pairs.size()) + 10);
  double stray = several ? fitted.stray : least_stray;
  for (int round = 0; round < (several ? 2 : 1); ++round) {
    std::vector<double> nats(pairs.size());
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      if (!wanted[k]) continue;
      poll();
      const Sample sample(table, k, pairs);
      fitted.columns[k] = fit_column(sample, shapes(table, k), weights).agreement;
      sample.for_each_ratio(fitted.columns[k],
                            [&](std::size_t i, double ratio) { nats[i] += std::log(ratio); });
    }
    for (int step = 0; step < fitting_rounds && several; ++step) {
      double strays = 0;
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        const double share = stray / (stray + (1 - stray) * std::exp(std::min(nats[i], 100.0)));
        weights[i] = static_cast<float>(1 - share);
        strays += share;
      }
      stray = std::clamp(strays / static_cast<double>(pairs.size() + 1), least_stray, 0.9);
    }
  }
  fitted.stray = static_cast<float>(stray);
  return fitted;
}

double agreement_evidence(const Columns& table, std::size_t column, std::span<const Pair> pairs) {
  return fit_column(Sample(table, column, pairs), shapes(table, column),
                    std::vector<float>(pairs.size(), 1))
      .nats;
}

std::vector<AttributeFit> describe_agreements(const Columns& table, const Agreements& agreements,
                                              std::span<const Pair> pairs) {
  std::vector<AttributeFit> fits;
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    const Agreement& agreement = agreements.columns[k];
    AttributeFit& fit = fits.emplace_back(AttributeFit{table.columns[k].name});
    if (!agreement.is_used()) continue;
    const Sample sample(table, k, pairs);
    sample.for_each_ratio(agreement,
                          [&](std::size_t, double ratio) { fit.nats += std::log(ratio); });
    fit.nats = std::max(fit.nats / static_cast<double>(pairs.size() + 1), 1e-6);
    fit.agreement =
        (1 - agreements.stray) *
        (agreement.equal + agreement.near * (k < table.scalars ? agreement.closeness : 1));
  }
  return fits;
}

std::vector<double> packed(const Agreements& agreements) {
  std::vector<double> numbers{agreements.stray, agreements.leading ? 1.0 : 0.0};
  for (const auto [equal, near, closeness, offset] : agreements.columns)
    numbers.insert(numbers.end(), {equal, near, closeness, offset});
  return numbers;
}

std::optional<Agreements> unpacked(const Columns& table, std::span<const double> numbers) {
  const auto is_share = [](double x) { return x >= 0 && x < 1; };
  const auto is_modest = [](double x) { return std::abs(x) < 1e6; };
  if (numbers.size() != 2 + 4 * table.columns.size() || !is_share(numbers[0]) ||
      !std::ranges::all_of(numbers, is_modest))
    return std::nullopt;
  const auto at = [&](std::size_t k) { return static_cast<float>(numbers[k]); };
  Agreements agreements{{}, at(0), numbers[1] != 0};
  for (std::size_t k = 2; k < numbers.size(); k += 4) {
    const bool is_scalar = agreements.columns.size() < table.scalars;
    if (!is_share(at(k)) || !is_share(at(k + 1)) || !is_share(at(k) + at(k + 1)) ||
        (is_scalar && !is_share(at(k + 2))))
      return std::nullopt;
    agreements.columns.push_back({at(k), at(k + 1), at(k + 2), at(k + 3)});
  }
  return agreements;
}

}  // namespace corrmatch
