// Percolation matching for graphs like the random model's.
//
// A vertex counts votes only when a neighbour's pair has changed. It claims the nominee that
// has nearly all the probability, and takes it from a holder with fewer votes. Once its nominee
// has more votes than chance gives any vertex, it is settled: it stops counting, for good. So a
// vertex reads three to six rows of B in all, whatever its degree.
//
// Claims are computed for a block of vertices at once, against a fixed state, and granted in order.
#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "control/poll.hpp"
#include "control/team.hpp"
#include "graph/matching.hpp"
#include "refine/vote_counter.hpp"
#include "refine/votes.hpp"

namespace corrmatch::refine {
namespace {

// That a voter backs the true partner: about the least that spreads.
constexpr double vote_chance = 0.7;
// Of a claim. At high degrees, laxer ones flood the match with errors.
constexpr double least_belief = 0.9;
constexpr double settled_error = 1e-5;     // The share of settled pairs that may be wrong.
constexpr int max_changes = 8;             // Of one vertex's partner. It ends cycles of revision.
constexpr std::size_t max_voters = 255;    // Votes fit in a byte, and more would add no certainty.
constexpr std::size_t block_size = 4096;   // Vertices between two polls.
constexpr std::size_t least_shared = 256;  // Vertices that are worth an exchange in a team.
constexpr std::size_t batch_size = 16;     // Vertices whose cache misses overlap.
constexpr std::size_t fetched_voters = 8;  // Most counts end before more rows are read.

struct Claim {
  Vertex partner = no_vertex;
  std::uint8_t votes = 0;
  bool settled = false;
};

/// What is known of a vertex of A, in two bytes so that a million fit in the cache.
struct Standing {
  std::uint8_t votes = 0;  ///< For its present partner.
  std::uint8_t changes : 4 = 0;
  std::uint8_t heard : 2 = 0;  ///< Changes among its neighbours, up to two.
  bool queued : 1 = false;
  bool settled : 1 = false;
};

/// For each number of voters, the votes that chance gives no vertex: the least c with
/// n · C(voters, c) · density^c below `settled_error`.
std::array<int, max_voters + 1> settling_votes(double vertices, double density) {
  std::array<int, max_voters + 1> needed{};
  for (int voters = 0; voters <= static_cast<int>(max_voters); ++voters) {
    int votes = 0;
    for (double expected = vertices; votes <= voters && expected > settled_error; ++votes) {
      expected *= votes < voters ? density * (voters - votes) / (votes + 1) : 1;
    }
    needed[voters] = std::max(votes, 3);  // Two votes can come from a short cycle.
  }
  return needed;
}

class Percolation {
 public:
  Percolation(const Problem& problem, Matching matching)
      : a_(problem.a.skeleton),
        b_(problem.b.skeleton),
        partner_(std::move(matching)),
        owner_(inverse(partner_, b_.size())),
        standing_(a_.size()),
        workspaces_(omp_get_max_threads()) {
    const double density = std::clamp(problem.profile.b.density, 1e-12, 0.5);
    needed_ = settling_votes(b_.size(), density);
    const double odds_per_vote = vote_chance / (1 - vote_chance) * (1 - density) / density;
    for (std::size_t gap = 0; gap <= max_voters; ++gap) {
      discount_[gap] = std::pow(odds_per_vote, -static_cast<double>(gap));
    }
    for (const Pair seed : problem.seeds) standing_[seed.a].settled = true;
    for (Vertex u = 0; u < a_.size(); ++u) {
      if (partner_[u] != no_vertex) changed_.push_back(u);
    }
    wake_neighbours();
  }

  Matching run() && {
    std::vector<Vertex> round;
    while (!queue_.empty()) {
      take_queue(round);
      for (std::size_t first = 0; first < round.size(); first += block_size) {
        poll();
        decide(std::span(round).subspan(first, std::min(block_size, round.size() - first)));
      }
    }
    drop_unsupported();
    return std::move(partner_);
  }

 private:
  /// One thread's working memory.
  struct alignas(64) Workspace {
    VoteCounter<int> tally;
    std::array<std::vector<Vertex>, batch_size> voters;
  };

  /// Moves the queue to `round`, in the order of memory.
  void take_queue(std::vector<Vertex>& round) {
    round.clear();
    if (queue_.size() * 64 < standing_.size()) {
      std::ranges::sort(queue_);
      round.swap(queue_);
      return;
    }
    queue_.clear();
    for (Vertex u = 0; u < a_.size(); ++u) {
      if (standing_[u].queued) round.push_back(u);
    }
  }

  void decide(std::span<const Vertex> block) {
    if (block.size() < least_shared) {
      make_claims(block);
    } else {
      const auto [first, last] = team::share(std::ssize(block), batch_size);
      make_claims(block.subspan(first, last - first));
      claims_ = team::pool(std::move(claims_));
    }
    for (const Vertex u : block) standing_[u].queued = false;
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (i + batch_size < block.size())
        __builtin_prefetch(&owner_[std::max(claims_[i + batch_size].partner, 0)]);
      grant(block[i], claims_[i]);
    }
    wake_neighbours();
  }

  void make_claims(std::span<const Vertex> block) {
    claims_.resize(block.size());
#pragma omp parallel for schedule(dynamic, 4) if (block.size() > 8 * batch_size)
    for (std::size_t first = 0; first < block.size(); first += batch_size) {
      const auto batch = block.subspan(first, std::min(batch_size, block.size() - first));
      Workspace& space = workspaces_[omp_get_thread_num()];
      find_voters(batch, space);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        claims_[first + i] = count(batch[i], space.voters[i], space.tally);
      }
    }
  }

  /// Lists the partners of each vertex's neighbours. Each loop fetches what the next one reads.
  void find_voters(std::span<const Vertex> batch, Workspace& space) const {
    for (const Vertex u : batch) __builtin_prefetch(a_.neighbours(u).data());
    for (const Vertex u : batch) {
      for (const Vertex x : a_.neighbours(u)) __builtin_prefetch(&partner_[x]);
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::vector<Vertex>& voters = space.voters[i];
      voters.resize(a_.degree(batch[i]));
      std::size_t found = 0;
      for (const Vertex x : a_.neighbours(batch[i])) {
        voters[found] = partner_[x];
        found += partner_[x] != no_vertex ? 1 : 0;
      }
      voters.resize(std::min(found, max_voters));
      for (const Vertex y : first_few(voters)) __builtin_prefetch(&b_.offsets[y]);
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (const Vertex y : first_few(space.voters[i])) {
        __builtin_prefetch(b_.targets.data() + b_.offsets[y]);
        __builtin_prefetch(b_.targets.data() + b_.offsets[y + 1]);
      }
    }
  }

  static std::span<const Vertex> first_few(std::span<const Vertex> voters) {
    return voters.first(std::min(voters.size(), fetched_voters));
  }

  Claim count(Vertex u, std::span<const Vertex> voters, VoteCounter<int>& tally) const {
    if (standing_[u].settled || voters.size() < 2) return {};
    std::size_t ballots = 0;
    for (const Vertex y : voters) ballots += b_.degree(y);
    tally.reset(ballots, b_.size());
    int top = 0;
    for (std::size_t heard = 1; heard <= voters.size(); ++heard) {
      for (const Vertex v : b_.neighbours(voters[heard - 1])) {
        const int votes = tally.add(v, 1);
        if (votes >= needed_[heard]) return {v, static_cast<std::uint8_t>(votes), true};
        top = std::max(top, votes);
      }
    }
    return top < 2 ? Claim{} : likeliest(tally, top);
  }

  /// The available nominee that has nearly all the probability, if there is one.
  Claim likeliest(const VoteCounter<int>& tally, int top) const {
    const double available = 1 - static_cast<double>(settled_) / b_.size();
    double total = available * (b_.size() * discount_[top] +
                                static_cast<double>(tally.slots().size()) * discount_[top - 1]);
    Claim best;
    for (const std::uint32_t slot : tally.slots()) {
      const auto [v, votes] = tally[slot];
      if (votes < 2 || (owner_[v] != no_vertex && standing_[owner_[v]].settled)) continue;
      total += discount_[top - votes];
      if (votes > best.votes) best = {v, static_cast<std::uint8_t>(votes)};
    }
    return best.votes > 0 && discount_[top - best.votes] > least_belief * total ? best : Claim{};
  }

  void grant(Vertex u, const Claim& claim) {
    Standing& mine = standing_[u];
    if (mine.settled) return;
    mine.votes = 0;
    if (claim.partner == no_vertex) return;
    const Vertex rival = owner_[claim.partner];
    if (rival != u) {
      if (mine.changes == max_changes) return;
      if (rival != no_vertex) {
        const Standing& theirs = standing_[rival];
        if (theirs.settled || (!claim.settled && theirs.votes >= claim.votes)) return;
        partner_[rival] = no_vertex;
        wake(rival);
      }
      if (partner_[u] != no_vertex) owner_[partner_[u]] = no_vertex;
      partner_[u] = claim.partner;
      owner_[claim.partner] = u;
      ++mine.changes;
      changed_.push_back(u);
    }
    mine.votes = claim.votes;
    mine.settled = claim.settled;
    settled_ += claim.settled ? 1 : 0;
  }

  void wake(Vertex u) {
    Standing& standing = standing_[u];
    if (standing.heard < 2) ++standing.heard;
    if (standing.heard < 2 || standing.queued || standing.settled) return;
    standing.queued = true;
    queue_.push_back(u);
  }

  void wake_neighbours() {
    constexpr std::size_t ahead = 4;
    for (std::size_t i = 0; i < changed_.size(); ++i) {
      if (i + ahead < changed_.size()) {
        for (const Vertex x : a_.neighbours(changed_[i + ahead])) __builtin_prefetch(&standing_[x]);
      }
      for (const Vertex x : a_.neighbours(changed_[i])) wake(x);
    }
    changed_.clear();
  }

  /// Frees the pairs that have voters but not one vote.
  void drop_unsupported() {
    for (Vertex u = 0; u < a_.size(); ++u) {
      const Standing& standing = standing_[u];
      if (partner_[u] == no_vertex || standing.settled || standing.votes > 0) continue;
      const auto votes_for_u = [&](Vertex x) {
        return partner_[x] != no_vertex && b_.find(partner_[u], partner_[x]) >= 0;
      };
      if (standing.heard > 0 && std::ranges::none_of(a_.neighbours(u), votes_for_u)) {
        partner_[u] = no_vertex;
      }
    }
  }

  const Adjacency& a_;
  const Adjacency& b_;
  Matching partner_;
  Matching owner_;
  std::vector<Standing> standing_;
  std::vector<Workspace> workspaces_;
  std::array<int, max_voters + 1> needed_{};
  std::array<double, max_voters + 1> discount_{};  ///< Odds of a nominee so many votes behind.
  std::vector<Vertex> queue_;
  std::vector<Vertex> changed_;
  std::vector<Claim> claims_;
  Vertex settled_ = 0;
};

}  // namespace

Matching percolate(const Problem& problem, Matching matching) {
  if (matching.empty()) return matching;
  return Percolation(problem, with_seeds(problem, std::move(matching))).run();
}

}  // namespace corrmatch::refine
