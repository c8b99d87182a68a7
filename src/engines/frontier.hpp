// The seed sequences that have not been tried, likeliest first.
#pragma once

#include <cstdint>
#include <memory>
#include <queue>
#include <unordered_map>
#include <vector>

#include "engines/engine.hpp"

namespace corrmatch {

/// A best-first search of the tree of sequences, in which a child has one pair more. The chance of
/// a sequence is the product of those of its pairs. No sequence uses a vertex twice, and the same
/// pairs in another order do not come up again.
class Frontier {
 public:
  /// Pairs, likeliest first.
  using Ranking = std::vector<ScoredPair>;

  /// For an engine whose runs rank their own extensions, and call `extend`.
  Frontier() = default;

  /// Every sequence of `length` pairs. Pair k is from `rankings[k]`, or from the last ranking where
  /// there are fewer. Its chance is the inverse of its place among those that are still free.
  Frontier(std::vector<Ranking> rankings, std::size_t length);

  /// Offers the extensions of a sequence that has run. The scores are their chances, given it.
  void extend(const std::vector<Pair>& sequence, Ranking ranking);

  /// Removes the likeliest sequences, at most `count`, and returns them as candidates.
  std::vector<Candidate> take(std::size_t count, std::int32_t variant = 0);

 private:
  struct Node {
    std::vector<Pair> sequence;
    double chance = 1;
    std::shared_ptr<const Ranking> ranking;
    std::size_t next = 0;  ///< In the ranking.
    int place = 0;         ///< Of that pair, among the free ones.
  };

  void add(Node node);
  void queue_next(std::size_t index);

  std::vector<std::shared_ptr<const Ranking>> rankings_;  ///< Empty unless the length is fixed.
  std::size_t length_ = 0;
  bool owes_empty_sequence_ = false;
  std::vector<Node> nodes_;
  /// Each node's likeliest extension.
  std::priority_queue<std::pair<double, std::size_t>> queue_;
  std::unordered_map<std::uint64_t, double> taken_;  ///< Chances, by the hash of the pairs.
};

}  // namespace corrmatch
