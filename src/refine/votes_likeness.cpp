// Each free vertex of A tallies its votes and offers itself to its few likest partners. The offers
// are then accepted in order. A vertex next to great hubs counts only a bounded number of their
// votes, and looks the rest up for its finalists, so a round is linear in the edges.
#include "refine/votes_likeness.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>

#include "graph/overlap.hpp"
#include "refine/votes_tally.hpp"

namespace corrmatch::refine {
namespace {

constexpr std::size_t offers_each = 4;      // Later rounds serve a vertex that loses all of them.
constexpr std::size_t finalists_each = 12;  // Scored exactly when not all votes were counted.
constexpr double votes_per_round = 2e8;     // Shared among the vertices. Most use far less.
constexpr double growing_share = 0.25;      // Of those, in the many rounds of `Order::surest`.
constexpr std::size_t least_votes = 500;    // That a vertex may count, however large the graph.
constexpr std::size_t lone_discount = 40;   // One ballot's nominees all tie, so a sample will do.
constexpr float doubt = 1;             // Added to the union, so that a few votes are not certain.
constexpr float least_margin = 0.03F;  // Pairs below it are mostly wrong.
// The share of the runner-up's likeness that `Order::surest` deducts.
constexpr float rivalry = 0.7F;
constexpr std::size_t block_size = 2048;  // Vertices between two polls.

struct Offer {
  float likeness = 0;
  std::uint32_t lot = 0;  ///< Breaks ties, differently for each vertex, so that twins spread out.
  Pair pair;
  float votes = 0;

  bool operator<(const Offer& other) const {
    return std::tie(other.likeness, other.lot, other.pair.a, other.pair.b) <
           std::tie(likeness, lot, pair.a, pair.b);
  }
};

/// A row of B, all of whose entries receive `weight` times their own weight.
struct Ballot {
  const Adjacency* rows = nullptr;
  Vertex row = 0;
  float weight = 0;

  std::size_t size() const { return rows->degree(row); }
};

class Election {
 public:
  Election(const Problem& problem, const Matching& voters, const Matching& fixed, Order order,
           int round)
      : problem_(problem),
        voters_(voters),
        order_(order),
        least_(order == Order::surest ? least_margin : 0),
        round_(round),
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
    const double votes = votes_per_round * (order == Order::surest ? growing_share : 1);
    vote_limit_ = std::max(least_votes, static_cast<std::size_t>(votes) / (free_a_.size() + 1));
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
      for (const Term& term : problem.terms) {
        for (std::size_t arc = term.b.offsets[v]; arc < term.b.offsets[v + 1]; ++arc) {
          const Vertex x = voters_b[term.b.targets[arc]];
          if (x != no_vertex) free_b_[v].heard += say_[x] * term.b.weight(arc) * term.b.weight(arc);
        }
      }
    }
  }

  /// Every free vertex's offers, best first.
  std::vector<Offer> offers(const std::function<void()>& poll) const {
    std::vector<Desk> desks(omp_get_max_threads());
    for (std::size_t first = 0; first < free_a_.size(); first += block_size) {
      poll();
      const std::size_t last = std::min(first + block_size, free_a_.size());
#pragma omp parallel for schedule(dynamic, 16)
      for (std::size_t i = first; i < last; ++i)
        make_offers(free_a_[i], desks[omp_get_thread_num()]);
    }
    std::vector<Offer> all = std::move(desks[0].offers);
    for (const Desk& desk : std::span(desks).subspan(1)) {
      all.insert(all.end(), desk.offers.begin(), desk.offers.end());
    }
    std::sort(all.begin(), all.end());
    return all;
  }

 private:
  static constexpr Vertex taken = -1;

  struct Nominee {
    Vertex degree = 0;  ///< Or `taken`.
    float heard = 0;    ///< The votes that a perfect partner would give it.
  };

  /// One thread's working memory.
  struct alignas(64) Desk {
    Tally<float> tally;
    std::vector<Ballot> ballots;
    std::vector<Offer> finalists;
    std::vector<Offer> offers;
  };

  /// Lists the ballots of u's matched neighbours, and returns the votes of a perfect partner.
  float collect_ballots(Vertex u, std::vector<Ballot>& ballots) const {
    ballots.clear();
    float heard = 0;
    for (std::size_t t = 0; t < problem_.terms.size(); ++t) {
      const Adjacency& a = problem_.terms[t].a;
      const Adjacency& reversed = problem_.terms[problem_.a.directed ? t ^ 1 : t].b;
      for (std::size_t arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
        const Vertex x = a.targets[arc];
        if (voters_[x] == no_vertex) continue;
        ballots.push_back({&reversed, voters_[x], say_[x] * a.weight(arc)});
        heard += ballots.back().weight * a.weight(arc);
      }
    }
    if (problem_.similarity.arcs() > 0) ballots.push_back({&problem_.similarity, u, 1});
    return heard;
  }

  /// Counts the shortest ballots, up to the limit, and returns the others.
  std::span<const Ballot> count(Vertex u, Desk& desk) const {
    std::size_t votes = 0;
    for (const Ballot& ballot : desk.ballots) votes += ballot.size();
    const std::size_t limit =
        desk.ballots.size() > 1 ? vote_limit_ : std::max(least_votes, vote_limit_ / lone_discount);
    if (votes > limit) std::ranges::sort(desk.ballots, {}, &Ballot::size);
    desk.tally.reset(std::min(votes, limit), problem_.b.size());
    std::size_t left = limit;
    std::size_t counted = 0;
    for (const Ballot& ballot : desk.ballots) {
      const Adjacency& rows = *ballot.rows;
      const std::size_t first = rows.offsets[ballot.row];
      if (ballot.size() > left && order_ == Order::surest) break;
      if (ballot.size() > left) {  // A part of the row is nominated, with no votes yet.
        const std::size_t start = first + lot(u, ballot.row) % (ballot.size() - left + 1);
        for (std::size_t arc = start; arc < start + left; ++arc)
          desk.tally.add(rows.targets[arc], 0);
        break;
      }
      for (std::size_t arc = first; arc < first + ballot.size(); ++arc) {
        desk.tally.add(rows.targets[arc], ballot.weight * rows.weight(arc));
      }
      left -= ballot.size();
      ++counted;
    }
    return std::span(desk.ballots).subspan(counted);
  }

  void make_offers(Vertex u, Desk& desk) const {
    const float heard = collect_ballots(u, desk.ballots);
    if (desk.ballots.empty()) return;
    const std::span<const Ballot> uncounted = count(u, desk);
    const std::size_t wanted = uncounted.empty() ? offers_each : finalists_each;
    const float presumed = uncounted.empty() ? 0 : std::abs(uncounted[0].weight);
    const Vertex degree = problem_.a.skeleton.degree(u);
    std::vector<Offer>& finalists = desk.finalists;
    finalists.clear();
    float bar = uncounted.empty() ? least_ : 0;
    for (const std::uint32_t slot : desk.tally.slots()) {
      const auto [v, votes] = desk.tally[slot];
      const float bound = votes + presumed;
      if (bound < bar * std::max(heard, doubt) || free_b_[v].degree == taken) continue;
      const float score = likeness(bound, heard, degree, v);
      if (score < bar || score <= 0) continue;
      const Offer offer{score, lot(u, v), {u, v}, votes};
      finalists.insert(std::upper_bound(finalists.begin(), finalists.end(), offer), offer);
      if (finalists.size() > wanted) finalists.pop_back();
      if (finalists.size() == wanted) bar = finalists.back().likeness;
    }
    for (Offer& offer : finalists) {
      for (const Ballot& ballot : uncounted) {
        const std::int64_t arc = ballot.rows->find(ballot.row, offer.pair.b);
        if (arc >= 0) offer.votes += ballot.weight * ballot.rows->weight(arc);
      }
      offer.likeness = likeness(offer.votes, heard, degree, offer.pair.b);
    }
    std::sort(finalists.begin(), finalists.end());
    const float rival = order_ == Order::surest && finalists.size() > 1 ? finalists[1].likeness : 0;
    for (Offer& offer : finalists) offer.likeness -= rivalry * rival;
    for (const Offer& offer : std::span(finalists).first(std::min(offers_each, finalists.size()))) {
      if (offer.likeness > least_) desk.offers.push_back(offer);
    }
  }

  float likeness(float votes, float heard, Vertex degree, Vertex v) const {
    const Nominee& nominee = free_b_[v];
    const auto smaller = static_cast<float>(std::max(1, std::min(degree, nominee.degree)));
    const auto greater = static_cast<float>(std::max({1, degree, nominee.degree}));
    const float either = std::max({heard + nominee.heard - votes, heard, nominee.heard});
    return votes / (either + doubt) * std::sqrt(smaller / greater);
  }

  std::uint32_t lot(Vertex u, Vertex v) const {
    std::uint64_t bits = (static_cast<std::uint64_t>(u) << 32 | v) + round_ * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return static_cast<std::uint32_t>((bits ^ bits >> 29) * 0x94D049BB133111EBU >> 32);
  }

  const Problem& problem_;
  const Matching& voters_;
  Order order_;
  float least_;
  std::uint64_t round_;
  std::vector<Vertex> free_a_;
  std::vector<Nominee> free_b_;
  std::vector<float> say_;  ///< The weight of each voter.
  std::size_t vote_limit_ = 0;
};

}  // namespace

std::vector<Pair> likest_pairs(const Problem& problem, const Matching& voters,
                               const Matching& fixed, Order order, int round,
                               const std::function<void()>& poll) {
  std::vector<bool> used_a(problem.a.size());
  std::vector<bool> used_b(problem.b.size());
  std::vector<Pair> pairs;
  for (const Offer& offer : Election(problem, voters, fixed, order, round).offers(poll)) {
    if (used_a[offer.pair.a] || used_b[offer.pair.b]) continue;
    used_a[offer.pair.a] = used_b[offer.pair.b] = true;
    pairs.push_back(offer.pair);
  }
  return pairs;
}

}  // namespace corrmatch::refine
