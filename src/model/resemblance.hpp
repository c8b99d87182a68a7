// What the vertex attributes, the names and the constraint say of a pair.
#pragma once

#include <array>

#include "model/nearest.hpp"
#include "model/problem.hpp"

namespace corrmatch {

class Resemblance final : public PairSource {
 public:
  /// A pilot hides the attributes of some vertices of A, so that their partners can test them.
  Resemblance(const Problem& problem, std::shared_ptr<const Columns> columns, Agreements agreements,
              bool pilot);

  /// How much likelier than a random vertex of B this one is to be the partner of `u`.
  double ratio(Vertex u, Vertex v) const {
    if (!allows(u, v)) return 0;
    const auto [factor, base, most] = rows_[u];
    return factor == 0 ? base : std::min<double>(base + factor * compare_(u, size_a_ + v), most);
  }
  bool allows(Vertex u, Vertex v) const {
    return !columns_->constraint || columns_->constraint->allows(u, v);
  }
  /// Begins to fetch what `ratio` reads of a vertex of B.
  void prefetch(Vertex v) const {
    __builtin_prefetch(columns_->values.data() + (size_a_ + v) * columns_->stride);
  }

  float score(Vertex u, Vertex v) const override {
    const auto odds = static_cast<float>(ratio(u, v));
    return odds == 0 ? -penalty_ : std::log(odds) / nats_per_edge_;
  }
  float ceiling(Vertex u) const override { return std::log(rows_[u].most) / nats_per_edge_; }
  void nominate(Vertex u, std::vector<Vertex>& partners) const override {
    const auto listed = nominees(u);
    partners.insert(partners.end(), listed.begin(), listed.end());
  }
  std::span<const Vertex> nominees(Vertex u) const { return nearest_.of(u); }
  /// The likeliest pairs among some vertices, which the index finds better when they are few.
  std::vector<ScoredPair> likeliest(std::span<const Vertex> rows, std::span<const Vertex> columns,
                                    std::uint64_t seed) const;

  /// Whether they single out the partners that hold much of the match, so that it has no rival.
  bool pins(const Adjacency& a, const Matching& matching) const;

  float nats_per_edge() const { return nats_per_edge_; }
  const Columns& columns() const { return *columns_; }
  const Agreements& agreements() const { return agreements_; }
  bool is_pilot() const { return hidden_every_ > 0; }
  bool is_hidden(Vertex u) const;
  /// Equal for vertices of one graph whose attributes are.
  std::uint64_t fingerprint(Vertex place) const;

  /// Whether neighbours resemble each other, which explains some common edges of any match.
  bool is_assortative() const { return assortative_; }
  /// How much likelier an edge is between two vertices of one graph, given their resemblance.
  float edge_lift(bool of_b, Vertex u, Vertex x) const {
    return lifts_[of_b ? 1 : 0][bin(of_b ? size_a_ + u : u, of_b ? size_a_ + x : x)];
  }

 private:
  static constexpr std::size_t bins = 24;
  struct Row {
    double factor;
    float base;
    float most;  ///< That of a copy of its own record, if that is not beyond all doubt.
  };

  std::size_t bin(Vertex first, Vertex second) const;
  void measure_lifts(const Adjacency& graph, bool of_b);

  std::shared_ptr<const Columns> columns_;
  Agreements agreements_;
  Comparer compare_;
  Vertex size_a_;
  std::uint64_t hidden_every_ = 0;
  float nats_per_edge_;
  float penalty_;  ///< In edges, for a pair that the constraint forbids.
  std::vector<float> levels_;
  Nearest nearest_;
  std::vector<Row> rows_;
  std::array<std::array<float, bins>, 2> lifts_{};
  bool assortative_ = false;
};

/// The problem with the attributes as evidence. It is unchanged if there is nothing to use.
Problem with_attributes(Problem problem, std::shared_ptr<const Columns> columns,
                        Agreements agreements, bool pilot);

/// The whole matching, changed as little as the problem's constraint needs.
Matching obeying(const Problem& problem, Matching matching);

/// The logarithms of the degrees, standardised.
std::vector<float> degree_levels(const Adjacency& graph);

}  // namespace corrmatch
