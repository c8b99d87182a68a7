#include "judge/swaps.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "graph/overlap.hpp"
#include "graph/random.hpp"
#include "graph/rows.hpp"

namespace corrmatch::judge {
namespace {
double knob(const char* n, double d) {
  const char* s = getenv(n);
  return s ? atof(s) : d;
}

constexpr float always = std::numeric_limits<float>::infinity();
/// Estimates stop improving at about this many sweeps.
const int most_sweeps = knob("SWEEPS", 48);
/// A row sleeps while its odds against all swaps exceed this many nats.
constexpr float settled = 6;
/// Swaps that are this many nats less likely than staying are ignored.
constexpr float negligible = 16;
/// A common edge always counts for something, however expected it is.
constexpr float least_odds = 0.2F;
/// A visit costs about as much as this many votes, beside its own.
constexpr std::int64_t visit_cost = 64;

/// The log odds ratio of a common edge.
class EdgeOdds {
 public:
  EdgeOdds(const Overlay& overlay, const Weighing& whole)
      : overlay_(overlay), base_(whole.table.log_odds_ratio()), table_(whole.grade_odds) {
    const Adjacency& b = overlay.problem.b.skeleton;
    uniform_ = overlay.traits.grades == 1 && overlay.problem.model_like;
    if (overlay.traits.grades == 1) return;
    reversed_.reserve(b.arcs());
    for (Vertex v = 0; v < b.size(); ++v) {
      for (const Vertex y : b.neighbours(v))
        reversed_.push_back(overlay.traits.b.grade(b.find(y, v)));
    }
  }

  /// Of the arc `in_a` on the arc `in_b`.
  float along(std::size_t in_a, std::size_t in_b) const {
    return graded(in_a, in_b, overlay_.traits.b.grade(in_b));
  }
  /// Of the arc `in_a` on the reverse of `in_b`.
  float against(std::size_t in_a, std::size_t in_b) const {
    return graded(in_a, in_b, reversed_.empty() ? 0 : reversed_[in_b]);
  }

 private:
  float graded(std::size_t in_a, std::size_t in_b, int grade_b) const {
    if (uniform_) return std::max(base_, least_odds);
    const Traits& traits = overlay_.traits;
    const float grades = table_[traits.a.grade(in_a) * traits.grades + grade_b];
    return std::max(base_ + grades - overlay_.expected(in_a, in_b), least_odds);
  }

  const Overlay& overlay_;
  float base_;
  const std::vector<float>& table_;
  std::vector<std::uint8_t> reversed_;
  bool uniform_ = false;
};

/// Marks the rows that vote. A hub's vote costs the product of its degrees, so the costliest are
/// left out until a sweep is affordable. Their edges then favour no partner, which is cautious.
std::vector<bool> choose_voters(const Overlay& overlay, double affordable) {
  const Problem& problem = overlay.problem;
  std::vector<bool> voters(problem.a.size(), true);
  if (problem.model_like) return voters;
  const double typical = std::max(mean_degree(problem.a.skeleton), mean_degree(problem.b.skeleton));
  std::vector<std::pair<double, Vertex>> hubs;
  double total = 0;
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    const double cost =
        2.0 * problem.a.skeleton.degree(u) * problem.b.skeleton.degree(overlay.matching[u]);
    total += cost;
    if (cost > 200 * typical * typical) hubs.emplace_back(cost, u);
  }
  std::sort(hubs.begin(), hubs.end());
  for (; total > affordable && !hubs.empty(); hubs.pop_back()) {
    total -= hubs.back().first;
    voters[hubs.back().second] = false;
  }
  return voters;
}

class Sampler {
 public:
  Sampler(const Overlay& overlay, const Weighing& whole, const Peers& peers, Vertex rivals,
          std::uint64_t seed)
      : overlay_(overlay),
        peers_(peers),
        a_(overlay.problem.a.skeleton),
        b_(overlay.problem.b.skeleton),
        odds_(overlay, whole),
        table_(whole.table),
        voters_(choose_voters(overlay, 5e7 + 20.0 * a_.arcs())),
        partner_(overlay.matching),
        holder_(inverse(partner_, b_.size())),
        rows_(a_.size()),
        support_(b_.size()),
        votes_(b_.size()),
        most_rivals_(rivals),
        random_(seed, 0x6a75646765) {
    const Adjacency& scores = overlay.problem.similarity;
    if (overlay.prior.scale > 0) {
      scores_by_column_ = make_rows(b_.size(), true, [&](const auto& emit) {
        for (Vertex u = 0; u < scores.size(); ++u) {
          for (auto arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
            emit(scores.targets[arc], u, scores.weight(arc));
          }
        }
      });
    }
    double total = 0;
    for (Vertex u = 0; u < a_.size(); ++u) {
      float support = prior(u, partner_[u]);
      for (auto arc = a_.offsets[u]; arc < a_.offsets[u + 1]; ++arc) {
        if (overlay.image[arc] < 0) continue;
        const float odds = odds_.along(arc, overlay.image[arc]);
        total += odds;
        if (overlay.problem.model_like || voters_[a_.targets[arc]]) support += odds;
      }
      support_[partner_[u]] = overlay.given[u] ? always : support;
    }
    mean_odds_ = table_.both > 0 ? total / (2 * table_.both) : 1;
    if (!overlay.problem.model_like || rivals > 0) return;
    // In the model, the likelihood ratios of a row's false partners sum to n on average.
    const float lone_a = -table_.log_missing_from_b();
    const float lone_b = -table_.log_missing_from_a();
    const float needed = std::log(b_.size()) + settled;
    for (Vertex u = 0; u < a_.size(); ++u) {
      rows_[u].wakes_below = needed + lone_a * a_.degree(u) + lone_b * b_.degree(partner_[u]);
    }
  }

  Posterior run() {
    Posterior posterior;
    posterior.among_peers.resize(a_.size());
    posterior.rivals.resize(most_rivals_ > 0 ? a_.size() : 0);
    const double arcs = a_.arcs() + b_.arcs();
    const double budget = knob("BUDGET", 1) * (std::min(2e6 + a_.size() * arcs, 6e7) + 2 * arcs);
    const double first_odds = table_.log_odds_ratio();
    const double temper = overlay_.problem.model_like ? 1 : knob("TEMPER", 1);
    const double em = knob("EM", 1);
    double total = 0;
    double typical_cost = 0;
    posterior.margin.resize(a_.size());
    for (int sweep = 0; sweep < most_sweeps && work_ < budget; ++sweep) {
      // Later sweeps count for more, because the first ones remember the optimum.
      const float weight = sweep + 1;
      beta_ = temper * std::max(0.1, 1 + em * (table_.log_odds_ratio() - first_odds) / mean_odds_);
      gather_loose();
      std::int64_t visits = 0;
      for (Vertex u = 0; u < a_.size(); ++u) {
        Row& row = rows_[u];
        if (support_[partner_[u]] < row.wakes_below &&
            (sweep == 0 || (sweep + u) % (1 + static_cast<int>(row.cost / typical_cost)) == 0)) {
          visit(u);
          if (sweep == 0) posterior.margin[u] = margin_;
          if (most_rivals_ > 0) note_rivals(u, posterior.rivals[u], weight);
          if (sweep > 0) step(u);
          ++visits;
        }
        posterior.among_peers[u] += weight * row.among_peers;
      }
      if (sweep == 0) typical_cost = 2.0 * work_ / std::max<std::int64_t>(visits, 1) + 1;
      if (sweep == 0) posterior.first = posterior.among_peers;
      work_ += a_.size();
      posterior.common_edges += weight * table_.both;
      total += weight;
      posterior.sweeps = sweep + 1;
      if (visits == 0) break;
    }
    posterior.beta = beta_;
    posterior.work = work_;
    posterior.common_edges /= total;
    for (float& sum : posterior.among_peers) sum /= total;
    for (std::size_t u = 0; u < posterior.rivals.size(); ++u) {
      const float scale =
          rows_[u].rival_mass > 0 ? (1 - posterior.among_peers[u]) / rows_[u].rival_mass : 0;
      for (Rival& rival : posterior.rivals[u]) rival.probability *= scale;
    }
    return posterior;
  }

 private:
  struct Row {
    float wakes_below = always;  ///< The row is visited while its support is less.
    float among_peers = 1;       ///< At its last visit.
    float cost = 0;              ///< Of its last visit.
    float rival_mass = 0;        ///< All that `note_rivals` saw.
  };

  /// A partner that the visited row could take, and the odds of that against staying.
  struct Option {
    Vertex partner;
    double odds;
  };

  float prior(Vertex u, Vertex v) const {
    return overlay_.prior.scale * similarity(overlay_.problem, u, v);
  }

  double odds_of(float change) const { return std::exp(std::min(beta_ * change, 80.0F)); }

  /// Lists the partners that are held so weakly that a row might take one without any vote.
  void gather_loose() {
    loose_.clear();
    double sum = 0;
    for (Vertex y = 0; y < b_.size(); ++y) {
      if (beta_ * support_[y] < negligible) loose_.push_back({y, sum += odds_of(-support_[y])});
    }
  }

  void vote(Vertex y, float amount) {
    touched_[count_] = y;
    count_ += votes_[y] == 0;
    votes_[y] += amount;
  }

  /// Makes room in `touched_` for so many more votes.
  void expect_votes(Vertex votes) {
    if (count_ + votes >= touched_.size()) touched_.resize(2 * (count_ + votes) + 1);
    work_ += votes;
  }

  /// Sums in `votes_[y]` the support that u would have at y, and y's holder at u's partner.
  void collect_votes(Vertex u) {
    const Vertex v = partner_[u];
    count_ = 0;
    for (auto arc = a_.offsets[u]; arc < a_.offsets[u + 1]; ++arc) {
      if (!voters_[a_.targets[arc]]) continue;
      const Vertex w = partner_[a_.targets[arc]];
      expect_votes(b_.degree(w) + 1);
      for (auto far = b_.offsets[w]; far < b_.offsets[w + 1]; ++far) {
        const float odds = odds_.against(arc, far);
        vote(b_.targets[far], odds);
        // A common edge between the two rows survives their swap, turned round.
        if (b_.targets[far] == v) vote(w, odds_.along(arc, far) + (voters_[u] ? odds : 0));
      }
    }
    for (auto arc = b_.offsets[v]; arc < b_.offsets[v + 1]; ++arc) {
      const Vertex z = holder_[b_.targets[arc]];
      if (z == no_vertex || !voters_[z]) continue;
      expect_votes(a_.degree(z));
      for (auto far = a_.offsets[z]; far < a_.offsets[z + 1]; ++far) {
        vote(partner_[a_.targets[far]], odds_.against(far, arc));
      }
    }
    if (overlay_.prior.scale == 0) return;
    const Adjacency& scores = overlay_.problem.similarity;
    expect_votes(scores.degree(u) + scores_by_column_.degree(v));
    for (auto arc = scores.offsets[u]; arc < scores.offsets[u + 1]; ++arc) {
      vote(scores.targets[arc], overlay_.prior.scale * scores.weight(arc));
    }
    for (auto arc = scores_by_column_.offsets[v]; arc < scores_by_column_.offsets[v + 1]; ++arc) {
      vote(partner_[scores_by_column_.targets[arc]],
           overlay_.prior.scale * scores_by_column_.weight(arc));
    }
  }

  /// Fills `options_`, `elsewhere_` and `total_`, and updates the row.
  void visit(Vertex u) {
    const std::int64_t before = work_;
    collect_votes(u);
    const Vertex v = partner_[u];
    const float own = support_[v];
    const float floor = most_rivals_ > 0 ? -80 : -negligible;
    options_.assign(1, {v, 1});
    double leaving = 0;
    double unvoted = loose_.empty() ? 0 : loose_.back().odds - odds_of(-own);
    double among_peers = peers_.contains(u, v) ? 1 : 0;
    const double other_peers = peers_.count(u) - among_peers;
    float best = -own;
    for (std::size_t i = 0; i < count_; ++i) {
      const Vertex y = touched_[i];
      const float votes = std::exchange(votes_[y], 0);
      const float change = votes - own - support_[y];
      if (y != v && change > best && !peers_.contains(u, y)) best = change;
      if (beta_ * change < floor || y == v || votes == 0) continue;
      options_.push_back({y, odds_of(change)});
      leaving += options_.back().odds;
      if (peers_.contains(u, y)) among_peers += options_.back().odds;
    }
    margin_ = -best;
    elsewhere_ = std::max(unvoted, 0.0) * odds_of(-own);
    leaving += elsewhere_;
    total_ = 1 + leaving;
    among_peers +=
        std::min(elsewhere_, other_peers * odds_of(-own - support_[overlay_.matching[u]]));

    work_ += visit_cost + 4 * std::ssize(options_);
    Row& row = rows_[u];
    row.among_peers = std::min(among_peers / total_, 1.0);
    row.cost = work_ - before;
    const float slack = -std::log(std::max(leaving, 1e-7)) - settled;
    row.wakes_below = slack > 0 ? own - slack / beta_ : always;
  }

  void note_rivals(Vertex u, std::vector<Rival>& rivals, float weight) {
    rows_[u].rival_mass += weight * elsewhere_ / total_;
    const std::size_t kept = 2 * static_cast<std::size_t>(most_rivals_) + 8;
    for (const auto [y, odds] : options_) {
      if (peers_.contains(u, y)) continue;
      const float probability = weight * odds / total_;
      rows_[u].rival_mass += probability;
      const auto same =
          std::find_if(rivals.begin(), rivals.end(), [y = y](Rival r) { return r.partner == y; });
      if (same != rivals.end()) {
        same->probability += probability;
      } else if (rivals.size() < kept) {
        rivals.push_back({y, probability});
      } else {
        Rival& least = *std::min_element(rivals.begin(), rivals.end(), [](Rival r, Rival s) {
          return r.probability < s.probability;
        });
        if (least.probability < probability) least = {y, probability};
      }
    }
  }

  /// Draws one of the swaps of the row just visited.
  void step(Vertex u) {
    double draw = random_.uniform() * total_;
    for (const auto [y, odds] : options_) {
      if ((draw -= odds) < 0) return move(u, y);
    }
    if (loose_.empty()) return;
    // The list is as old as the sweep, so a partner that is now held more firmly may refuse.
    const auto found =
        std::lower_bound(loose_.begin(), loose_.end() - 1, random_.uniform() * loose_.back().odds,
                         [](Option option, double sum) { return option.odds < sum; });
    const double listed = found->odds - (found == loose_.begin() ? 0 : found[-1].odds);
    if (random_.uniform() * listed < odds_of(-support_[found->partner])) move(u, found->partner);
  }

  void move(Vertex u, Vertex y) {
    const Vertex v = partner_[u];
    const Vertex x = holder_[y];
    if (y == v) return;
    release(u);
    if (x != no_vertex) release(x);
    place(u, y);
    if (x != no_vertex) place(x, v);
  }

  void release(Vertex u) {
    count_edges(u, -1);
    support_[partner_[u]] = 0;
    holder_[partner_[u]] = no_vertex;
    partner_[u] = no_vertex;
  }

  void place(Vertex u, Vertex v) {
    partner_[u] = v;
    holder_[v] = u;
    support_[v] = prior(u, v);
    rows_[u].wakes_below = always;
    count_edges(u, 1);
  }

  /// Adds the row's common edges to the supports of their ends, or takes them away.
  void count_edges(Vertex u, float sign) {
    const Vertex v = partner_[u];
    for (auto arc = a_.offsets[u]; arc < a_.offsets[u + 1]; ++arc) {
      const Vertex x = a_.targets[arc];
      const auto image = b_.find(v, partner_[x]);
      if (image < 0) continue;
      const float odds = sign * odds_.along(arc, image);
      if (voters_[x]) support_[v] += odds;
      if (voters_[u]) support_[partner_[x]] += odds;
      table_.both += sign;
      table_.b = std::max(table_.b, table_.both);
    }
    work_ += 4 * a_.degree(u);
  }

  const Overlay& overlay_;
  const Peers& peers_;
  const Adjacency& a_;
  const Adjacency& b_;
  const EdgeOdds odds_;
  Table table_;
  std::vector<bool> voters_;
  Adjacency scores_by_column_;
  Matching partner_;
  Matching holder_;
  std::vector<Row> rows_;
  std::vector<float> support_;  ///< For each vertex of B: the log odds that its holder has there.
  std::vector<float> votes_;
  std::vector<Vertex> touched_;
  std::size_t count_ = 0;  ///< Of `touched_`.
  std::vector<Option> options_;
  std::vector<Option> loose_;  ///< With running sums as odds.
  double elsewhere_ = 0;       ///< The odds of all swaps without a vote.
  double total_ = 1;
  double mean_odds_ = 1;
  float beta_ = 1;  ///< Scales all log odds, as the estimate of the noise changes.
  float margin_ = 0;
  std::int64_t work_ = 0;
  Vertex most_rivals_;
  Random random_;
};

}  // namespace

Posterior sample_swaps(const Overlay& overlay, const Weighing& whole, const Peers& peers,
                       Vertex rivals, std::uint64_t seed) {
  return Sampler(overlay, whole, peers, rivals, seed).run();
}

}  // namespace corrmatch::judge
