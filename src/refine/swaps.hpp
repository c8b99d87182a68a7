// A whole matching that changes by swaps, and what each swap would gain. A swap gives a vertex of A
// another partner, whose owner, if it has one, receives the old partner in exchange. Seeds stay.
//
// One walk of two steps from a vertex, and one from its partner, price all of that vertex's swaps.
// Memory is linear in the vertices.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "control/poll.hpp"
#include "model/problem.hpp"

namespace corrmatch::refine {

/// Sums by vertex, cleared in the time that it took to fill them.
class SparseSums {
 public:
  explicit SparseSums(Vertex size) : sums_(size), seen_(size), touched_(size + std::size_t{1}) {}

  void add(Vertex v, double amount) {
    touched_[count_] = v;
    count_ += seen_[v] ^ 1U;
    seen_[v] = 1;
    sums_[v] += amount;
  }
  double operator[](Vertex v) const { return sums_[v]; }
  /// In the order of their first amounts.
  std::span<const Vertex> touched() const { return {touched_.data(), count_}; }
  void clear() {
    for (const Vertex v : touched()) sums_[v] = seen_[v] = 0;
    count_ = 0;
  }

 private:
  std::vector<double> sums_;
  std::vector<std::uint16_t> seen_;
  std::vector<Vertex> touched_;
  std::size_t count_ = 0;
};

/// `Edges` says what a common edge is worth, with the members of `Objective`. The search climbs
/// that one, and the judge samples a likelihood.
template <class Edges>
class Swaps {
 public:
  struct Option {
    Vertex partner;
    double gain;
  };

  /// The problem's evidence for a pair counts `evidence_weight` times. A caller that knows what
  /// each row's common edges are worth may give that as `from_edges`.
  Swaps(const Problem& problem, const Edges& edges, Matching matching, double evidence_weight = 1,
        std::span<const float> from_edges = {})
      : edges_(edges),
        evidence_(problem.prior.evidence),
        evidence_weight_(evidence_.empty() ? 0 : evidence_weight),
        all_nominated_(evidence_.nominates_all()),
        partners_(std::move(matching)),
        owners_(inverse(partners_, problem.b.size())),
        supports_(owners_.size()),
        marks_(owners_.size() + 1, unmarked),
        sums_(problem.b.size()) {
    for (Vertex u = 0; u < problem.a.size(); ++u) {
      poll_at(u);
      double& support = supports_[partners_[u]] = score(u, partners_[u]);
      if (!from_edges.empty()) support += from_edges[u];
      if (!from_edges.empty()) continue;
      for_each_common(u, [&](Vertex x, float worth) { support += edges_.votes(x) ? worth : 0; });
    }
    for (Vertex u = 0; u < problem.a.size() && evidence_weight_ > 0 && !all_nominated_; ++u)
      ceilings_.push_back(static_cast<float>(evidence_weight_ * evidence_.ceiling(u)));
    for (const Pair seed : problem.seeds) supports_[seed.b] = fixed;
  }

  const Matching& matching() const { return partners_; }
  Vertex partner(Vertex u) const { return partners_[u]; }
  Vertex owner(Vertex v) const { return owners_[v]; }
  /// What the owner of `v` holds there: 0 when there is none, and infinite for a seed.
  double support(Vertex v) const { return supports_[v]; }
  bool is_seed(Vertex u) const { return supports_[partners_[u]] == fixed; }
  /// The rise of the total since the start.
  double gained() const { return gained_; }
  /// Arcs visited so far: a measure of time that is the same on every machine.
  std::int64_t steps() const { return steps_; }

  /// Whether `hurried` has been true at one of the polls that `options` makes.
  bool should_end() const { return should_end_; }

  /// The swaps of `u` that lose less than `greatest_loss`, and in which either vertex finds a
  /// common edge or `u` a nominated partner. Unless `thorough`, it may leave out one in which `u`
  /// itself loses over half of that, since the other vertex lists it. Valid until the next call.
  std::span<Option> options(Vertex u, double greatest_loss, bool thorough) {
    if (steps_ >= next_poll_) {
      next_poll_ = steps_ + steps_per_poll;
      should_end_ = hurried();
    }
    const Vertex old = partners_[u];

    const double own = supports_[old];
    add_offers(u);
    const auto offered = sums_.touched();
    const auto sum = [&](Vertex v) { return sums_[v] + (all_nominated_ ? 0 : score(u, v)); };
    const auto tempts = [&](Vertex v) {
      const double needed = own - greatest_loss / 2;
      return v != old && (ceilings_.empty() || sums_[v] + ceilings_[u] > needed) && sum(v) > needed;
    };
    options_.clear();
    if (thorough || std::ranges::any_of(offered, tempts)) {
      add_bids(old);
      for (const Vertex v : thorough ? sums_.touched() : offered) {
        if (!ceilings_.empty() && greatest_gain(u, v) - own < -greatest_loss) continue;
        steps_ += ceilings_.empty() ? 0 : steps_per_scores;
        const double gain = sum(v) + score(owners_[v], old) - own - supports_[v];
        if (gain >= -greatest_loss && v != old) options_.push_back({v, gain});
      }
    }
    steps_ += std::ssize(offered) + steps_per_call;
    sums_.clear();
    return options_;
  }

  /// Gives `u` the partner `v`. Neither belongs to a seed. Calls `changed(y, sign)` for each common
  /// edge that is lost (−1) or made (+1), with the partner at its far end.
  template <class Changed>
  void move(Vertex u, Vertex v, const Changed& changed) {
    const auto count = [&](Vertex row, int sign) {
      const Vertex own = partners_[row];
      supports_[own] += sign * score(row, own);
      gained_ += sign * score(row, own);
      for_each_common(row, [&](Vertex x, float worth) {
        if (edges_.votes(x)) supports_[own] += sign * worth;
        if (edges_.votes(row)) supports_[partners_[x]] += sign * worth;
        gained_ += sign * worth;
        changed(partners_[x], sign);
      });
    };
    const Pair moves[] = {{u, v}, {owners_[v], partners_[u]}};
    for (const auto [row, target] : moves) {
      if (row == no_vertex) continue;
      count(row, -1);
      supports_[partners_[row]] = 0;
      owners_[std::exchange(partners_[row], no_vertex)] = no_vertex;
    }
    for (const auto [row, target] : moves) {
      if (row == no_vertex) continue;
      partners_[row] = target;
      owners_[target] = row;
      count(row, 1);
    }
  }
  void move(Vertex u, Vertex v) {
    move(u, v, [](Vertex, int) {});
  }

 protected:
  void spend(std::int64_t steps) { steps_ += steps; }

 private:
  static constexpr double fixed = std::numeric_limits<double>::infinity();
  static constexpr std::uint32_t unmarked = ~std::uint32_t{0};
  static constexpr std::int64_t steps_per_call = 20;
  static constexpr std::int64_t steps_per_scores = 24;  ///< Of a swap, if they are computed.
  static constexpr std::int64_t steps_per_poll = 100'000;

  double score(Vertex u, Vertex v) const {
    return evidence_weight_ == 0 || u == no_vertex ? 0 : evidence_weight_ * evidence_.score(u, v);
  }

  /// Of the swap that is being priced, before what `u` gives up, without asking for any score.
  double greatest_gain(Vertex u, Vertex v) const {
    return sums_[v] + ceilings_[u] + (owners_[v] == no_vertex ? 0 : ceilings_[owners_[v]]) -
           supports_[v];
  }

  /// Calls `visit(x, in_a, in_b)` for each arc (u, x) of `a` whose image is an arc of `b`.
  template <class Visit>
  void for_each_image(const Adjacency& a, const Adjacency& b, Vertex u, const Visit& visit) {
    std::uint32_t* marks = marks_.data() + 1;  // `no_vertex` is never marked.
    const auto row = b.neighbours(partners_[u]);
    std::uint32_t position = b.offsets[partners_[u]];
    for (const Vertex y : row) marks[y] = position++;
    for (auto arc = a.offsets[u], end = a.offsets[u + 1]; arc < end; ++arc) {
      const std::uint32_t image = marks[partners_[a.targets[arc]]];
      if (image != unmarked) visit(a.targets[arc], arc, image);
    }
    for (const Vertex y : row) marks[y] = unmarked;
  }

  /// Calls `visit(x, worth)` for each common edge (u, x).
  template <class Visit>
  void for_each_common(Vertex u, const Visit& visit) {
    for (std::size_t term = 0; term < edges_.terms.size(); ++term) {
      const auto& [a, b] = edges_.terms[term];
      for_each_image(a, b, u, [&](Vertex x, std::size_t in_a, std::size_t in_b) {
        visit(x, edges_.along(term, in_a, in_b));
      });
      steps_ += a.degree(u) + b.degree(partners_[u]);
    }
  }

  template <class Place, class Worth>
  void add_row(const Adjacency& rows, Vertex row, const Place& place, const Worth& worth) {
    const Vertex* targets = rows.targets.data();
    for (auto arc = rows.offsets[row], end = rows.offsets[row + 1]; arc < end; ++arc) {
      sums_.add(place(targets[arc]), worth(arc));
    }
    steps_ += rows.degree(row);
  }

  /// Adds at each vertex of B what the edges of `u` would be worth there.
  void add_offers(Vertex u) {
    for (std::size_t term = 0; term < edges_.terms.size(); ++term) {
      const Adjacency& a = edges_.terms[term].a;
      const Adjacency& back = edges_.transposed(term).b;
      for (auto arc = a.offsets[u]; arc < a.offsets[u + 1]; ++arc) {
        const Vertex x = a.targets[arc];
        if (edges_.votes(x)) add_row(back, partners_[x], std::identity(), edges_.from_a(term, arc));
      }
      // An edge between the two vertices of a swap is in both supports, and turns round with it.
      const Adjacency& b = edges_.terms[term].b;
      const auto turned = [&](Vertex x, std::size_t i, std::size_t j) {
        if (edges_.votes(x) && edges_.votes(u)) sums_.add(partners_[x], edges_.from_a(term, i)(j));
      };
      for_each_image(a, b, u, [&](Vertex x, std::size_t i, std::size_t j) {
        if (edges_.votes(x)) sums_.add(partners_[x], edges_.along(term, i, j));
        if (&back == &b) turned(x, i, j);
      });
      if (&back != &b) for_each_image(a, back, u, turned);
    }
    if (evidence_weight_ == 0) return;
    nominees_.clear();
    evidence_.nominate(u, nominees_);
    for (const Vertex v : nominees_) sums_.add(v, all_nominated_ ? score(u, v) : 0);
  }

  /// Adds at each vertex of B what the edges of its owner would be worth at `v`.
  void add_bids(Vertex v) {
    const auto partner_of = [partners = partners_.data()](Vertex w) { return partners[w]; };
    for (std::size_t term = 0; term < edges_.terms.size(); ++term) {
      const Adjacency& b = edges_.terms[term].b;
      for (auto arc = b.offsets[v]; arc < b.offsets[v + 1]; ++arc) {
        const Vertex x = owners_[b.targets[arc]];
        if (x == no_vertex || !edges_.votes(x)) continue;
        add_row(edges_.transposed(term).a, x, partner_of, edges_.from_b(term, arc));
      }
    }
  }

  const Edges& edges_;
  const PairScores& evidence_;
  double evidence_weight_;
  bool all_nominated_;
  Matching partners_;
  Matching owners_;
  std::vector<double> supports_;
  std::vector<float> ceilings_;       ///< Of each row's scores, where those are computed on demand.
  std::vector<std::uint32_t> marks_;  ///< By vertex of B: the arc to it from the marked row.
  SparseSums sums_;
  std::vector<Vertex> nominees_;
  std::vector<Option> options_;
  double gained_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t next_poll_ = 0;
  bool should_end_ = false;
};

}  // namespace corrmatch::refine
