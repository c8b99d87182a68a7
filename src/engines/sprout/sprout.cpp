#include "engines/sprout/sprout.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "control/poll.hpp"
#include "graph/matching.hpp"

namespace corrmatch::sprout {
namespace {

constexpr int sweeps = 6;           // Deep ratios are large, and converge more slowly than shallow.
constexpr float max_weight = 1e5F;  // Certain enough, and single precision still sees 1 beside it.
constexpr float least_chance = 0.01F;          // Of a pair worth adding.
constexpr float likely_belief = 0.6F;          // Votes correct the wrong pairs that it lets in.
constexpr std::size_t poll_entries = 1 << 15;  // Shallow ratios between two polls.

/// The neighbour at `position`, not counting `parent`.
Vertex child_at(const Adjacency& graph, Vertex vertex, Vertex parent, std::size_t position) {
  const std::span<const Vertex> around = graph.neighbours(vertex);
  return around[position + (parent != no_vertex && around[position] >= parent ? 1 : 0)];
}

void list_children(const LeafRatios& ratios, const TreeModel::Side& side, Vertex vertex,
                   Vertex parent, Summaries& out) {
  const std::span<const Vertex> around = side.graph.neighbours(vertex);
  for (const Vertex child : around) __builtin_prefetch(side.graph.neighbours(child).data());
  out.clear();
  for (const Vertex child : around) {
    if (child != parent) ratios.summarise(side, child, vertex, out);
  }
}

/// What the Bethe approximation leaves out of a log ratio, on average. It is exact for one row or
/// column, and its error levels off at about nine.
float loop_correction(int rows, int columns) {
  return 0.025F * static_cast<float>(std::clamp(std::min(rows, columns) - 1, 0, 8));
}

std::uint64_t key(Pair pair) { return static_cast<std::uint64_t>(pair.a) << 32 | pair.b; }

constexpr auto likelier = [](const auto& x, const auto& y) {
  return std::tie(y.chance, x.node, x.entry) < std::tie(x.chance, y.node, y.entry);
};

}  // namespace

Sprout::Sprout(const TreeModel& model)
    : model_(model), workspaces_(omp_get_max_threads(), Workspace{LeafRatios(model)}) {}

void Sprout::plant(std::span<const Pair> roots) {
  nodes_.clear();
  weights_.clear();
  child_pairs_.clear();
  known_ = decltype(known_)();  // Clearing would cost as much as the greatest earlier tree.
  for (const Pair root : roots) add(root, none, 0);
  absorb(0);
}

bool Sprout::extend(std::size_t pairs) {
  const std::size_t before = nodes_.size();
  list_child_pairs(least_chance, joining_);
  const auto unlikelier = [](const ChildPair& x, const ChildPair& y) { return likelier(y, x); };
  std::ranges::make_heap(joining_, unlikelier);
  for (; !joining_.empty() && nodes_.size() < before + pairs; joining_.pop_back()) {
    std::ranges::pop_heap(joining_, unlikelier);
    add(pair_of(joining_.back()), joining_.back().node, joining_.back().entry);
  }
  absorb(before);
  return nodes_.size() > before;
}

std::size_t Sprout::bytes() const {
  return weights_.size() * sizeof(float) + child_pairs_.size() * sizeof(ChildPair) +
         nodes_.size() * sizeof(Node);
}

std::vector<Pair> Sprout::likely_pairs() const {
  std::vector<ChildPair> child_pairs;
  list_child_pairs(likely_belief, child_pairs);
  std::vector<ScoredPair> scored;
  for (const Node& node : nodes_) {
    if (node.belief >= likely_belief) scored.push_back({node.pair.a, node.pair.b, node.belief});
  }
  for (const ChildPair& child_pair : child_pairs) {
    const Pair pair = pair_of(child_pair);
    scored.push_back({pair.a, pair.b, child_pair.chance});
  }
  sort_by_score(scored);
  std::vector<Pair> pairs(scored.size());
  std::ranges::transform(scored, pairs.begin(), [](ScoredPair pair) {
    return Pair{pair.a, pair.b};
  });
  return pairs;
}

Pair Sprout::parent_pair(const Node& node) const {
  return node.parent == none ? Pair{} : nodes_[node.parent].pair;
}

Pair Sprout::pair_of(const ChildPair& child_pair) const {
  const Node& node = nodes_[child_pair.node];
  const Pair parent = parent_pair(node);
  const std::size_t stride = Block{nullptr, node.rows, node.columns}.stride();
  return {child_at(model_.a().graph, node.pair.a, parent.a, child_pair.entry / stride),
          child_at(model_.b().graph, node.pair.b, parent.b, child_pair.entry % stride)};
}

/// Lists the pairs of children outside the tree, with their chances given the roots.
void Sprout::list_child_pairs(float least_belief, std::vector<ChildPair>& child_pairs) const {
  child_pairs.clear();
  for (const Node& node : nodes_) {
    for (ChildPair child_pair :
         std::span(child_pairs_).subspan(node.child_pairs, node.child_pair_count)) {
      child_pair.chance *= node.belief;
      if (child_pair.chance < least_belief) break;
      child_pairs.push_back(child_pair);
    }
  }
}

/// A pair that is in the tree already, by another path, is not added: its evidence counts once.
void Sprout::add(Pair pair, std::int32_t parent, std::int32_t entry) {
  if (!known_.insert(key(pair)).second) return;
  const int parents = parent == none ? 0 : 1;
  Node node{.pair = pair,
            .parent = parent,
            .entry = entry,
            .rows = model_.a().graph.degree(pair.a) - parents,
            .columns = model_.b().graph.degree(pair.b) - parents,
            .weights = weights_.size(),
            .child_pairs = child_pairs_.size()};
  weights_.resize(weights_.size() + Block{nullptr, node.rows, node.columns}.size());
  child_pairs_.resize(child_pairs_.size() + node.rows + node.columns);
  if (parent != none) {
    node.next_sibling = nodes_[parent].first_child;
    nodes_[parent].first_child = static_cast<std::int32_t>(nodes_.size());
  }
  nodes_.push_back(node);
}

/// Gives a new node the shallow ratios of its children.
void Sprout::open(std::int32_t index, Workspace& space) {
  const Node& node = nodes_[index];
  const Pair parent = parent_pair(node);
  list_children(space.ratios, model_.a(), node.pair.a, parent.a, space.in_a);
  list_children(space.ratios, model_.b(), node.pair.b, parent.b, space.in_b);
  space.ratios.fill(space.in_a, 0, space.in_b, model_.pair_weight(), max_weight, block(node));
  weigh(index, space);
}

/// Computes a node's ratio, and its children's chances, from its weights.
void Sprout::weigh(std::int32_t index, Workspace& space) {
  Node& node = nodes_[index];
  node.log_ratio =
      static_cast<float>(model_.log_base(node.rows, node.columns) +
                         space.bethe.log_sum(block(node), model_.lone_share(), sweeps));
  const Block& odds = space.bethe.odds();
  for (std::int32_t child = node.first_child; child != none; child = nodes_[child].next_sibling) {
    const float own = std::exchange(odds.data[nodes_[child].entry], 0);
    nodes_[child].chance = own / (1 + own);
  }
  std::vector<ChildPair>& child_pairs = space.child_pairs;
  child_pairs.clear();
  for (std::size_t entry = 0; entry < odds.size(); ++entry) {
    const float own = odds.data[entry];
    if (own > least_chance)
      child_pairs.push_back({own / (1 + own), static_cast<std::int32_t>(entry), index});
  }
  node.child_pair_count =
      std::min(static_cast<std::int32_t>(child_pairs.size()), node.rows + node.columns);
  std::partial_sort(child_pairs.begin(), child_pairs.begin() + node.child_pair_count,
                    child_pairs.end(), likelier);
  std::copy_n(child_pairs.begin(), node.child_pair_count, child_pairs_.data() + node.child_pairs);
}

/// Opens the new nodes, passes their ratios up, and passes the beliefs down.
void Sprout::absorb(std::size_t first_new) {
  for (std::size_t first = first_new, last = first; first < nodes_.size(); first = last) {
    poll();
    const std::size_t end = nodes_[first].weights + poll_entries * workspaces_.size();
    while (last < nodes_.size() && nodes_[last].weights < end) ++last;
#pragma omp parallel for schedule(dynamic) if (last - first > 4)
    for (std::size_t index = first; index < last; ++index) {
      open(static_cast<std::int32_t>(index), workspaces_[omp_get_thread_num()]);
    }
  }
  for (std::size_t index = nodes_.size(); index-- > 0;) {
    Node& node = nodes_[index];
    const bool stale = std::exchange(node.stale, false);
    if (stale) weigh(static_cast<std::int32_t>(index), workspaces_.front());
    if (node.parent == none || (!stale && index < first_new)) continue;
    const float ratio = std::exp(
        std::clamp(node.log_ratio + loop_correction(node.rows, node.columns), -20.0F, 40.0F));
    const float weight = std::min(model_.pair_weight() * ratio, max_weight);
    float& held = block(nodes_[node.parent]).data[node.entry];
    if (std::exchange(held, weight) != weight) nodes_[node.parent].stale = true;
  }
  for (Node& node : nodes_) {
    if (node.parent != none) node.belief = nodes_[node.parent].belief * node.chance;
  }
}

}  // namespace corrmatch::sprout
