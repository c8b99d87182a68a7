#include "judge/evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "control/poll.hpp"

namespace corrmatch::judge {
namespace {

/// Rows ahead whose partners' neighbours are fetched, so that large graphs do not wait for memory.
constexpr Vertex lookahead = 8;
/// Fewer rows than this are not worth waking threads for.
constexpr Vertex parallel_rows = 4096;
/// Up to this degree, comparing with every neighbour is faster than bisection.
constexpr std::size_t short_row = 96;

std::int32_t arc_to(const Adjacency& graph, Vertex v, Vertex y) {
  const auto row = graph.neighbours(v);
  if (row.size() > short_row) return static_cast<std::int32_t>(graph.find(v, y));
  std::uint32_t before = 0;
  for (const Vertex target : row) before += target < y;
  return before < row.size() && row[before] == y ? static_cast<int>(graph.offsets[v] + before) : -1;
}

/// Edges by grade: of each graph, and common.
struct GradeCounts {
  explicit GradeCounts(std::size_t grades) : a(grades), b(grades), both(grades * grades) {}
  std::vector<double> a;
  std::vector<double> b;
  std::vector<double> both;
};

/// Fills `weighing.grade_odds`, and returns what the grades add to the log likelihood ratio. Each
/// cell has a prior of one edge at the independent rate, and no edge is evidence for its own cell.
double weigh_grades(const GradeCounts& counts, Weighing& weighing) {
  const Table& table = weighing.table;
  const std::size_t grades = counts.a.size();
  weighing.grade_odds.assign(grades * grades, 0);
  if (grades == 1 || table.both == 0) return 0;
  double gain = 0;
  const auto lift = [&](double count, double expected) {
    if (count > 0) gain += count * std::log(count / (expected + 1));
    return std::log((count + 1) / (expected + 1));
  };
  std::vector<double> lone_a = counts.a;
  std::vector<double> lone_b = counts.b;
  for (std::size_t cell = 0; cell < grades * grades; ++cell) {
    lone_a[cell / grades] -= counts.both[cell];
    lone_b[cell % grades] -= counts.both[cell];
  }
  for (std::size_t i = 0; i < grades; ++i) {
    lone_a[i] = lift(lone_a[i], counts.a[i] * (1 - table.both / table.a));
    lone_b[i] = lift(lone_b[i], counts.b[i] * (1 - table.both / table.b));
  }
  for (std::size_t cell = 0; cell < grades * grades; ++cell) {
    const std::size_t i = cell / grades;
    const std::size_t j = cell % grades;
    const double expected = table.both * counts.a[i] / table.a * counts.b[j] / table.b;
    weighing.grade_odds[cell] = lift(counts.both[cell], expected) - lone_a[i] - lone_b[j];
  }
  return std::max(gain, 0.0);
}

/// The rows that are weighed, and their partners.
class Selection {
 public:
  Selection(const Overlay& overlay, const std::vector<bool>& chosen)
      : rows_(overlay.matching.size()), columns_(overlay.problem.b.size()) {
    for (std::size_t u = 0; u < rows_.size(); ++u) {
      if (overlay.matching[u] == no_vertex || (!chosen.empty() && !chosen[u])) continue;
      rows_[u] = columns_[overlay.matching[u]] = true;
      ++size_;
    }
    everything_ = size_ == overlay.problem.b.size();
  }
  Vertex size() const { return size_; }
  bool everything() const { return everything_; }
  bool row(Vertex u) const { return everything_ || rows_[u]; }
  bool column(Vertex v) const { return everything_ || columns_[v]; }

 private:
  std::vector<bool> rows_;
  std::vector<bool> columns_;
  Vertex size_ = 0;
  bool everything_ = false;
};

/// One row's edges to the other selected rows.
struct RowCounts {
  Vertex a = 0;
  Vertex b = 0;
};

std::vector<RowCounts> count_edges(const Overlay& overlay, const Selection& selection,
                                   GradeCounts& grades, std::vector<Vertex>& common) {
  const Adjacency& a = overlay.problem.a.skeleton;
  const Adjacency& b = overlay.problem.b.skeleton;
  const Traits& traits = overlay.traits;
  const bool bare = selection.everything() && traits.grades == 1;
  std::vector<RowCounts> rows(a.size());
  common.assign(a.size(), 0);
  for (Vertex u = 0; u < a.size(); ++u) {
    if (!selection.row(u)) continue;
    const Vertex v = overlay.matching[u];
    if (bare) {
      rows[u] = {a.degree(u), b.degree(v)};
      for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc)
        common[u] += overlay.image[arc] >= 0;
      continue;
    }
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
      if (!selection.row(a.targets[arc])) continue;
      ++rows[u].a;
      grades.a[traits.a.grade(arc)] += 0.5;
      if (const auto image = overlay.image[arc]; image >= 0) {
        ++common[u];

        grades.both[traits.a.grade(arc) * traits.grades + traits.b.grade(image)] += 0.5;
      }
    }
    for (auto arc = b.offsets[v]; arc < b.offsets[v + 1]; ++arc) {
      if (!selection.column(b.targets[arc])) continue;
      ++rows[u].b;
      grades.b[traits.b.grade(arc)] += 0.5;
    }
  }
  return rows;
}

/// What an edge's expectedness x takes from the log likelihood ratio. The edge lies among fewer
/// pairs by the factor exp(x), which costs x nats, and more where most of those pairs are edges.
class Discount {
 public:
  explicit Discount(const Table& table) {
    for (std::size_t i = 0; i < excess_.size(); ++i) {
      const double x = (i + 0.5) / steps_in_nat;
      Table local = table;
      local.pairs *= std::exp(-x);
      const double loss = table.log_likelihood_ratio() - local.log_likelihood_ratio();
      excess_[i] = std::max(loss / std::max(table.both, 1.0) - x, 0.0);
    }
  }
  float operator()(float x) const {
    return x +
           excess_[static_cast<int>(std::clamp<float>(x * steps_in_nat, 0, excess_.size() - 1))];
  }

 private:
  static constexpr std::size_t steps_in_nat = 16;
  std::array<float, 20 * steps_in_nat> excess_{};
};

/// For each row, what independent graphs with these degrees and clusters would have in common.
std::vector<float> explained(const Overlay& overlay, const Selection& selection,
                             const Weighing& weighing) {
  const Adjacency& a = overlay.problem.a.skeleton;
  const Traits& traits = overlay.traits;
  std::vector<float> sums(a.size());
  for (Vertex u = 0; u < a.size(); ++u) sums[u] = weighing.common[u] > 0 ? traits.evenness : 0;
  if (overlay.like_model()) return sums;
  const Discount discount(weighing.table);
  for (Vertex u = 0; u < a.size(); ++u) {
    if (weighing.common[u] == 0) continue;
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
      if (overlay.image[arc] < 0 || !selection.row(a.targets[arc])) continue;
      sums[u] += discount(overlay.expected(arc, overlay.image[arc]) - weighing.crowding) / 2;
    }
    // A cluster explains a row's edges only once a first edge has placed the row in it.
    sums[u] -= (traits.a.clustering[u] + traits.b.clustering[overlay.matching[u]]) / 2;
  }
  return sums;
}

/// Charges the rows for the choice of their partners: uniform, or under the prior if that is
/// cheaper. Rows without a common edge could be permuted freely, so they are not choices.
void charge_choices(const Overlay& overlay, Weighing& weighing) {
  const Problem& problem = overlay.problem;
  const auto searched = [&](Vertex u) { return weighing.common[u] > 0 && !overlay.given[u]; };
  double choices = 0;
  double gain = 0;
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    choices += searched(u);
    gain += searched(u) ? overlay.prior.gain(u) : 0;
  }
  const double partners = problem.b.size() - std::ssize(problem.seeds);
  const double uniform = std::lgamma(partners + 1) - std::lgamma(partners - choices + 1);
  const double informed = choices * std::log(problem.b.size()) - gain;
  const bool use_prior = informed < uniform;
  weighing.log_choices = std::min(uniform, informed);
  const double each = use_prior ? std::log(problem.b.size()) : uniform / std::max(choices, 1.0);
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    if (searched(u)) weighing.shares[u] -= each - (use_prior ? overlay.prior.gain(u) : 0);
  }
}

}  // namespace

Overlay::Overlay(const Problem& graphs, const Matching& partners, SharedTraits known)
    : problem(graphs),
      matching(partners),
      shared_traits(known ? std::move(known) : std::make_shared<Traits>(edge_traits(graphs))),
      traits(*shared_traits),
      prior(fit_prior(graphs, partners)),
      given(partners.size()),
      image(graphs.a.skeleton.arcs(), -1) {
  for (const Pair seed : problem.seeds) given[seed.a] = true;
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const Vertex size = a.size();
#pragma omp parallel for schedule(static, parallel_rows) if (size > parallel_rows)
  for (Vertex u = 0; u < size; ++u) {
    if (size > parallel_rows && u + 2 * lookahead < size) {
      __builtin_prefetch(b.offsets.data() + std::max(matching[u + 2 * lookahead], 0));
      __builtin_prefetch(b.targets.data() + b.offsets[std::max(matching[u + lookahead], 0)]);
      for (const Vertex x : a.neighbours(u + lookahead)) __builtin_prefetch(&matching[x]);
    }
    if (matching[u] == no_vertex) continue;
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
      image[arc] = arc_to(b, matching[u], matching[a.targets[arc]]);
    }
  }
}

double Table::log_odds_ratio() const {
  return std::log((both + 0.5) * (std::max(pairs - a - b + both, 0.0) + 0.5) /
                  ((a - both + 0.5) * (b - both + 0.5)));
}

double Table::log_missing_from_a() const { return std::log((b - both + 0.5) / (b + 1)); }

double Table::log_missing_from_b() const { return std::log((a - both + 0.5) / (a + 1)); }

double Table::log_likelihood_ratio() const {
  if (both * pairs <= a * b) return 0;
  const auto cell = [&](double count, double row, double column) {
    return count > 0 ? count * std::log(count * pairs / (row * column)) : 0;
  };
  return cell(both, a, b) + cell(a - both, a, pairs - b) + cell(b - both, pairs - a, b) +
         cell(pairs - a - b + both, pairs - a, pairs - b);
}

double Table::correlation() const {
  const double deviation = std::sqrt(a * (pairs - a) * b * (pairs - b));
  if (deviation > 0) return std::clamp((both * pairs - a * b) / deviation, -1.0, 1.0);
  return both > 0 && a == b ? 1 : 0;
}

Weighing weigh(const Overlay& overlay, const std::vector<bool>& chosen) {
  const Vertex size = overlay.problem.a.size();
  poll();
  const Selection selection(overlay, chosen);
  Weighing weighing;
  GradeCounts grades(overlay.traits.grades);
  const std::vector<RowCounts> rows = count_edges(overlay, selection, grades, weighing.common);
  Table& table = weighing.table;
  table.pairs = 0.5 * selection.size() * (selection.size() - 1.0);
  for (Vertex u = 0; u < size; ++u) {
    table.a += 0.5 * rows[u].a;
    table.b += 0.5 * rows[u].b;
    table.both += 0.5 * weighing.common[u];
  }
  if (!overlay.like_model() && table.both > 0) {
    const double whole = overlay.problem.profile.a.density * overlay.problem.profile.b.density;
    weighing.crowding = std::log(table.a * table.b / (table.pairs * table.pairs) / whole) / 2;
  }
  weighing.log_ratio = table.log_likelihood_ratio() + weigh_grades(grades, weighing);

  const double lone_a = table.log_missing_from_b();
  const double lone_b = table.log_missing_from_a();
  const double lone = (table.a - table.both) * lone_a + (table.b - table.both) * lone_b;
  const double per_common = (weighing.log_ratio - lone) / std::max(table.both, 1.0);
  const std::vector<float> anyway = explained(overlay, selection, weighing);
  weighing.shares.resize(size);
  weighing.ratios.resize(size);
  for (Vertex u = 0; u < size; ++u) {
    const Vertex common = weighing.common[u];
    const double edges =
        common * per_common + (rows[u].a - common) * lone_a + (rows[u].b - common) * lone_b;
    weighing.log_ratio -= anyway[u];
    weighing.shares[u] = edges / 2 - anyway[u];
    weighing.ratios[u] = edges - 2 * anyway[u] + overlay.prior.gain(u);
  }
  charge_choices(overlay, weighing);
  if (!chosen.empty()) weighing.log_choices += log_binomial(size, selection.size());
  return weighing;
}

std::vector<float> spread(const Overlay& overlay, std::vector<float> values, int rounds) {
  const Adjacency& a = overlay.problem.a.skeleton;
  std::vector<float> next(values.size());
  for (int round = 0; round < rounds; ++round) {
    poll();

#pragma omp parallel for schedule(static, parallel_rows) if (a.size() > parallel_rows)
    for (Vertex u = 0; u < a.size(); ++u) {
      float sum = values[u];
      float count = 1;
      for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
        const float common = overlay.image[arc] >= 0 ? 1 : 0;
        sum += common * values[a.targets[arc]];
        count += common;
      }
      next[u] = sum / count;
    }
    values.swap(next);
  }
  return values;
}

}  // namespace corrmatch::judge
