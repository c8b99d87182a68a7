#include "judge/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/random.hpp"
#include "judge/likelihood.hpp"
#include "model/channels.hpp"

namespace corrmatch::judge {
namespace {

constexpr float always = std::numeric_limits<float>::infinity();
/// Estimates stop improving at about this many sweeps.
constexpr int most_sweeps = 48;
/// A row sleeps while its odds against all swaps exceed this many nats.
constexpr float settled = 6;
/// Swaps that are this many nats less likely than staying are ignored, except as alternatives.
constexpr float negligible = 14;
/// Odds are kept within this many nats, which single precision holds.
constexpr float extreme = 80;
/// A match that melts under sampling keeps this much of its log odds.
constexpr double least_beta = 0.1;
/// A visit, and each exponential in it, cost about as much as this many votes.
constexpr std::int64_t visit_cost = 44;
constexpr std::int64_t option_cost = 4;

/// The votes after which no new sweep starts. They follow the engines' own cost: vertices times
/// arcs on small graphs, and linear on large ones.
double budget(const Problem& problem) {
  const double arcs = problem.a.skeleton.arcs() + problem.b.skeleton.arcs();
  return std::min(3e5 + 1.5 * problem.a.size() * arcs, 4e7) + 3 * arcs;
}

/// The first sweep looks at every row, unless that takes more votes than this. It would be cubic on
/// a table of all pairs.
double first_budget(const Problem& problem) {
  return 2e9 + 60.0 * (problem.a.skeleton.arcs() + problem.b.skeleton.arcs());
}
/// It takes the rows in so many interleaved passes, so that any start of it is a fair sample.
constexpr std::size_t passes = 16;

/// The log likelihood ratio of each row's pair, where false partners are independent of it. Empty
/// in a network. In a table of all pairs, the weights alone say it.
std::vector<float> independent_ratios(const Overlay& overlay, const Weighing& whole) {
  if (overlay.like_model()) return whole.ratios;
  if (!has_random_weights(overlay.problem)) return {};
  const Adjacency& a = overlay.problem.a.skeleton;
  const Traits& traits = overlay.traits;
  std::vector<float> ratios(a.size());
  for (Vertex u = 0; u < a.size(); ++u) {
    for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
      if (const auto image = overlay.image[arc]; image >= 0)
        ratios[u] += whole.grade_odds[traits.a.grade(arc) * traits.grades + traits.b.grade(image)];
    }
  }
  return ratios;
}

class Sampler {
 public:
  Sampler(const Overlay& overlay, const Weighing& whole, const Peers& peers, Vertex others,
          std::uint64_t seed)
      : overlay_(overlay),
        peers_(peers),
        likelihood_(overlay, whole),
        swaps_(likelihood_.swaps(overlay.problem)),
        table_(whole.table),
        rows_(overlay.problem.a.size()),
        is_watched_(overlay.problem.b.size()),
        most_others_(others),
        random_(seed, 0) {
    // In the model, the likelihood ratios of a row's false partners sum to n on average.
    const float needed = std::log(overlay.problem.b.size()) + settled;
    const std::vector<float> ratios =
        others == 0 ? independent_ratios(overlay, whole) : std::vector<float>();
    for (Vertex y = 0; y < overlay.problem.b.size(); ++y) {
      const Vertex u = swaps_.owner(y);
      const float slack = !ratios.empty() && u != no_vertex ? ratios[u] - needed : 0;
      if (slack > 0) {
        rows_[u].wakes_below = swaps_.support(y) - slack;
      } else {
        watch(y);
      }
    }
    posterior_.others.resize(others > 0 ? rows_.size() : 0);
  }

  Posterior run() && {
    const double first_odds = table_.log_odds_ratio();
    double total = 0;
    for (int number = 0; number < most_sweeps && work() < budget(overlay_.problem); ++number) {
      // Later sweeps count for more, because the first ones remember the optimum.
      const float weight = number + 1;
      const double drift = table_.log_odds_ratio() - first_odds;
      beta_ = std::max(least_beta, 1 + drift / likelihood_.mean_odds());
      gather_loose();
      const std::int64_t visits = number == 0 ? look() : sweep(number, weight);
      add_doubts(weight);
      posterior_.common_edges += weight * table_.both;
      total += weight;
      if (visits == 0 || swaps_.should_end()) break;
      if (number == 0) usual_cost_ = 2.0 * work() / visits;
    }
    posterior_.common_edges /= total;
    posterior_.among_peers.reserve(rows_.size());
    for (const Row& row : rows_)
      posterior_.among_peers.push_back(std::max(1 - row.doubt / total, 0.0));
    for (std::size_t u = 0; u < posterior_.others.size(); ++u) {
      const double seen = std::max(rows_[u].other_mass, std::numeric_limits<float>::min());
      for (Alternative& other : posterior_.others[u])
        other.probability *= rows_[u].doubt / total / seen;
    }
    return std::move(posterior_);
  }

 private:
  struct Row {
    float wakes_below = always;  ///< The row is visited while its support is less.
    float outside = 0;           ///< At its last visit, the chance of a partner that is no peer.
    float doubt = 0;             ///< The weighted sum of that over the sweeps.
    float cost = 0;              ///< Of its last visit.
    float other_mass = 0;        ///< All that `note_others` saw.
  };

  /// A partner that the visited row could take, and the odds of that against staying.
  struct Choice {
    Vertex partner;
    double odds;
  };

  std::int64_t work() const { return work_ + swaps_.steps(); }

  double odds_of(double change) const {
    return std::exp(std::min(beta_ * static_cast<float>(change), extreme));
  }

  void watch(Vertex y) {
    if (!is_watched_[y]) watched_.push_back(y);
    is_watched_[y] = true;
  }

  bool awake(Vertex y) const {
    return swaps_.owner(y) != no_vertex && swaps_.support(y) < rows_[swaps_.owner(y)].wakes_below;
  }

  /// Visits the rows that are awake, moves none, and returns how many. Those for which there is no
  /// time get the mean doubt of the others.
  std::int64_t look() {
    std::int64_t visits = 0;
    double doubt = 1;
    for (std::size_t pass = 0; pass < passes; ++pass) {
      for (std::size_t i = pass; i < watched_.size(); i += passes) {
        if (!awake(watched_[i])) continue;
        const Vertex u = swaps_.owner(watched_[i]);
        if (swaps_.should_end() || work() > first_budget(overlay_.problem)) {
          rows_[u].outside = static_cast<float>(doubt / static_cast<double>(visits + 1));
          continue;
        }
        visit(u, 1);
        doubt += rows_[u].outside;
        ++visits;
      }
    }
    return visits;
  }

  /// Lets the rows that are awake move, and returns how many. A costly one is visited less often.
  std::int64_t sweep(int number, float weight) {
    std::int64_t visits = 0;
    for (std::size_t i = 0, count = watched_.size(); i < count && !swaps_.should_end(); ++i) {
      if (!awake(watched_[i])) continue;
      const Vertex u = swaps_.owner(watched_[i]);
      if ((number + i) % static_cast<std::size_t>(1 + rows_[u].cost / usual_cost_) != 0) continue;
      visit(u, weight);
      move(u, draw(u));
      ++visits;
    }
    return visits;
  }

  void add_doubts(float weight) {
    for (const Vertex y : watched_) {
      const Vertex u = swaps_.owner(y);
      if (u != no_vertex) rows_[u].doubt += weight * rows_[u].outside;
    }
    work_ += option_cost * std::ssize(watched_);
  }

  /// Lists the partners that are held so weakly that a row might take one without any vote.
  void gather_loose() {
    loose_.clear();
    double sum = 0;
    for (const Vertex y : watched_) {
      const float support = swaps_.support(y);
      if (beta_ * support < negligible) loose_.push_back({y, sum += odds_of(-support)});
    }
  }

  /// Fills `choices_`, `elsewhere_` and `total_`, and updates the row.
  void visit(Vertex u, float weight) {
    const std::int64_t before = work();
    const Vertex v = swaps_.partner(u);
    const float own = swaps_.support(v);
    choices_.assign(1, {v, 1});
    double leaving = 0;
    double outside = peers_.contains(u, v) ? 0 : 1;
    const double other_peers = peers_.count(u) - 1 + outside;
    for (const auto [y, change] :
         swaps_.options(u, (most_others_ > 0 ? extreme : negligible) / beta_, true)) {
      choices_.push_back({y, odds_of(change)});
      leaving += choices_.back().odds;
      if (!peers_.contains(u, y)) outside += choices_.back().odds;
    }
    const double unvoted = loose_.empty() ? 0 : loose_.back().odds - odds_of(-own);
    elsewhere_ = std::max(unvoted, 0.0) * odds_of(-own);
    const double to_peers = other_peers * odds_of(-own - swaps_.support(overlay_.matching[u]));
    outside += std::max(elsewhere_ - to_peers, 0.0);
    leaving += elsewhere_;
    total_ = 1 + leaving;

    work_ += visit_cost + option_cost * std::ssize(choices_);
    Row& row = rows_[u];
    row.outside = outside / total_;
    row.cost = work() - before;
    const float slack = -std::log(leaving + std::exp(-negligible)) - settled;
    row.wakes_below = slack > 0 ? own - slack / beta_ : always;
    if (most_others_ > 0) note_others(u, weight);
  }

  /// Keeps some more others than were asked for, since their order changes between visits.
  void note_others(Vertex u, float weight) {
    std::vector<Alternative>& others = posterior_.others[u];
    rows_[u].other_mass += weight * elsewhere_ / total_;
    const auto less_likely = [](Alternative r, Alternative s) {
      return r.probability < s.probability;
    };
    for (const Choice choice : choices_) {
      if (peers_.contains(u, choice.partner)) continue;
      const Alternative other{choice.partner, static_cast<float>(weight * choice.odds / total_)};
      rows_[u].other_mass += other.probability;
      const auto same = std::find_if(others.begin(), others.end(),
                                     [&](Alternative r) { return r.partner == other.partner; });
      if (same != others.end()) {
        same->probability += other.probability;
      } else if (std::ssize(others) < 2 * (most_others_ + std::int64_t{4})) {
        others.push_back(other);
      } else {
        Alternative& least = *std::min_element(others.begin(), others.end(), less_likely);
        least = std::max(least, other, less_likely);
      }
      work_ += std::ssize(others);
    }
  }

  /// A new partner for the row just visited, or its present one.
  Vertex draw(Vertex u) {
    double rest = random_.uniform() * total_;
    for (const auto [y, odds] : choices_) {
      rest -= odds;
      if (rest < 0) return y;
    }
    const Vertex present = choices_.front().partner;
    if (loose_.empty()) return present;
    const auto found =
        std::lower_bound(loose_.begin(), loose_.end() - 1, random_.uniform() * loose_.back().odds,
                         [](Choice choice, double sum) { return choice.odds < sum; });
    // The list is as old as the sweep, so a partner that is now held more firmly may refuse.
    const double listed = found->odds - (found == loose_.begin() ? 0 : found[-1].odds);
    const double nats = by_attributes(u, found->partner) - swaps_.support(found->partner);
    return random_.uniform() * listed < odds_of(nats) ? found->partner : present;
  }

  /// What the attributes take from a swap that was drawn without them.
  double by_attributes(Vertex u, Vertex y) const {
    const Prior& prior = overlay_.problem.prior;
    if (!prior.attributes) return 0;
    const Vertex x = swaps_.owner(y);
    const float other = x == no_vertex ? 0 : prior.evidence.score(x, swaps_.partner(u));
    return std::min(overlay_.prior.scale * (prior.evidence.score(u, y) + other), 0.0);
  }

  void move(Vertex u, Vertex y) {
    if (y == swaps_.partner(u)) return;
    for (const Vertex row : {u, swaps_.owner(y)}) {
      if (row != no_vertex) rows_[row].wakes_below = always;
    }
    watch(y);
    weakened_.clear();
    swaps_.move(u, y, [&](Vertex far, int sign) {
      table_.both += sign;
      if (sign < 0) weakened_.push_back(far);
    });
    // Partners that were free may bring more edges than the table has counted.
    table_.b = std::max(table_.b, table_.both);
    for (const Vertex weakened : weakened_) {
      if (awake(weakened)) watch(weakened);
    }
  }

  const Overlay& overlay_;
  const Peers& peers_;
  Likelihood likelihood_;
  refine::Swaps<Likelihood> swaps_;
  Table table_;  ///< Of the present sample.
  Posterior posterior_;
  std::vector<Row> rows_;
  std::vector<bool> is_watched_;
  std::vector<Vertex>
      watched_;                ///< The vertices of B that have been free, or held by a waking row.
  std::vector<Choice> loose_;  ///< With running sums as odds.
  std::vector<Choice> choices_;
  std::vector<Vertex> weakened_;
  double elsewhere_ = 0;  ///< The odds of all swaps without a vote.
  double total_ = 1;
  double usual_cost_ = 1;
  float beta_ = 1;  ///< Scales all log odds, as the estimate of the noise changes.
  std::int64_t work_ = 0;
  Vertex most_others_;
  Random random_;
};

}  // namespace

Posterior sample_posterior(const Overlay& overlay, const Weighing& whole, const Peers& peers,
                           Vertex others, std::uint64_t seed) {
  return Sampler(overlay, whole, peers, others, seed).run();
}

}  // namespace corrmatch::judge
