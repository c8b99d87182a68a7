// What is known of pairs apart from the edges. A new kind of knowledge is a new `PairSource`.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// Turns a score into the caller's unit.
struct Scale {
  /// More settles a pair no more surely, and would swamp the precision of a field of log odds.
  static constexpr float decisive = 1e4F;

  float factor = 1;
  float limit = decisive;

  float operator()(float score) const { return std::clamp(factor * score, -limit, limit); }
  static Scale exact() { return {1, std::numeric_limits<float>::infinity()}; }
};

/// A score for each pair of a vertex u of A and v of B. It need not store them. Threads share it.
class PairSource {
 public:
  virtual ~PairSource() = default;

  virtual float score(Vertex u, Vertex v) const = 0;
  /// Appends the distinct partners whose scores stand out for `u`. Large graphs look at no others.
  virtual void nominate(Vertex u, std::vector<Vertex>& partners) const = 0;
  /// Whether every pair that is not nominated scores 0, so that nobody need ask.
  virtual bool nominates_all() const { return false; }
  /// No score of `u` is greater, or only by a little. It spares asking for those that cannot
  /// matter.
  virtual float ceiling(Vertex u) const;
  /// Adds the scaled scores of `u` to a row with an entry for each vertex of B.
  virtual void add_row(Vertex u, Scale scale, std::span<float> row) const;
};

/// The source of the entries of a sparse matrix. Other pairs score 0.
std::shared_ptr<const PairSource> listed_scores(Adjacency scores);

/// The sum of some sources, and cheap to copy.
class PairScores final : public PairSource {
 public:
  void add(std::shared_ptr<const PairSource> source) { sources_.push_back(std::move(source)); }
  bool empty() const { return sources_.empty(); }

  float score(Vertex u, Vertex v) const override {
    float sum = 0;
    for (const auto& source : sources_) sum += source->score(u, v);
    return sum;
  }
  float ceiling(Vertex u) const override {
    float sum = 0;
    for (const auto& source : sources_) sum += source->ceiling(u);
    return sum;
  }
  void nominate(Vertex u, std::vector<Vertex>& partners) const override;
  bool nominates_all() const override {
    return std::ranges::all_of(sources_, &PairSource::nominates_all);
  }
  void add_row(Vertex u, Scale scale, std::span<float> row) const override;

  /// All sources but one.
  PairScores without(const PairSource* source) const {
    PairScores rest = *this;
    std::erase_if(rest.sources_, [&](const auto& each) { return each.get() == source; });
    return rest;
  }

  /// The scores among these vertices, numbered by their positions.
  PairScores among(const std::vector<Vertex>& rows, const std::vector<Vertex>& columns,
                   Vertex size_b) const;

 private:
  std::vector<std::shared_ptr<const PairSource>> sources_;
};

class Resemblance;

struct Prior {
  /// In common edges. It is part of the objective, and the judge counts it.
  PairScores evidence;
  /// In nats. They say where to look, and prove nothing.
  PairScores hints;
  /// The source of `evidence` that stands for the vertex attributes, if there is one.
  std::shared_ptr<const Resemblance> attributes{};

  bool empty() const { return evidence.empty() && hints.empty(); }

  /// How an engine weighs the two.
  struct Weights {
    float nats_per_edge = 1;
    bool with_hints = true;
  };
  float log_odds(Vertex u, Vertex v, Weights weights) const {
    return Scale{weights.nats_per_edge}(evidence.score(u, v)) +
           (weights.with_hints ? hints.score(u, v) : 0);
  }
  /// The same for a whole row. A block of rows needs no other memory.
  void add_log_odds(Vertex u, Weights weights, std::span<float> row) const {
    evidence.add_row(u, {weights.nats_per_edge}, row);
    if (weights.with_hints) hints.add_row(u, {}, row);
  }

  /// Each vertex's best partner by the hints and then by the evidence, likeliest first.
  std::vector<Pair> favourites(Vertex size_a) const;
};

}  // namespace corrmatch
