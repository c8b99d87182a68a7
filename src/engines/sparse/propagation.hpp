// Belief propagation between pairs of edges. The message along an edge of A and an edge of B says
// how likely their far ends are to be partners, were that pair of edges absent. A sweep visits each
// vertex u of A: it weighs every partner by the ways to match their neighbours, and sends on what
// it found. Neighbours are visited at different times, so each hears the newest messages.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "engines/sparse/all_pairs.hpp"
#include "engines/sparse/shortlists.hpp"

namespace corrmatch::sparse {

using Messages = std::variant<AllPairs, Shortlists>;

/// One thread's working memory. It carries nothing from one sweep to the next.
struct Worker {
  explicit Worker(const Model& model) : space(model), scratch(model) {}
  Workspace space;
  Shortlists::ListSpace scratch;
};

/// The whole state of a run, so that a copy continues from the same point.
class Propagation {
 public:
  /// It keeps the user's seeds. The model outlives it.
  Propagation(const Model& model, Messages messages);

  /// Makes a pair certain, unless one of its vertices has a certain partner already.
  void assume(Pair pair);

  /// Uses one thread for each worker. After `poll` has thrown, the state is of no use.
  void sweep(std::span<Worker> workers);

  /// The mean belief in a vertex's likeliest partner.
  double certainty() const;
  /// The few likeliest partners of every vertex, by falling belief.
  std::vector<ScoredPair> likely_pairs() const;
  /// A partial matching of the likeliest pairs.
  Matching best_guess() const;

 private:
  void visit(std::span<const Vertex> vertices, std::span<Worker> workers);
  void settle();
  Guesses guesses(Vertex u) const;

  const Model* model_;
  Messages messages_;
  Premises premises_;
  int sweeps_ = 0;
};

}  // namespace corrmatch::sparse
