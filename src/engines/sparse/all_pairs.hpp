// The messages between all pairs of arcs. An edge of A holds one row of cavities, from whichever of
// its ends was visited last, so the memory is one float for each edge of A and arc of B.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/sparse/visit.hpp"
#include "numeric/matrix.hpp"
#include "numeric/sinkhorn.hpp"

namespace corrmatch::sparse {

class AllPairs {
 public:
  /// Beliefs that know only the degrees.
  explicit AllPairs(const Model& model);

  void visit(Vertex u, const Premises& premises, Workspace& space);
  /// Turns the fields into beliefs whose columns sum to 1 at most.
  void settle(const Premises& premises);
  Guesses guesses(Vertex u) const;
  float greatest_belief(Vertex u) const;

 private:
  const Model* model_;
  std::vector<std::int32_t> opposite_;  ///< For each slot, that of the reverse arc.
  numeric::Matrix affinities_;          ///< By class of A's arc, and slot. Zero in the padding.
  numeric::Matrix cavities_;            ///< By edge of A, and slot.
  numeric::Matrix fields_;              ///< By vertex of A, and position.
  numeric::Matrix beliefs_;
  numeric::Sinkhorn sinkhorn_;
};

}  // namespace corrmatch::sparse
