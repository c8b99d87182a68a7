// What a visit to a vertex u of A is, however the messages are stored.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "engines/sparse/model.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::sparse {

/// The log weight of what cannot be. Sums of a few stay finite.
inline constexpr float impossible = std::numeric_limits<float>::lowest() / 8;

/// Of Sinkhorn scaling after each batch of visits. It starts from the last, so more gain nothing.
inline constexpr int scaling_sweeps = 2;

/// What a run takes for granted.
struct Premises {
  Matching known;           ///< The certain partners.
  std::vector<bool> taken;  ///< The vertices of B among those.
  bool with_hints = true;   ///< Those of the problem's prior.

  /// Beliefs in u's partners stay this far from 1, or false pairs would confirm each other.
  float least_doubt(const Model& model, Vertex u) const;
};

/// One thread's working memory.
struct Workspace {
  explicit Workspace(const Model& model);

  /// For each arc of u, by slot: the messages that it receives, and later their cavities.
  std::vector<float*> rows;
  numeric::Matrix scratch;   ///< For `sum_matchings`.
  numeric::Matrix messages;  ///< Along one arc, by slot.
  numeric::Matrix field;     ///< By position.
};

/// Sets the space's field to the log weight of each of u's partners in the panel, from the rows and
/// the premises. The rows become cavities.
void weigh(const Model& model, const Premises& premises, Vertex u, const Panel& panel,
           Workspace& space);

/// A vertex's likeliest partners, likeliest first.
struct Guesses {
  struct Guess {
    Vertex partner = no_vertex;
    float belief = 0;
  };
  std::array<Guess, 4> best{};

  void offer(Vertex v, float belief) {
    if (belief <= best.back().belief) return;
    best.back() = {v, belief};
    for (auto i = best.size() - 1; i > 0 && belief > best[i - 1].belief; --i) {
      std::swap(best[i], best[i - 1]);
    }
  }
};

}  // namespace corrmatch::sparse
