// A match that grows one pair at a time, always by the surest pair at its rim.
//
// In a graph with geometry, a vertex next to the patch has several matched neighbours, and one
// partner usually fits them best. A false pair makes edges uncommon around it, and such places wait
// until the rest of the rim has gone round them. Time depends on the size of the patch alone.
#pragma once

#include <queue>
#include <span>
#include <vector>

#include "engines/mesh/likeness.hpp"
#include "refine/vote_counter.hpp"

namespace corrmatch::mesh {

class Patch {
 public:
  /// Both outlive it.
  Patch(const Problem& problem, const Likeness& likeness);

  /// Forgets the patch, and begins one with those of the pairs whose vertices are free in their
  /// turn. Patches with different `luck` decide close calls differently.
  void begin(std::span<const Pair> pairs, std::uint64_t luck = 0);

  /// Grows until it has `size` pairs, or no rim.
  void grow(std::size_t size);

  /// How much better than a false patch it fits, in nats or so.
  double fit() const { return fit_; }

  const Matching& matching() const { return partners_; }

 private:
  struct Choice {
    Vertex partner = no_vertex;
    float fit = 0;
    float urgency = 0;
  };

  float fit_of(Vertex u, Vertex v, int common) const;
  Choice choose(Vertex u);
  void place(Vertex u, Vertex v);
  void queue_neighbours(Vertex u);

  const Problem& problem_;
  const Likeness& likeness_;
  const Adjacency& a_;
  const Adjacency& b_;
  Matching partners_;
  Matching owners_;
  std::vector<Vertex> heard_a_;  ///< Matched neighbours.
  std::vector<Vertex> heard_b_;
  std::vector<float>
      unease_;  ///< Of a matched vertex: the uncommon edges there and on the way to it.
  std::vector<float> urgencies_;  ///< Of a vertex's last entry in the queue.
  std::vector<Vertex> placed_;
  std::priority_queue<std::pair<float, Vertex>> rim_;
  refine::VoteCounter<int> tally_;
  std::uint64_t luck_ = 0;
  double fit_ = 0;
};

}  // namespace corrmatch::mesh
