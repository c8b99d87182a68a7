#include "judge/swaps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "graph/overlap.hpp"
#include "graph/rows.hpp"

namespace corrmatch::judge {
namespace {

/// A common edge always counts for something, however expected it is.
constexpr float least_odds = 0.2F;
/// Visiting all rows may take this many votes, and `votes_per_arc` more for each arc.
constexpr double affordable_votes = 5e7;
constexpr double votes_per_arc = 20;
/// A hub's votes cost at least this many times those of a vertex of mean degree.
constexpr double hub_cost = 200;
/// Finding a common edge costs about as much as this many votes.
constexpr std::int64_t lookup_cost = 4;
/// Rows that `decisive_share` looks at.
constexpr Vertex sampled_rows = 1024;
/// And `median_margin`, which is for dense graphs, where a row is costly.
constexpr Vertex rows_for_median = 16;
/// A decisive row wins by this many times log n. Among unrelated networks few rows exceed 2.
constexpr double decisive_margin = 3;
/// The few greatest hubs of any two networks choose each other decisively.
constexpr double greatest_hubs = 3;
/// A neighbour with fewer common edges may merely have followed the row to a false partner. A row
/// that is decisive without such neighbours counts three times as much.
constexpr Vertex anchored = 4;

/// Marks the rows that vote. A hub's votes cost the product of its degrees, so the costliest are
/// left out until a sweep is affordable. Their edges then favour no partner, which is cautious.
std::vector<bool> choose_voters(const Overlay& overlay) {
  const Adjacency& a = overlay.problem.a.skeleton;
  const Adjacency& b = overlay.problem.b.skeleton;
  std::vector<bool> voters(a.size(), true);
  if (overlay.traits.model_like) return voters;
  std::vector<std::pair<double, Vertex>> hubs;
  double total = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    const double cost = static_cast<double>(a.degree(u)) * b.degree(overlay.matching[u]);
    total += 2 * cost;
    if (cost > hub_cost * mean_degree(a) * mean_degree(b)) hubs.emplace_back(2 * cost, u);
  }
  std::sort(hubs.begin(), hubs.end());
  for (; total > affordable_votes + votes_per_arc * a.arcs() && !hubs.empty(); hubs.pop_back()) {
    total -= hubs.back().first;
    voters[hubs.back().second] = false;
  }
  return voters;
}

Adjacency transposed(const Adjacency& scores, Vertex columns) {
  return make_rows(columns, true, [&](const auto& emit) {
    for (Vertex u = 0; u < scores.size(); ++u) {
      for (auto arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
        emit(scores.targets[arc], u, scores.weight(arc));
      }
    }
  });
}

}  // namespace

inline float Swaps::graded(std::size_t in_a, std::size_t in_b, int grade_b) const {
  if (uniform_) return std::max(base_odds_, least_odds);
  const Traits& traits = overlay_.traits;
  const float grades = grade_odds_[traits.a.grade(in_a) * traits.grades + grade_b];
  return std::max(base_odds_ + grades - overlay_.expected(in_a, in_b), least_odds);
}

inline float Swaps::along(std::size_t in_a, std::size_t in_b) const {
  return graded(in_a, in_b, overlay_.traits.b.grade(in_b));
}

inline float Swaps::against(std::size_t in_a, std::size_t in_b) const {
  return graded(in_a, in_b, reversed_grades_.empty() ? 0 : reversed_grades_[in_b]);
}

float Swaps::prior(Vertex u, Vertex v) const {
  return overlay_.prior.scale == 0 ? 0 : overlay_.prior.scale * similarity(overlay_.problem, u, v);
}

Swaps::Swaps(const Overlay& overlay, const Weighing& whole, Vertex least_common)
    : overlay_(overlay),
      a_(overlay.problem.a.skeleton),
      b_(overlay.problem.b.skeleton),
      table_(whole.table),
      base_odds_(table_.log_odds_ratio() + whole.crowding),
      grade_odds_(whole.grade_odds),
      uniform_(overlay.traits.grades == 1 && overlay.traits.model_like),
      voters_(choose_voters(overlay)),
      partners_(overlay.matching),
      holders_(inverse(partners_, b_.size())),
      supports_(b_.size()),
      votes_(b_.size()) {
  for (Vertex u = 0; u < a_.size() && least_common > 0; ++u) {
    if (whole.common[u] < least_common) voters_[u] = false;
  }
  for (Vertex v = 0; v < b_.size() && overlay.traits.grades > 1; ++v) {
    for (const Vertex y : b_.neighbours(v)) {
      reversed_grades_.push_back(overlay.traits.b.grade(b_.find(y, v)));
    }
  }
  if (overlay.prior.scale > 0)
    scores_by_column_ = transposed(overlay.problem.similarity, b_.size());
  double total = 0;
  for (Vertex u = 0; u < a_.size(); ++u) {
    float support = uniform_ ? whole.common[u] * along(0, 0) : 0;
    total += support;
    for (auto arc = a_.offsets[u]; arc < a_.offsets[u + 1] && !uniform_; ++arc) {
      if (overlay.image[arc] < 0) continue;
      const float odds = along(arc, overlay.image[arc]);
      total += odds;
      if (voters_[a_.targets[arc]]) support += odds;
    }
    supports_[partners_[u]] = overlay.given[u] ? std::numeric_limits<float>::infinity()
                                               : support + prior(u, partners_[u]);
  }
  if (table_.both > 0) mean_odds_ = total / (2 * table_.both);
}

/// `each(arc)` says, for each arc of the row, which vertex of B gets how much.
template <class Vote>
void Swaps::vote(const Adjacency& rows, Vertex row, const Vote& each) {
  std::size_t count = voted_count_;
  if (count + rows.degree(row) >= voted_.size()) voted_.resize(2 * (count + rows.degree(row)) + 1);
  for (auto arc = rows.offsets[row], end = rows.offsets[row + 1]; arc < end; ++arc) {
    const auto [y, amount] = each(arc);
    voted_[count] = y;
    count += votes_[y] == 0;
    votes_[y] += amount;
  }
  voted_count_ = count;
  work_ += rows.degree(row);
}

/// Sums in `votes_[y]` the support that u would have at y, and y's holder at u's partner.
void Swaps::collect_votes(Vertex u) {
  const Vertex v = partners_[u];
  voted_count_ = 0;
  for (auto arc = a_.offsets[u]; arc < a_.offsets[u + 1]; ++arc) {
    if (!voters_[a_.targets[arc]]) continue;
    const Vertex w = partners_[a_.targets[arc]];
    vote(b_, w, [&](std::size_t far) {
      if (b_.targets[far] != v) return Option{b_.targets[far], against(arc, far)};
      // A common edge of the two rows is in both supports, and survives their swap turned round.
      return Option{w, along(arc, far) + (voters_[u] ? against(arc, far) : 0)};
    });
  }
  for (auto arc = b_.offsets[v]; arc < b_.offsets[v + 1]; ++arc) {
    const Vertex z = holders_[b_.targets[arc]];
    if (z == no_vertex || !voters_[z]) continue;
    vote(a_, z, [&](std::size_t far) {
      return Option{partners_[a_.targets[far]], against(far, arc)};
    });
  }
  const float scale = overlay_.prior.scale;
  if (scale == 0) return;
  const Adjacency& scores = overlay_.problem.similarity;
  vote(scores, u, [&](std::size_t arc) {
    return Option{scores.targets[arc], scale * scores.weight(arc)};
  });
  vote(scores_by_column_, v, [&](std::size_t arc) {
    return Option{partners_[scores_by_column_.targets[arc]], scale * scores_by_column_.weight(arc)};
  });
}

std::span<const Swaps::Option> Swaps::options(Vertex u, float least) {
  collect_votes(u);
  const Vertex v = partners_[u];
  const float own = supports_[v];
  votes_[v] = 0;
  if (options_.size() <= voted_count_) options_.resize(voted_.size() + 1);
  std::size_t count = 0;
  for (const Vertex y : std::span(voted_).first(voted_count_)) {
    const float votes = std::exchange(votes_[y], 0);
    options_[count] = {y, votes - own - supports_[y]};
    count += static_cast<int>(options_[count].change > least) & static_cast<int>(votes != 0);
  }
  return std::span(options_).first(count);
}

/// Adds the row's common edges to the supports of their ends, or takes them away.
void Swaps::count_edges(Vertex u, float sign) {
  const Vertex v = partners_[u];
  for (auto arc = a_.offsets[u]; arc < a_.offsets[u + 1]; ++arc) {
    const Vertex x = a_.targets[arc];
    const auto image = b_.find(v, partners_[x]);
    if (image < 0) continue;
    const float odds = sign * along(arc, image);
    if (voters_[x]) supports_[v] += odds;
    if (voters_[u]) supports_[partners_[x]] += odds;
    if (sign < 0) weakened_.push_back(partners_[x]);
    table_.both += sign;
  }
  // Partners that were free may bring more edges than the table has counted.
  table_.b = std::max(table_.b, table_.both);
  work_ += lookup_cost * a_.degree(u);
}

std::span<const Vertex> Swaps::move(Vertex u, Vertex y) {
  const Pair pairs[] = {{u, y}, {holders_[y], partners_[u]}};
  weakened_.clear();
  for (const auto [row, target] : pairs) {
    if (row == no_vertex) continue;
    count_edges(row, -1);
    supports_[partners_[row]] = 0;
    holders_[std::exchange(partners_[row], no_vertex)] = no_vertex;
  }
  for (const auto [row, target] : pairs) {
    if (row == no_vertex) continue;
    partners_[row] = target;
    holders_[target] = row;
    supports_[target] = prior(row, target);
    count_edges(row, 1);
  }
  return weakened_;
}

double decisive_share(const Overlay& overlay, const Weighing& whole) {
  const Vertex size = overlay.problem.a.size();
  const Vertex stride = size / sampled_rows + 1;
  const float margin = decisive_margin * std::log(overlay.problem.b.size() + 1.0);
  const auto share = [&](Vertex least_common) {
    Swaps swaps(overlay, whole, least_common);
    double rows = 0;
    double decisive = -greatest_hubs / stride;
    for (Vertex u = 0; u < size; u += stride) {
      if (overlay.given[u]) continue;
      ++rows;
      decisive += swaps.support(swaps.partner(u)) > margin && swaps.options(u, -margin).empty();
    }
    return std::max(decisive, 0.0) / std::max(rows, 1.0);
  };
  return (share(0) + 2 * share(anchored)) / 3;
}

double median_margin(const Overlay& overlay, const Weighing& whole) {
  Swaps swaps(overlay, whole);
  const Vertex size = overlay.problem.a.size();
  std::vector<float> margins;
  for (Vertex u = 0; u < size; u += size / rows_for_median + 1) {
    float margin = swaps.support(swaps.partner(u));
    for (const auto option : swaps.options(u, -margin)) margin = std::min(margin, -option.change);
    margins.push_back(margin);
  }
  std::sort(margins.begin(), margins.end());
  return margins[margins.size() / 2];
}

}  // namespace corrmatch::judge
