// The seed sequences that have not been tried, likeliest first.
#pragma once

#include <cstdint>
#include <queue>
#include <span>
#include <unordered_map>
#include <vector>

#include "corrmatch/graph.hpp"
#include "numeric/matrix.hpp"

namespace corrmatch::dense {

/// The `count` greatest beliefs outside the rows of `seeds`, as a candidate's note: the position
/// and the belief of each, likeliest first.
std::vector<double> likeliest_pairs(const numeric::Matrix& beliefs, std::span<const Pair> seeds,
                                    std::size_t count);

/// A best-first search of the tree of sequences. The chance that a sequence is true is the product
/// of the beliefs in its pairs, each given those before it, and is weighed by the chance that a
/// true sequence of its length succeeds. The same pairs in another order are the same candidate,
/// and come up once.
class Frontier {
 public:
  explicit Frontier(Vertex columns) : columns_(columns) {}

  /// Offers the extensions of a sequence that has run, from its note.
  void extend(const std::vector<Pair>& sequence, std::span<const double> note);

  /// Removes and returns the likeliest sequences, at most `count`.
  std::vector<std::vector<Pair>> take(std::size_t count);

 private:
  struct Extension {
    Pair pair;
    float chance;  ///< Of the whole sequence.
  };
  struct Node {
    std::vector<Pair> sequence;
    std::vector<Extension> rest;  ///< Least likely first.
  };

  void queue_next(std::size_t node);

  Vertex columns_;
  std::vector<Node> nodes_;
  /// Each node's likeliest extension.
  std::priority_queue<std::pair<float, std::size_t>> queue_;
  std::unordered_map<std::uint64_t, float> taken_;  ///< Chances, by the hash of the pairs.
};

}  // namespace corrmatch::dense
