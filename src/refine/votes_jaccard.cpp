// Each free vertex of A tallies its votes and offers itself to its few closest partners. The offers
// are then accepted in order. A vertex next to great hubs counts only a bounded number of their
// votes, and looks the rest up for its finalists, so a round is linear in the edges.
#include "refine/votes_jaccard.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <tuple>

#include "control/team.hpp"
#include "graph/matching.hpp"
#include "graph/random.hpp"
#include "numeric/steps.hpp"
#include "refine/vote_counter.hpp"

namespace corrmatch::refine {
namespace {

constexpr std::size_t offers_each = 4;      // Later rounds serve a vertex that loses all of them.
constexpr std::size_t finalists_each = 12;  // Scored exactly when not all votes were counted.
constexpr double votes_per_round = 2e8;     // Shared among the vertices. Most use far less.
constexpr double growing_share = 0.25;      // Of those, in the many rounds of `Order::surest`.
constexpr std::size_t least_votes = 120;    // That a vertex may count, however large the graph.
constexpr std::size_t lone_discount = 40;   // One ballot's nominees all tie, so a sample will do.
constexpr std::size_t least_lone_votes = 500;
constexpr float doubt = 1;             // Added to the union, so that a few votes are not certain.
constexpr float least_margin = 0.03F;  // Pairs below it are mostly wrong.
// The share of the runner-up's agreement that `Order::surest` deducts.
constexpr float rivalry = 0.7F;
constexpr std::int64_t block_size = 128;  // Vertices that a thread takes at once.

// From this many free vertices, so many take part in a growing round, with so many votes each.
constexpr std::size_t crowd = 50'000;
constexpr std::size_t least_kept = 500;
constexpr std::size_t kept_per_wanted = 2;
constexpr std::size_t most_votes_in_crowd = 10'000;

struct Offer {
  float agreement = 0;
  std::uint32_t lot = 0;  ///< Breaks ties, differently for each vertex, so that twins spread out.
  Vertex a = no_vertex;
  Vertex b = no_vertex;
  float votes = 0;

  bool operator<(const Offer& other) const {
    return std::tie(other.agreement, other.lot, other.a, other.b) < std::tie(agreement, lot, a, b);
  }
};

/// Sorts offers that consist of a few sorted runs.
void merge_runs(std::vector<Offer>& offers) {
  for (bool merged = true; merged;) {
    merged = false;
    for (auto first = offers.begin(); first != offers.end();) {
      const auto middle = std::is_sorted_until(first, offers.end());
      const auto last = std::is_sorted_until(middle, offers.end());
      std::inplace_merge(std::exchange(first, last), middle, last);
      merged = merged || middle != last;
    }
  }
}

/// A row of B. Each of its entries receives the worth of an arc of this `weight` on it.
struct Ballot {
  const Adjacency* rows = nullptr;
  Vertex row = 0;
  float weight = 0;

  std::size_t size() const { return rows->degree(row); }
  auto votes() const { return Objective::laid_on(weight, *rows); }
};

class Election {
 public:
  Election(const Problem& problem, const Matching& voters, const Matching& fixed, Order order,
           int round, std::size_t wanted)

      : problem_(problem),
        voters_(voters),
        order_(order),
        least_(order == Order::surest ? least_margin : 0),
        salt_(scramble(round)),
        free_b_(problem.b.size()) {
    const Matching voters_b = inverse(voters, problem.b.size());
    for (Vertex v = 0; v < problem.b.size(); ++v) free_b_[v].degree = problem.b.skeleton.degree(v);
    for (Vertex u = 0; u < problem.a.size(); ++u) {
      if (fixed[u] == no_vertex) {
        free_a_.push_back(u);
      } else {
        free_b_[fixed[u]].degree = taken;
      }
    }
    if (order == Order::surest) keep_best_connected(wanted);
    const double votes = votes_per_round * (order == Order::surest ? growing_share : 1);
    vote_limit_ = std::clamp(static_cast<std::size_t>(votes) / (free_a_.size() + 1), least_votes,
                             most_votes_);
    say_.resize(voters.size());
#pragma omp parallel for schedule(static)
    for (Vertex x = 0; x < problem.a.size(); ++x) {
      if (voters[x] == no_vertex) continue;
      const auto reach = static_cast<float>(problem.a.skeleton.degree(x)) *
                         static_cast<float>(problem.b.skeleton.degree(voters[x]));
      say_[x] = 1 / std::log(2 + std::sqrt(reach));
    }
#pragma omp parallel for schedule(dynamic, 1024)
    for (Vertex v = 0; v < problem.b.size(); ++v) {
      if (free_b_[v].degree == taken) continue;
      for (const Term& term : problem.objective.terms) {
        for (std::size_t arc = term.b.offsets[v]; arc < term.b.offsets[v + 1]; ++arc) {
          const Vertex x = voters_b[term.b.targets[arc]];
          if (x != no_vertex) free_b_[v].heard += say_[x] * term.b.weight(arc) * term.b.weight(arc);
        }
      }
    }
  }

  /// Every free vertex's offers, best first.
  std::vector<Offer> offers() const {
    std::vector<Workspace> spaces(omp_get_max_threads());
    // Members take turns, since neighbouring numbers often have like degrees.
    const std::int64_t turn = std::int64_t{block_size} * team::size();
    const std::int64_t own = std::int64_t{block_size} * team::member();
    numeric::in_steps(own, std::ssize(free_a_), turn, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t i = first; i < std::min(first + block_size, last); ++i)
        make_offers(free_a_[i], spaces[omp_get_thread_num()]);
    });
    const auto count = std::ssize(spaces);
#pragma omp parallel for if (free_a_.size() > 16 * block_size)
    for (std::ptrdiff_t i = 0; i < count; ++i) std::ranges::sort(spaces[i].offers, std::less());
    std::vector<Offer> all = std::move(spaces[0].offers);
    for (const Workspace& space : std::span(spaces).subspan(1)) {
      all.insert(all.end(), space.offers.begin(), space.offers.end());
    }
    all = team::pool(std::move(all));
    merge_runs(all);
    return all;
  }

 private:
  static constexpr Vertex taken = -1;

  struct Nominee {
    Vertex degree = 0;  ///< Or `taken`.
    float heard = 0;    ///< The votes that a perfect partner would give it.
  };

  /// One thread's working memory.
  struct alignas(64) Workspace {
    VoteCounter<float> tally;
    std::vector<Ballot> ballots;
    std::vector<Vertex> nominees;
    std::vector<Offer> finalists;
    std::vector<Offer> offers;
  };

  /// Where there are so many free vertices that none could count a hub's votes, only those with the
  /// most matched neighbours take part. The surest pairs are among them.
  void keep_best_connected(std::size_t wanted) {
    const std::size_t kept = least_kept + kept_per_wanted * wanted;
    if (free_a_.size() < std::max(crowd, 2 * kept)) return;
    std::vector<Vertex> heard(voters_.size());
    for (Vertex x = 0; x < std::ssize(voters_); ++x) {
      if (voters_[x] == no_vertex) continue;
      for (const Vertex u : problem_.a.skeleton.neighbours(x)) ++heard[u];
    }
    std::ranges::nth_element(free_a_, free_a_.begin() + static_cast<std::ptrdiff_t>(kept), {},
                             [&](Vertex u) { return std::pair(-heard[u], u); });
    free_a_.resize(kept);
    std::ranges::sort(free_a_);
    most_votes_ = most_votes_in_crowd;
  }

  /// Lists the ballots of u's matched neighbours, and returns the votes of a perfect partner.
  float collect_ballots(Vertex u, std::vector<Ballot>& ballots) const {
    ballots.clear();
    float heard = 0;
    for (std::size_t t = 0; t < problem_.objective.terms.size(); ++t) {
      const Adjacency& a = problem_.objective.terms[t].a;
      const Adjacency& reversed = problem_.objective.transposed(t).b;
      for (std::size_t arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
        const Vertex x = a.targets[arc];
        if (voters_[x] == no_vertex) continue;
        ballots.push_back({&reversed, voters_[x], say_[x] * a.weight(arc)});
        heard += ballots.back().weight * a.weight(arc);
      }
    }

    return heard;
  }

  /// Counts the shortest ballots, up to the limit, and returns the others.
  std::span<const Ballot> count(Vertex u, Workspace& space) const {
    std::size_t votes = 0;
    for (const Ballot& ballot : space.ballots) votes += ballot.size();
    const std::size_t limit =
        space.ballots.size() > 1
            ? vote_limit_
            : std::max(std::min(vote_limit_, least_lone_votes), vote_limit_ / lone_discount);
    if (votes > limit) std::ranges::sort(space.ballots, {}, &Ballot::size);
    space.tally.reset(std::min(votes, limit) + space.nominees.size(), problem_.b.size());
    for (const Vertex v : space.nominees) space.tally.add(v, 0);
    std::size_t left = limit;
    std::size_t counted = 0;
    for (const Ballot& ballot : space.ballots) {
      const Adjacency& rows = *ballot.rows;
      const std::size_t first = rows.offsets[ballot.row];
      if (ballot.size() > left && order_ == Order::surest) break;
      if (ballot.size() > left) {  // A part of the row is nominated, with no votes yet.
        const std::size_t start = first + lot(u, ballot.row) % (ballot.size() - left + 1);
        for (std::size_t arc = start; arc < start + left; ++arc)
          space.tally.add(rows.targets[arc], 0);
        break;
      }
      const auto worth = ballot.votes();
      const std::size_t last = first + ballot.size();
      for (std::size_t arc = first; arc < last; ++arc)
        space.tally.add(rows.targets[arc], worth(arc));
      left -= ballot.size();
      ++counted;
    }
    return std::span(space.ballots).subspan(counted);
  }

  void make_offers(Vertex u, Workspace& space) const {
    const float heard = collect_ballots(u, space.ballots);
    const PairScores& evidence = problem_.prior.evidence;
    space.nominees.clear();
    evidence.nominate(u, space.nominees);
    if (space.ballots.empty() && space.nominees.empty()) return;
    const std::span<const Ballot> uncounted = count(u, space);
    const std::size_t wanted = uncounted.empty() ? offers_each : finalists_each;
    const float presumed = uncounted.empty() ? 0 : std::abs(uncounted[0].weight);
    const Vertex degree = problem_.a.skeleton.degree(u);
    std::vector<Offer>& finalists = space.finalists;
    finalists.clear();
    float bar = uncounted.empty() ? least_ : 0;
    for (const std::uint32_t slot : space.tally.slots()) {
      const Vertex v = space.tally[slot].nominee;
      const float votes = space.tally[slot].votes + evidence.score(u, v);
      const float bound = votes + presumed;
      if (bound < bar * std::max(heard, doubt) || free_b_[v].degree == taken) continue;
      const float score = agreement(bound, heard, degree, v);
      if (score < bar || score <= 0) continue;
      const Offer offer{score, lot(u, v), u, v, votes};
      finalists.insert(std::upper_bound(finalists.begin(), finalists.end(), offer), offer);
      if (finalists.size() > wanted) finalists.pop_back();
      if (finalists.size() == wanted) bar = finalists.back().agreement;
    }
    for (Offer& offer : finalists) {
      for (const Ballot& ballot : uncounted) {
        const std::int64_t arc = ballot.rows->find(ballot.row, offer.b);
        if (arc >= 0) offer.votes += ballot.votes()(arc);
      }
      offer.agreement = agreement(offer.votes, heard, degree, offer.b);
    }
    std::sort(finalists.begin(), finalists.end());
    const float rival =
        order_ == Order::surest && finalists.size() > 1 ? finalists[1].agreement : 0;
    for (Offer& offer : finalists) offer.agreement -= rivalry * rival;
    for (const Offer& offer : std::span(finalists).first(std::min(offers_each, finalists.size()))) {
      if (offer.agreement > least_) space.offers.push_back(offer);
    }
  }

  float agreement(float votes, float heard, Vertex degree, Vertex v) const {
    const Nominee& nominee = free_b_[v];
    const auto smaller = static_cast<float>(std::max(1, std::min(degree, nominee.degree)));
    const auto greater = static_cast<float>(std::max({1, degree, nominee.degree}));
    const float either = std::max({heard + nominee.heard - votes, heard, nominee.heard});
    return votes / (either + doubt) * std::sqrt(smaller / greater);
  }

  std::uint32_t lot(Vertex u, Vertex v) const {
    return static_cast<std::uint32_t>(scramble((static_cast<std::uint64_t>(u) << 32 | v) + salt_));
  }

  const Problem& problem_;
  const Matching& voters_;
  Order order_;
  float least_;
  std::uint64_t salt_;
  std::vector<Vertex> free_a_;
  std::vector<Nominee> free_b_;
  std::vector<float> say_;  ///< The weight of each voter.
  std::size_t vote_limit_ = 0;
  std::size_t most_votes_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace

std::vector<Pair> agreeing_pairs(const Problem& problem, const Matching& voters,
                                 const Matching& fixed, Order order, int round,
                                 std::size_t wanted) {
  auto pairs = first_come(Election(problem, voters, fixed, order, round, wanted).offers(),
                          problem.a.size(), problem.b.size());
  pairs.resize(std::min(pairs.size(), wanted));
  return pairs;
}

}  // namespace corrmatch::refine
