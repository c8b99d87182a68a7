// A move costs the degrees of two vertices of A, since B's edges are looked up in a table of bits.
// Most proposals give a vertex a neighbour of a neighbour's partner, so few are wasted on hopeless
// pairs.
#include "refine/symmetric_score.hpp"

#include <cmath>

#include "control/poll.hpp"
#include "graph/rows.hpp"

namespace corrmatch::refine {
namespace {

constexpr double coldest = 0.09;
constexpr std::int64_t moves_per_level = 1 << 14;
/// Beyond this, the table of bits is hashed into 128 MB, and each hit is checked.
constexpr std::uint64_t most_bits = std::uint64_t{1} << 30;

class Annealing {
 public:
  Annealing(const Problem& problem, Matching matching)
      : a_(problem.a.skeleton),
        b_(problem.b.skeleton),
        evidence_(problem.prior.evidence),
        partners_(std::move(matching)),
        owners_(inverse(partners_, b_.size())),
        supports_(a_.size()),
        covered_(b_.size()) {
    for (Vertex u = 0; u < a_.size(); ++u) {
      poll_at(u);
      supports_[u] = common_neighbours(a_, b_, partners_, {u, partners_[u]});
      common_ += supports_[u] / 2.0;
      scored_ += evidence_.score(u, partners_[u]);
      for (const Vertex y : b_.neighbours(partners_[u])) {
        ++covered_[y];
        among_ += owners_[y] != no_vertex ? 0.5 : 0;
      }
    }
    free_ = free_vertices(a_.size(), problem.seeds, &Pair::a);
    is_seed_.resize(a_.size());
    for (const Pair seed : problem.seeds) is_seed_[seed.a] = true;
  }

  double score() const {
    return (common_ + scored_) /
           std::max(static_cast<double>(a_.arcs()) / 2 + among_ - common_, 1.0);
  }

  Matching run(std::int64_t moves, double warmth, Random& random) && {
    const double first_score = score();
    const Matching first = partners_;
    const auto pairs = static_cast<std::uint64_t>(b_.size()) * b_.size();
    hashed_ = pairs > most_bits;
    bits_.resize(std::min(pairs, most_bits) / 64 + 1);
    for (Vertex v = 0; v < b_.size(); ++v) {
      for (const Vertex y : b_.neighbours(v))
        bits_[place(v, y) / 64] |= std::uint64_t{1} << place(v, y) % 64;
    }
    state_ = random.bits();
    const std::int64_t levels = moves / moves_per_level + 1;
    for (std::int64_t level = 0; level <= levels && !free_.empty(); ++level) {
      const bool last = hurried() || level == levels;
      const double temperature =
          warmth *
          std::pow(coldest / warmth, static_cast<double>(level) / static_cast<double>(levels));
      for (std::size_t k = 0; k < losses_.size(); ++k)
        losses_[k] = last ? 0
                          : -temperature * std::log((static_cast<double>(k) + 0.5) /
                                                    static_cast<double>(losses_.size()));
      // Near the present score s, the score rises with (1 + s) · common − s · among.
      const double s = std::clamp(score(), 0.0, 1.0);
      price_ = s / (1 + s);
      const std::int64_t count =
          last ? std::min<std::int64_t>(moves, 64 * a_.arcs()) : moves_per_level;
      for (std::int64_t move = 0; move < count; ++move) propose();
      if (last) break;
    }
    return score() >= first_score ? partners_ : first;
  }

 private:
  std::uint64_t place(Vertex v, Vertex y) const {
    return (static_cast<std::uint64_t>(v) * b_.size() + y) % most_bits;
  }

  int joined(Vertex v, Vertex y) const {
    const int bit = static_cast<int>(bits_[place(v, y) / 64] >> place(v, y) % 64 & 1);
    return hashed_ && bit == 1 ? static_cast<int>(b_.find(v, y) >= 0) : bit;
  }

  int common_at(Vertex u, Vertex v) const {
    int sum = 0;
    for (const Vertex x : a_.neighbours(u)) sum += joined(v, partners_[x]);
    return sum;
  }

  void propose() {
    const std::uint64_t bits = scramble(state_ += 0x9E3779B97F4A7C15);
    const std::uint64_t more = scramble(bits);
    const auto pick = [](std::uint64_t random, std::size_t count) {
      return (random & 0xFFFFFFFF) * count >> 32;
    };
    const Vertex u = free_[pick(bits, free_.size())];
    auto v = static_cast<Vertex>(pick(more, b_.size()));
    if (const auto around = a_.neighbours(u); !around.empty() && (more >> 32 & 7) != 0) {
      const auto there = b_.neighbours(partners_[around[pick(bits >> 32, around.size())]]);
      if (!there.empty()) v = there[pick(more, there.size())];
    }
    const Vertex old = partners_[u];
    const Vertex w = owners_[v];
    if (w == u || (w != no_vertex && is_seed_[w])) return;
    double scored = 0;
    if (!evidence_.empty()) {
      scored = evidence_.score(u, v) - evidence_.score(u, old);
      if (w != no_vertex) scored += evidence_.score(w, old) - evidence_.score(w, v);
    }
    const int adjacent = joined(old, v);
    const int among = w == no_vertex ? covered_[v] - adjacent - covered_[old] : 0;
    const double needed = price_ * among - scored * (1 - price_) - losses_[more >> 56];
    // Each vertex can keep no more edges than it has, or than its partner has matched neighbours.
    const int hope =
        w == no_vertex ? 0 : std::min(a_.degree(w), covered_[old]) - supports_[w] + 2 * adjacent;
    if (std::min(a_.degree(u), covered_[v]) - supports_[u] + hope < needed) return;
    int common = common_at(u, v) - supports_[u];
    if (common + hope < needed) return;
    // An edge between the two turns round with them, and stays common.
    if (w != no_vertex)
      common += common_at(w, old) - supports_[w] + (adjacent == 1 && a_.find(u, w) >= 0 ? 2 : 0);
    if (common < needed) return;

    common_ += common;
    among_ += among;
    scored_ += scored;
    move(u, v);
    owners_[old] = no_vertex;
    if (w != no_vertex) return move(w, old);
    for (const Vertex y : b_.neighbours(old)) --covered_[y];
    for (const Vertex y : b_.neighbours(v)) ++covered_[y];
  }

  void move(Vertex u, Vertex v) {
    for (const Vertex x : a_.neighbours(u)) {
      const int change = joined(v, partners_[x]) - joined(partners_[u], partners_[x]);
      supports_[x] += change;
      supports_[u] += change;
    }
    partners_[u] = v;
    owners_[v] = u;
  }

  const Adjacency& a_;
  const Adjacency& b_;
  const PairScores& evidence_;
  Matching partners_;
  Matching owners_;
  std::vector<Vertex> supports_;  ///< Each row's common edges.
  std::vector<Vertex> covered_;   ///< For each vertex of B, its matched neighbours.
  std::vector<Vertex> free_;
  std::vector<bool> is_seed_;
  std::vector<std::uint64_t> bits_;
  bool hashed_ = false;
  std::array<double, 256> losses_{};  ///< That a move may make, each equally likely.
  double common_ = 0;
  double among_ = 0;  ///< B's edges among the matched vertices.
  double scored_ = 0;
  double price_ = 0;
  std::uint64_t state_ = 0;
};

}  // namespace

double symmetric_score(const Problem& problem, const Matching& matching) {
  return Annealing(problem, matching).score();
}

Matching anneal_symmetric_score(const Problem& problem, Matching matching, std::int64_t moves,
                                double warmth, Random& random) {
  return Annealing(problem, std::move(matching)).run(moves, warmth, random);
}

Matching polish_symmetric_score(const Problem& problem, Matching matching, std::uint64_t seed) {
  constexpr std::int64_t moves_each = 1000;
  constexpr std::int64_t most_moves = 20'000'000;
  Random random(seed, ~std::uint64_t{0});
  return anneal_symmetric_score(problem, std::move(matching),
                                std::min(moves_each * problem.a.size(), most_moves), 1.5 * coldest,
                                random);
}

}  // namespace corrmatch::refine
