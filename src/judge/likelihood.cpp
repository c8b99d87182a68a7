#include "judge/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace corrmatch::judge {
namespace {

/// Visiting all rows may take this many votes, and `votes_per_arc` more for each arc.
constexpr double affordable_votes = 5e7;
constexpr double votes_per_arc = 10;
/// A hub's votes cost at least this many times those of a vertex of mean degree.
constexpr double hub_cost = 25;
/// Rows that `decisive_share` looks at.
constexpr Vertex sampled_rows = 512;
/// Fewer where they would take more than this many votes.
constexpr double sampled_votes = 2e7;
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
  const Profile& profile = overlay.problem.profile;
  std::vector<bool> voters(a.size(), true);
  if (overlay.like_model()) return voters;
  std::vector<std::pair<double, Vertex>> hubs;
  double total = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    const double cost = static_cast<double>(a.degree(u)) * b.degree(overlay.matching[u]);
    total += 2 * cost;
    if (cost > hub_cost * profile.a.mean_degree * profile.b.mean_degree)
      hubs.emplace_back(2 * cost, u);
  }
  std::sort(hubs.begin(), hubs.end());
  for (; total > affordable_votes + votes_per_arc * a.arcs() && !hubs.empty(); hubs.pop_back()) {
    total -= hubs.back().first;
    voters[hubs.back().second] = false;
  }
  return voters;
}

}  // namespace

Likelihood::Likelihood(const Overlay& overlay, const Weighing& whole, Vertex least_common)
    : terms{Term{overlay.problem.a.skeleton, overlay.problem.b.skeleton}},
      overlay_(overlay),
      base_odds_(static_cast<float>(whole.table.log_odds_ratio() + whole.crowding)),
      grade_odds_(whole.grade_odds),
      uniform_(overlay.traits.grades == 1 && overlay.like_model()),
      voters_(choose_voters(overlay)),
      supports_(overlay.matching.size()) {
  const auto& [a, b] = terms[0];
  for (Vertex u = 0; u < a.size() && least_common > 0; ++u) {
    if (whole.common[u] < least_common) voters_[u] = false;
  }
  for (Vertex v = 0; v < b.size() && overlay.traits.grades > 1; ++v) {
    poll();
    for (const Vertex y : b.neighbours(v)) {
      reversed_grades_.push_back(overlay.traits.b.grade(b.find(y, v)));
    }
  }
  double total = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    poll_at(u);
    if (uniform_) total += supports_[u] = whole.common[u] * along(0, 0, 0);
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1] && !uniform_; ++arc) {
      if (overlay.image[arc] < 0) continue;
      const float worth = along(0, arc, overlay.image[arc]);
      total += worth;
      if (voters_[a.targets[arc]]) supports_[u] += worth;
    }
  }
  if (whole.table.both > 0) mean_odds_ = total / (2 * whole.table.both);
}

refine::Swaps<Likelihood> Likelihood::swaps(const Problem& problem) const {
  return {problem, *this, overlay_.matching, overlay_.prior.scale, supports_};
}

double decisive_share(const Overlay& overlay, const Weighing& whole) {
  const Vertex size = overlay.problem.a.size();
  const Profile& profile = overlay.problem.profile;
  const double votes = 2 * profile.a.mean_degree * profile.b.mean_degree;
  const Vertex stride =
      size / static_cast<Vertex>(std::clamp<double>(sampled_votes / votes, 4, sampled_rows)) + 1;
  const double margin = decisive_margin * std::log(overlay.problem.b.size() + 1.0);
  const auto share = [&](Vertex least_common) {
    const Likelihood likelihood(overlay, whole, least_common);
    auto swaps = likelihood.swaps(overlay.problem);
    double rows = 0;
    double decisive = -greatest_hubs / stride;
    for (Vertex u = 0; u < size; u += stride) {
      if (overlay.given[u]) continue;
      ++rows;
      decisive +=
          swaps.support(swaps.partner(u)) > margin && swaps.options(u, margin, true).empty();
    }
    return std::max(decisive, 0.0) / std::max(rows, 1.0);
  };
  return (share(0) + 2 * share(anchored)) / 3;
}

}  // namespace corrmatch::judge
