// A small match that grows around root pairs: a tree of pairs, each a pair of its parent's
// children.
//
// Every pair in the tree holds the likelihood ratios of all pairs of its children. They are shallow
// at first. Each step adds the likeliest children to the tree, and passes their deeper ratios back
// up. So the effort follows the belief, a doubtful pair is confirmed or refuted by its descendants,
// and the root's ratio is a sequential test: under a false root it has mean 1 and soon falls.
// Time and memory depend on the size of the tree alone.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

#include "engines/sprout/leaf_ratios.hpp"

namespace corrmatch::sprout {

class Sprout {
 public:
  /// The model outlives it.
  explicit Sprout(const TreeModel& model);

  /// Forgets the tree, and starts one from each root.
  void plant(std::span<const Pair> roots);

  /// Adds up to `pairs` pairs. Returns false when no likely one is left.
  bool extend(std::size_t pairs);

  std::size_t size() const { return nodes_.size(); }
  std::size_t bytes() const;
  const LeafRatios& ratios() const { return workspaces_.front().ratios; }
  /// The first root's log likelihood ratio.
  double log_ratio() const { return nodes_.front().log_ratio; }

  /// The pairs that are likely if the roots are true, likeliest first. A vertex may recur.
  std::vector<Pair> likely_pairs() const;

 private:
  static constexpr std::int32_t none = -1;

  struct Node {
    Pair pair;
    std::int32_t parent = none;
    std::int32_t entry = 0;  ///< Its place among the parent's weights.
    std::int32_t first_child = none;
    std::int32_t next_sibling = none;
    std::int32_t rows = 0;
    std::int32_t columns = 0;
    std::size_t weights = 0;      ///< Where they start in `weights_`.
    std::size_t child_pairs = 0;  ///< Where they start in `child_pairs_`.
    std::int32_t child_pair_count = 0;
    float log_ratio = 0;
    float chance = 1;  ///< That it is true, if its parent is.
    float belief = 1;  ///< That it is true, if its root is.
    bool stale = false;
  };

  /// A pair of children that is not yet in the tree.
  struct ChildPair {
    float chance = 0;
    std::int32_t entry = 0;
    std::int32_t node = 0;
  };

  /// One thread's working memory.
  struct Workspace {
    LeafRatios ratios;
    Bethe bethe{};
    Summaries in_a{};
    Summaries in_b{};
    std::vector<ChildPair> child_pairs{};
  };

  Block block(const Node& node) {
    return {weights_.data() + node.weights, node.rows, node.columns};
  }
  Pair parent_pair(const Node& node) const;
  Pair pair_of(const ChildPair& child_pair) const;
  void list_child_pairs(float least_belief, std::vector<ChildPair>& child_pairs) const;
  void add(Pair pair, std::int32_t parent, std::int32_t entry);
  void open(std::int32_t index, Workspace& space);
  void weigh(std::int32_t index, Workspace& space);
  void absorb(std::size_t first_new);

  const TreeModel& model_;
  std::vector<Workspace> workspaces_;
  std::vector<Node> nodes_;  ///< A parent comes before its children.
  std::vector<float> weights_;
  std::vector<ChildPair> child_pairs_;
  std::vector<ChildPair> joining_;
  std::unordered_set<std::uint64_t> known_;
};

}  // namespace corrmatch::sprout
