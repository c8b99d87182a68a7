#include "judge/absence.hpp"

#include <algorithm>
#include <cmath>

#include "graph/rows.hpp"
#include "refine/swaps.hpp"

namespace corrmatch::judge {
namespace {

constexpr float beyond_doubt = 0.995F;
/// A row that is trusted less tells nothing of its neighbours.
constexpr float least_voter = 0.05F;
/// A network's edges are not independent, so their log odds count only this much.
constexpr double network_temper = 0.6;
/// A vertex's best partners are listed, and the others are taken to share no edge with it.
constexpr std::size_t most_listed = 6;
/// The costliest voters are left out beyond this many votes, and `votes_per_arc` for each arc.
constexpr double affordable_votes = 2e7;
constexpr double votes_per_arc = 4;
/// The noise is estimated from so many rows.
constexpr Vertex sampled_rows = 200'000;
/// Rounds, and fewer where they would visit more listed pairs than this.
constexpr std::size_t most_rounds = 200;
constexpr std::size_t least_rounds = 12;
constexpr std::size_t affordable_pairs = 50'000'000;
/// Of the number of absences, from one round to the next.
constexpr double converged = 5e-4;

/// With a greater share of absences, the judge's own estimate of the noise is too high.
constexpr float notable_share = 0.01F;
constexpr int doubting_rounds = 4;

/// A search finds a few common edges for nearly any two absent vertices, but never many.
bool could_be_fitted(const Overlay& overlay, Vertex u) {
  constexpr int many = 8;
  const Adjacency& a = overlay.problem.a.skeleton;
  const auto common =
      std::count_if(overlay.image.begin() + a.offsets[u], overlay.image.begin() + a.offsets[u + 1],
                    [](std::int32_t arc) { return arc >= 0; });
  return common < many;
}

double bounded_exp(double x) { return std::exp(std::clamp(x, -100.0, 30.0)); }

/// How much likelier the two graphs' word on a pair of vertices is under the match than by chance.
struct Lifts {
  Lifts(const Overlay& overlay, const std::vector<float>& trust, const Matching& holders) {
    const Adjacency& a = overlay.problem.a.skeleton;
    const Adjacency& b = overlay.problem.b.skeleton;
    // A little of each kind keeps the logarithms finite.
    Table table{.pairs = 4, .a = 2, .b = 2, .both = 1};
    rows = std::accumulate(trust.begin(), trust.end(), 0.0);
    const Vertex stride = a.size() / sampled_rows + 1;
    for (Vertex u = stride - 1; u < a.size(); u += stride) {
      const double share = static_cast<double>(stride) * trust[u];
      for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
        const double weight = share * trust[a.targets[arc]];
        table.a += weight;
        table.both += overlay.image[arc] >= 0 ? weight : 0;
      }
      for (const Vertex y : b.neighbours(overlay.matching[u]))
        table.b += holders[y] == no_vertex ? 0 : share * trust[holders[y]];
    }
    table.pairs = std::max(table.pairs + rows * rows, table.a + table.b - table.both + 1);
    const auto lift = [&](double cell, double row, double column) {
      return cell * table.pairs / (row * column);
    };
    const double not_a = table.pairs - table.a;
    const double not_b = table.pairs - table.b;
    neither = lift(not_a - table.b + table.both, not_a, not_b);
    both = lift(table.both, table.a, table.b) / neither;
    only_a = lift(table.a - table.both, table.a, not_b) / neither;
    only_b = lift(table.b - table.both, not_a, table.b) / neither;
  }

  double rows = 0;
  double neither;
  double both;  ///< Relative to `neither`, as the next two are.
  double only_a;
  double only_b;
};

/// The vertices of one graph that no sure row holds.
struct Side {
  std::vector<Vertex> open;
  std::vector<double> unvoted;  ///< Its factor of the log likelihood ratio of any pair.
  std::vector<double> free;     ///< The probability that it is absent.
  std::vector<double> demand;   ///< The sum of the odds of its listed pairs.
};

class Absence {
 public:
  Absence(const Overlay& overlay, const std::vector<float>& trusted)
      : overlay_(overlay),
        problem_(overlay.problem),
        trust_(trusted),
        holders_(inverse(overlay.matching, problem_.b.size())),
        lifts_(overlay, trusted, holders_),
        temper_(problem_.profile.random ? 1 : network_temper) {
    for (Vertex u = 0; u < problem_.a.size(); ++u) {
      if (trust_[u] < beyond_doubt) a_.open.push_back(u);
    }
    for (Vertex v = 0; v < problem_.b.size() - problem_.stand_ins; ++v) {
      if (holders_[v] == no_vertex || trust_[holders_[v]] < beyond_doubt) b_.open.push_back(v);
    }
  }

  Absences run() && {
    if (!a_.open.empty()) list_pairs();
    propagate();
    Absences result{std::vector<float>(problem_.a.size()), std::vector<float>(problem_.b.size())};
    for (std::size_t i = 0; i < a_.open.size(); ++i)
      result.a[a_.open[i]] = static_cast<float>(a_.free[i]);
    for (std::size_t j = 0; j < b_.open.size(); ++j)
      result.b[b_.open[j]] = static_cast<float>(b_.free[j]);
    return result;
  }

 private:
  struct Listed {
    Vertex column;    ///< A position in `b_.open`.
    double ratio;     ///< Of the likelihood.
    double odds = 0;  ///< As its row sees them.
  };

  /// For each row of the match, the open neighbours of its partner. Sets `voters_`.
  Adjacency ballots() {
    const Adjacency& a = problem_.a.skeleton;
    voters_ = trust_;
    Adjacency lists = make_rows(a.size(), false, [&](const auto& emit) {
      for (Vertex j = 0; j < std::ssize(b_.open); ++j) {
        for (const Vertex y : problem_.b.skeleton.neighbours(b_.open[j])) {
          if (holders_[y] != no_vertex) emit(holders_[y], j, 1.0F);
        }
      }
    });
    std::vector<double> costs(a.size());
    for (const Vertex u : a_.open) {
      for (const Vertex x : a.neighbours(u)) costs[x] += lists.degree(x);
    }
    double total = 0;
    for (Vertex x = 0; x < a.size(); ++x) {
      if (voters_[x] < least_voter) voters_[x] = 0;
      total += voters_[x] > 0 ? costs[x] : 0;
    }
    const double affordable = affordable_votes + votes_per_arc * static_cast<double>(a.arcs());
    if (total <= affordable) return lists;
    for (const Vertex x : by_degree(a)) {
      if (total > affordable && std::exchange(voters_[x], 0) > 0) total -= costs[x];
    }
    return lists;
  }

  static double blend(double trust, double lift) { return 1 - trust + trust * lift; }

  /// Pairs that neither graph joins favour any partner by the common edges that it should have. In
  /// a network that number follows the vertex's own degree.
  void weigh_unvoted(Side& side, const Adjacency& graph, double lone, const auto& voter) const {
    const double voters = std::accumulate(voters_.begin(), voters_.end(), 0.0);
    for (const Vertex u : side.open) {
      double sum = problem_.profile.random ? voters * std::log(lifts_.neither) / 2 : 0;
      for (const Vertex x : graph.neighbours(u)) {
        const double trust = voter(x);
        if (trust == 0) continue;
        sum +=
            std::log(blend(trust, lone)) + (problem_.profile.random ? 0 : trust * (1 - lone) / 2);
      }
      side.unvoted.push_back(temper_ * sum);
    }
  }

  void list_pairs() {
    const Adjacency& a = problem_.a.skeleton;
    const Adjacency lists = ballots();
    weigh_unvoted(a_, a, lifts_.only_a, [&](Vertex x) { return voters_[x]; });
    weigh_unvoted(b_, problem_.b.skeleton, lifts_.only_b,
                  [&](Vertex y) { return holders_[y] == no_vertex ? 0 : voters_[holders_[y]]; });
    const Matching positions = inverse(b_.open, problem_.b.size());
    const PairScores& evidence = problem_.prior.evidence;
    const double mean = problem_.profile.a.mean_degree;
    refine::SparseSums sums(static_cast<Vertex>(b_.open.size()));
    std::vector<Vertex> nominees;
    std::vector<std::pair<double, Vertex>> row;
    for (std::size_t i = 0; i < a_.open.size(); ++i) {
      poll_at(static_cast<std::int64_t>(i));
      const Vertex u = a_.open[i];
      for (const Vertex x : a.neighbours(u)) {
        const double trust = voters_[x];
        if (trust == 0) continue;
        const double rarity = problem_.profile.random ? 1 : mean * mean / a.degree(u) / a.degree(x);
        const double vote = std::log(blend(trust, std::max(lifts_.both * rarity, 1.0)) /
                                     blend(trust, lifts_.only_a) / blend(trust, lifts_.only_b));
        for (const Vertex j : lists.neighbours(x)) sums.add(j, temper_ * vote);
      }
      nominees.clear();
      evidence.nominate(u, nominees);
      for (const Vertex v : nominees) {
        if (positions[v] != no_vertex) sums.add(positions[v], 0);
      }
      row.clear();
      for (const Vertex j : sums.touched()) {
        const double prior = overlay_.prior.scale * evidence.score(u, b_.open[j]);
        row.emplace_back(a_.unvoted[i] + b_.unvoted[j] + sums[j] + prior, j);
      }
      sums.clear();
      const auto last =
          row.begin() + static_cast<std::ptrdiff_t>(std::min(row.size(), most_listed));
      std::partial_sort(row.begin(), last, row.end(), std::greater());
      for (auto pair = row.begin(); pair != last; ++pair)
        listed_.push_back({pair->second, bounded_exp(pair->first)});
      ends_.push_back(listed_.size());
    }
    for (Side* side : {&a_, &b_})
      std::ranges::transform(side->unvoted, side->unvoted.begin(), bounded_exp);
  }

  /// One round. A pair has `fugacity` times its likelihood ratio, against 1 for two absences.
  void update(double fugacity) {
    const auto offer = [&](const Side& side) {
      return fugacity *
             std::inner_product(side.free.begin(), side.free.end(), side.unvoted.begin(), 0.0);
    };
    const double from_b = offer(b_);
    double from_a = offer(a_);
    std::array<double, most_listed> weights{};
    for (std::size_t i = 0; i < a_.open.size(); ++i) {
      const std::span row(listed_.data() + ends_[i], listed_.data() + ends_[i + 1]);
      for (std::size_t k = 0; k < row.size(); ++k) {
        const auto [j, ratio, odds] = row[k];
        weights[k] =
            fugacity * ratio / (1 + std::max(b_.demand[j] - odds, 0.0) + b_.unvoted[j] * from_a);
      }
      const double alone = 1 + a_.unvoted[i] * from_b;
      const double total = std::accumulate(weights.begin(), weights.begin() + std::ssize(row), 0.0);
      for (std::size_t k = 0; k < row.size(); ++k) {
        // Greater odds would leave no precision in the sums that they are taken from again.
        const double odds =
            std::min(fugacity * row[k].ratio / (alone + (total - weights[k])), 1e11);
        b_.demand[row[k].column] += odds - std::exchange(row[k].odds, odds);
      }
      a_.free[i] = 1 / (alone + total);
    }
    from_a = offer(a_);
    for (std::size_t j = 0; j < b_.open.size(); ++j)
      b_.free[j] = 1 / (1 + std::max(b_.demand[j], 0.0) + b_.unvoted[j] * from_a);
  }

  void propagate() {
    const double size = problem_.a.size();
    const double surplus = problem_.b.size() - problem_.stand_ins - size;
    a_.free.assign(a_.open.size(), 0.5);
    b_.free.assign(b_.open.size(), 1);
    b_.demand.resize(b_.open.size());
    double absent = (size - lifts_.rows) / 2;
    const std::size_t rounds =
        std::clamp(affordable_pairs / (listed_.size() + 1), least_rounds, most_rounds);
    for (std::size_t round = 0; round < rounds && !a_.open.empty(); ++round) {
      const double fugacity = (size - absent + 1) / ((absent + 0.1) * (absent + surplus + 0.1));
      update(fugacity);
      update(fugacity);
      const double before = std::exchange(absent, std::reduce(a_.free.begin(), a_.free.end()));
      if (hurried() || (round > 4 && std::abs(absent - before) < converged * (absent + 1))) break;
    }
  }

  const Overlay& overlay_;
  const Problem& problem_;
  const std::vector<float>& trust_;
  Matching holders_;
  Lifts lifts_;
  double temper_;
  std::vector<float> voters_;  ///< The trust of the rows that vote, and otherwise 0.
  Side a_;
  Side b_;
  std::vector<Listed> listed_;
  std::vector<std::size_t> ends_{0};  ///< Of each open row's part of `listed_`.
};

}  // namespace

Absences find_absences(const Overlay& overlay, std::vector<float> trusted) {
  const Problem& problem = overlay.problem;
  Absences result = Absence(overlay, trusted).run();
  const auto size = static_cast<float>(trusted.size());
  if (problem.profile.random &&
      std::reduce(result.a.begin(), result.a.end()) > 3 + notable_share * size) {
    // Absent vertices were fitted to each other, and their edges passed for noise. Each round
    // doubts more of those rows, which lowers the noise, which exposes more.
    for (Vertex u = 0; u < problem.a.size(); ++u) {
      if (!overlay.given[u] && could_be_fitted(overlay, u))
        trusted[u] = std::min(trusted[u], 0.99F);
    }
    std::vector<float> trust = trusted;
    for (int round = 0; round < doubting_rounds && !hurried(); ++round) {
      for (std::size_t u = 0; u < trust.size(); ++u)
        trust[u] = std::min(trusted[u], 1 - result.a[u]);
      result = Absence(overlay, trust).run();
    }
    return result;
  }
  for (Vertex u = 0; u < problem.a.size(); ++u) {
    for (float* absent : {&result.a[u], &result.b[overlay.matching[u]]})
      *absent = std::min(*absent, 1 - trusted[u]);
  }
  return result;
}

Absences unknown_absences(const Problem& problem) {
  const Vertex size_b = problem.b.size() - problem.stand_ins;
  const auto seeds = static_cast<float>(problem.seeds.size());
  const float present = (static_cast<float>(problem.a.size()) - seeds) / 2;
  Absences result{std::vector(problem.a.size(), 0.5F),
                  std::vector(problem.b.size(),
                              1 - present / std::max(static_cast<float>(size_b) - seeds, 1.0F))};
  for (const auto [u, v] : problem.seeds) result.a[u] = result.b[v] = 0;
  return result;
}

}  // namespace corrmatch::judge
