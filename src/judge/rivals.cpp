// The constants separate true from false pairs in the margins that `bench/fit_trust.py` prints.
#include "judge/rivals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "graph/rows.hpp"
#include "model/channels.hpp"
#include "model/worth.hpp"
#include "refine/local_search.hpp"

namespace corrmatch::judge {
namespace {

/// Of what a pair holds. A match that keeps every pair then loses twice this share of its
/// objective, which is more than a mirror image does.
constexpr double discouragement = 0.15;

/// The nearby match is annealed between these temperatures, in common edges.
constexpr double first_temperature = 0.4;
constexpr double last_temperature = 0.1;
constexpr int sweeps = 12;
/// Each of its three stages may visit this many arcs: a few hundredths of a second.
constexpr std::int64_t stage_steps = 15'000'000;

/// Pairs of neighbouring rows that `patchiness` looks at, which puts its noise below the second.
constexpr int sampled_rows = 1000;
constexpr double patchiness_noise = 0.005;

/// Where patches are a share p of the disagreement, shape alone explains a loss of up to this many
/// times √p / (1 − p).
constexpr double loss_from_patches = 0.8;
/// Without patches, a false match beats the nearby one by less than both of these.
constexpr double chance_loss = 0.16;
constexpr double chance_nats = 0.75;

/// Below this reach, another match is a few local doubts, which the rows' confidences cover.
constexpr double least_reach = 0.25;
/// A rival loses less than this share of what the nearby match loses,
constexpr double rival_share = 0.15;
/// or less than this share, if it changes most rows and its loss could be the noise of the edges.
constexpr double noisy_rival_share = 0.6;
constexpr double noisy_deviations = 3;

/// The rows that `deciding_row` tries.
constexpr std::size_t strongest_rows = 32;

/// What each row of the matching holds of the objective.
std::vector<double> supports(const Problem& problem, const Matching& matching) {
  const Problem unseeded = problem.without_seeds();
  const refine::Swaps swaps(unseeded, unseeded.objective, matching);
  std::vector<double> held(matching.size());
  std::ranges::transform(matching, held.begin(), [&](Vertex v) { return swaps.support(v); });
  return held;
}

/// Sums of products of two rows' entries in A (0) and B (1).
using Products = std::array<std::array<double, 2>, 2>;

/// The sum of products of a − t b with itself.
double of_difference(const Products& p, double t) {
  return p[0][0] - t * (p[0][1] + p[1][0]) + t * t * p[1][1];
}

/// One layer of both graphs by the rows of A, with each graph's entries standardised.
class Aligned {
 public:
  Aligned(const Layer& a, const Layer& b, const Matching& matching, const Matching& owners)
      : graphs_{&a.out, &b.out}, matching_(matching), owners_(owners), scratch_(matching.size()) {
    const double pairs = static_cast<double>(matching.size()) * matching.size();
    for (const int side : {0, 1}) {
      double squares = 0;
      for (Vertex u = 0; u < std::ssize(matching); ++u) {
        for_each(side, u, [&](Vertex, double weight) {
          means_[side] += weight / pairs;
          squares += weight * weight / pairs;
        });
      }
      deviations_[side] = std::sqrt(std::max(squares - means_[side] * means_[side], 1e-30));
    }
  }

  /// The neighbour of `u` to which both graphs give the greatest weight times `sign`.
  Vertex closest(Vertex u, int sign, Random& random) const {
    std::pair<double, Vertex> best{-1e300, no_vertex};
    for_each(0, u, [&](Vertex x, double weight) {
      const double other = entry(*graphs_[1], matching_[u], matching_[x]);
      const double tie = weight / deviations_[0] + other / deviations_[1];
      best = std::max(best, {sign * tie * (1 + 1e-6 * random.uniform()), x});
    });
    return best.second;
  }

  /// Adds the products of the rows `u` and `x`, outside the columns of the pair `skipped`.
  void add_products(Vertex u, Vertex x, Pair skipped, Products& sums) {
    const double columns = static_cast<double>(scratch_.size()) - 2;
    for (const int first : {0, 1}) {
      double total = 0;
      for_each(first, u, [&](Vertex w, double weight) {
        if (w != skipped.a && w != skipped.b) total += scratch_[w] = weight;
      });
      for (const int second : {0, 1}) {
        double sum = means_[second] * (columns * means_[first] - total);
        for_each(second, x, [&](Vertex w, double weight) {
          if (w != skipped.a && w != skipped.b) sum += weight * (scratch_[w] - means_[first]);
        });
        sums[first][second] += sum / (deviations_[first] * deviations_[second]);
      }
      for_each(first, u, [&](Vertex w, double) { scratch_[w] = 0; });
    }
  }

 private:
  template <class Visit>
  void for_each(int side, Vertex u, const Visit& visit) const {
    for_each_arc(*graphs_[side], side == 0 ? u : matching_[u], [&](Vertex target, float weight) {
      const Vertex x = side == 0 ? target : owners_[target];
      if (x != no_vertex) visit(x, weight);
    });
  }

  std::array<const Adjacency*, 2> graphs_;
  const Matching& matching_;
  const Matching& owners_;
  std::array<double, 2> means_{};
  std::array<double, 2> deviations_{};
  std::vector<double> scratch_;
};

double patchiness_of_closest(const Problem& problem, const Matching& matching, int sign) {
  const Matching owners = inverse(matching, problem.b.size());
  Products between{};
  Products within{};
  Random random(0, 0);
  for (std::size_t layer = 0; layer < problem.a.layers.size(); ++layer) {
    Aligned aligned(problem.a.layers[layer], problem.b.layers[layer], matching, owners);
    for (int sample = 0; sample < sampled_rows; ++sample) {
      poll();
      const Vertex u = random.below(problem.a.size());
      const Vertex x = aligned.closest(u, sign, random);
      if (x == no_vertex) continue;
      aligned.add_products(u, x, {u, x}, between);
      for (const Vertex row : {u, x}) aligned.add_products(row, row, {u, x}, within);
    }
  }
  // Where one graph is the noisier, the difference is noise only at the right ratio of the two.
  double least = 1;
  for (int step = -35; step <= 35; ++step) {
    const double ratio = std::exp(0.02 * step);
    const double variance = std::max(of_difference(within, ratio) / 2, 1e-9 * within[0][0] + 1e-30);
    least = std::min(least, of_difference(between, ratio) / variance);
  }
  return std::clamp(least - patchiness_noise, 0.0, 0.99);
}

}  // namespace

Comparison::Comparison(const Overlay& overlay, const Weighing& whole, const Peers& peers)
    : overlay_(overlay),
      whole_(whole),
      peers_(peers),
      supports_(supports(overlay.problem, overlay.matching)) {
  const Problem& problem = overlay.problem;
  objective_ = worth(problem, overlay.matching).objective;
  const auto a = static_cast<double>(problem.a.edges());
  const auto b = static_cast<double>(problem.b.edges());
  shortfall_ = (problem.objective.weighted() ? std::sqrt(a * b) : std::min(a, b)) - objective_;
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    shortfall_ += problem.prior.evidence.score(u, overlay.matching[u]);
  }
  shortfall_ = std::max(shortfall_, 0.0) + 1;
}

Contender Comparison::with(Matching other) const {
  Contender result{std::move(other), std::vector<bool>(supports_.size())};
  const std::vector<double> theirs = supports(overlay_.problem, result.matching);
  double rows = 0;
  double free = 1e-9;
  double squares = 1e-9;
  for (Vertex u = 0; u < std::ssize(theirs); ++u) {
    const double held = overlay_.given[u] ? 0 : std::abs(supports_[u]);
    result.differs[u] = !peers_.contains(u, result.matching[u]);
    rows += result.differs[u] ? 1 : 0;
    result.reach += result.differs[u] ? held : 0;
    free += held;
    squares += (theirs[u] - supports_[u]) * (theirs[u] - supports_[u]);
  }
  result.reach /= free;
  const double lost = objective_ - worth(overlay_.problem, result.matching).objective;
  result.loss = lost / shortfall_ / std::max(result.reach, 1e-9);
  result.deviations = lost / std::sqrt(squares / 2);
  const double evidence = weigh(Overlay(overlay_, result.matching)).evidence();
  result.nats = (whole_.evidence() - evidence) / std::max(rows, 1.0);
  return result;
}

Matching Comparison::nearby(std::uint64_t seed) const {
  std::vector<ScoredPair> forbidden(supports_.size());
  for (Vertex u = 0; u < std::ssize(forbidden); ++u) {
    forbidden[u] = {u, overlay_.matching[u], -1 - std::abs(supports_[u])};
  }
  const Problem problem = overlay_.problem.with_evidence(forbidden);
  refine::LocalSearch search(problem, overlay_.matching);
  Random random(seed, 0);
  search.climb(stage_steps);
  const std::int64_t limit = search.steps() + stage_steps;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    search.sweep(std::lerp(first_temperature, last_temperature, 1.0 * sweep / sweeps), random,
                 limit);
  }
  search.climb(stage_steps);
  return search.matching();
}

std::vector<ScoredPair> discouraging(const Problem& problem, const Matching& matching) {
  const std::vector<double> held = supports(problem, matching);
  std::vector<ScoredPair> scores(held.size());
  for (Vertex u = 0; u < std::ssize(held); ++u) {
    scores[u] = {u, matching[u], -discouragement * std::abs(held[u])};
  }
  return scores;
}

Vertex Comparison::deciding_row(const Contender& rival) const {
  std::vector<ScoredPair> rows;
  for (Vertex u = 0; u < std::ssize(supports_); ++u) {
    if (rival.differs[u]) rows.push_back({u, rival.matching[u], supports_[u]});
  }
  sort_by_score(rows);
  rows.resize(std::min(rows.size(), strongest_rows));
  // What a row would lose by taking the rival's partner alone.
  const Problem unseeded = overlay_.problem.without_seeds();
  refine::Swaps swaps(unseeded, unseeded.objective, overlay_.matching);
  for (auto& [u, v, loss] : rows) {
    loss += swaps.support(v);
    for (const auto [partner, gain] : swaps.options(u, loss, true)) {
      if (partner == v) loss = -gain;
    }
  }
  return std::ranges::max(rows, {}, &ScoredPair::score).a;
}

double patchiness(const Problem& problem, const Matching& matching) {
  const double by_heaviest = patchiness_of_closest(problem, matching, 1);
  // A table of all pairs may hold distances, and then the lightest pairs are the close ones.
  if (!problem.objective.weighted() || !nearly_complete(problem)) return by_heaviest;
  return std::max(by_heaviest, patchiness_of_closest(problem, matching, -1));
}

bool is_patchy(const Problem& problem, const Matching& matching) {
  constexpr double most_of_noise = 0.03;
  return patchiness(problem, matching) > most_of_noise;
}

bool is_look_alike(const Contender& nearby, double patchiness) {
  if (nearby.reach == 0) return false;
  const double from_patches = loss_from_patches * std::sqrt(patchiness) / (1 - patchiness);
  return std::log1p(std::max(nearby.loss, 0.0)) < from_patches ||
         (nearby.loss < chance_loss && nearby.nats < chance_nats);
}

bool is_rival(const Contender& other, const Contender& nearby) {
  const bool noisy = other.reach > 0.5 && other.deviations < noisy_deviations;
  return other.reach >= least_reach &&
         other.loss < (noisy ? noisy_rival_share : rival_share) * nearby.loss;
}

bool is_far_behind(const Contender& other, const Contender& nearby) {
  return other.reach < least_reach || other.loss > noisy_rival_share * nearby.loss;
}

}  // namespace corrmatch::judge
