#include "engines/sprout/growth.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "control/team.hpp"
#include "model/worth.hpp"
#include "refine/votes.hpp"

namespace corrmatch::sprout {
namespace {

constexpr double patience = 2.5;  // The fall of the log ratio that a root is allowed at first.
// In children. Beyond it, more work needs more evidence in proportion.
constexpr double trial_effort = 400;
constexpr double strong_log_ratio = 9;    // A root above it is kept, from however high it fell.
constexpr std::size_t free_pairs = 4096;  // The size by which a true sprout has some likely pairs.
constexpr std::size_t pairs_per_likely = 200;  // A sprout that yields fewer is not worth its time.
// Likely pairs that show a true part, whatever the root is.
constexpr std::size_t sure_sprout = 128;
constexpr double least_sprout = 16;  // Likely pairs. Fewer give too few votes at any density.
// Votes that multiply the pairs so much have spread on their own.
constexpr std::size_t avalanche = 8;
// A sprout that has outgrown the graph has ended when a step adds less than this share of pairs.
constexpr double least_gain = 1.0 / 32;
// Votes that reach this share of the vertices have left only the ones with few edges.
constexpr double nearly_all = 0.75;
// Of the roots' children. More leads would only dilute the effort.
constexpr double most_root_entries = 1 << 20;

}  // namespace

Growth::Growth(const Problem& problem, double rho, const FeaturePair& features)
    : problem_(problem),
      model_(problem.a.skeleton, problem.b.skeleton, rho, features),
      sprout_(model_) {}

double Growth::sprout_bytes(const Problem& problem) {
  return 2e8 + 8 * static_cast<double>(problem.a.skeleton.arcs());
}

std::span<const Pair> Growth::guesses(std::size_t count) {
  if (!roots_) roots_.emplace(model_, sprout_.ratios());
  roots_->extend(count);
  return std::span(roots_->pairs()).first(std::min(count, roots_->pairs().size()));
}

/// Returns the least log ratio at which the sprout goes on.
double Growth::plant_guess(std::span<const Pair> roots) {
  sprout_.plant(roots);
  return std::min(sprout_.log_ratio(), strong_log_ratio) - patience;
}

Matching Growth::from_guess(std::span<const Pair> roots) { return cultivate(plant_guess(roots)); }

// The members of a team first try a guess each, until it dies or promises to spread.
Matching Growth::from_any(std::span<const Pair> guesses) {
  const std::size_t promising = std::min(first_try(), sure_sprout);
  const std::size_t turn = team::size() == 1 ? 1 : 4 * team::size();
  for (std::size_t first = 0; first < guesses.size(); first += turn) {
    std::vector<Pair> alive;
    const auto [begin, end] =
        team::share(static_cast<std::int64_t>(std::min(turn, guesses.size() - first)));
    for (const Pair root : guesses.subspan(first + begin, end - begin)) {
      if (turn == 1 || sprout_to(promising, plant_guess({&root, 1})).size() >= promising)
        alive.push_back(root);
    }
    for (const Pair root : team::pool(std::move(alive))) {
      Matching matching = from_guess({&root, 1});
      if (!matching.empty()) return matching;
    }
  }
  return {};
}

Matching Growth::from_leads(std::span<const Pair> leads) {
  if (leads.empty()) return {};
  Matching voted = refine::percolate(problem_, problem_.seeded(leads));
  if (is_mostly_right(voted)) return voted;
  const auto roots =
      static_cast<std::size_t>(most_root_entries / (1 + model_.a().mean * model_.b().mean)) + 1;
  sprout_.plant(leads.first(std::min(leads.size(), roots)));
  return cultivate(-std::numeric_limits<double>::infinity());
}

/// Whether the matching has half the common edges that the truth should have.
bool Growth::is_mostly_right(const Matching& matching) const {
  return 2 * static_cast<double>(worth(problem_, matching).overlap) >
         model_.a().kept * static_cast<double>(problem_.a.edges());
}

/// Extends the sprout until it has `wanted` likely pairs, and returns them. With fewer, it has
/// ended.
std::vector<Pair> Growth::sprout_to(std::size_t wanted, double least_log_ratio) {
  std::vector<Pair> likely = sprout_.likely_pairs();
  while (likely.size() < wanted &&
         sprout_.size() <= free_pairs + pairs_per_likely * likely.size() &&
         2 * static_cast<double>(sprout_.bytes()) < sprout_bytes(problem_)) {
    const bool grew = sprout_.extend(std::max<std::size_t>(4, sprout_.size() / 4));
    const double effort =
        std::log1p(static_cast<double>(sprout_.size()) * model_.common_children() / trial_effort);
    const double bar = std::min(least_log_ratio + effort, strong_log_ratio);
    if (sprout_.log_ratio() < bar && likely.size() < sure_sprout) return {};
    const std::size_t before = std::exchange(likely, sprout_.likely_pairs()).size();
    const bool fills_graph = sprout_.size() > static_cast<std::size_t>(problem_.a.size());
    const bool stalled = likely.size() <= (1 + least_gain) * before && before >= sure_sprout;
    if (!grew || (fills_graph && stalled)) break;
  }
  return likely;
}

/// Two votes meet often enough to spread from about n / (2 · common degree²) pairs.
std::size_t Growth::first_try() const {
  const double vertices = problem_.a.size();
  const double critical = vertices / (2 * std::pow(model_.common_children(), 2));
  return static_cast<std::size_t>(
      std::min(std::max(critical, least_sprout), vertices / avalanche + 1));
}

/// Tries the votes each time that the sprout's likely pairs have grown by half.
Matching Growth::cultivate(double least_log_ratio) {
  const auto vertices = static_cast<std::size_t>(problem_.a.size());
  for (std::size_t wanted = first_try();;) {
    const std::vector<Pair> likely =
        team::from_first([&] { return sprout_to(wanted, least_log_ratio); });
    if (likely.size() < first_try()) return {};
    Matching matching = refine::percolate(problem_, problem_.seeded(likely));
    const std::size_t matched = count_pairs(matching);
    const bool ended = likely.size() < wanted;
    if (matched >= nearly_all * vertices) return matching;
    if (matched >= vertices / avalanche && (ended || matched >= avalanche * likely.size())) {
      // A false sprout can be as large, but it is a bare tree.
      const double degree =
          2 * static_cast<double>(worth(problem_, matching).overlap) / static_cast<double>(matched);
      if (2 * degree > model_.common_children()) return matching;
    }
    if (ended) return {};
    wanted = likely.size() + likely.size() / 2 + 1;
  }
}

}  // namespace corrmatch::sprout
