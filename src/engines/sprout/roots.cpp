#include "engines/sprout/roots.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <span>
#include <tuple>
#include <utility>

#include "control/poll.hpp"

namespace corrmatch::sprout {
namespace {

constexpr std::size_t max_rare = 4096;  // Their pairs outnumber the candidates of any search.
constexpr std::size_t shortlist_size = 4 * max_rare;  // By degree: the rest need not be summarised.
constexpr double pairs_per_root = 1000;  // Ranking a pair costs a millionth of trying it.
constexpr int rows_per_poll = 32;

/// Keeps the greatest `count` of the values that it is offered.
template <class T>
class Greatest {
 public:
  explicit Greatest(std::size_t count) : count_(count) {}
  bool admits(const T& value) const { return kept_.size() < count_ || kept_.top() < value; }
  void offer(const T& value) {
    if (!admits(value)) return;
    kept_.push(value);
    if (kept_.size() > count_) kept_.pop();
  }
  /// Greatest first.
  std::vector<T> take() {
    std::vector<T> values(kept_.size());
    for (; !kept_.empty(); kept_.pop()) values[kept_.size() - 1] = kept_.top();
    return values;
  }

 private:
  std::size_t count_;
  std::priority_queue<T, std::vector<T>, std::greater<>> kept_;
};

/// The squared deviation of a degree. A low one counts for less, as few children hold little
/// evidence.
double degree_rarity(const TreeModel::Side& side, Vertex degree) {
  const double excess = 2 * (std::sqrt(degree) - std::sqrt(side.mean));  // Nearly normal.
  return excess * excess * std::min(1.0, degree / side.mean);
}

Summaries rarest(const LeafRatios& ratios, const TreeModel::Side& side, double rho) {
  std::vector<double> by_degree(side.shares.size());
  for (Vertex degree = 0; degree < std::ssize(by_degree); ++degree)
    by_degree[degree] = degree_rarity(side, degree);
  Greatest<std::pair<double, Vertex>> shortlist(side.features ? side.graph.size() : shortlist_size);
  for (Vertex u = 0; u < side.graph.size(); ++u) {
    if (side.graph.degree(u) > 0) shortlist.offer({by_degree[side.graph.degree(u)], -u});
  }
  Greatest<std::pair<double, Vertex>> rare(max_rare);
  Summaries roots;
  for (const auto& [rarity, negated] : shortlist.take()) {
    poll_at(negated);
    rare.offer({rarity + ratios.summarise(side, -negated, no_vertex, roots) * (1 - rho * rho) /
                             (rho * rho),
                negated});
    roots.clear();
  }
  for (const auto& [rarity, negated] : rare.take())
    ratios.summarise(side, -negated, no_vertex, roots);
  return roots;
}

}  // namespace

Roots::Roots(const TreeModel& model, LeafRatios ratios)
    : ratios_(std::move(ratios)),
      rare_a_(rarest(ratios_, model.a(), model.rho())),
      rare_b_(rarest(ratios_, model.b(), model.rho())) {}

void Roots::extend(std::size_t count) {
  if (count <= pairs_.size()) return;
  const auto pool =
      static_cast<std::size_t>(std::sqrt(pairs_per_root * static_cast<double>(count)));
  const int rows = std::min(static_cast<int>(pool), rare_a_.size());
  const int columns = std::min(static_cast<int>(pool), rare_b_.size());
  const auto as_tuple = [](Pair pair) { return std::pair(pair.a, pair.b); };
  std::vector<Pair> listed = pairs_;
  std::ranges::sort(listed, {}, as_tuple);

  Greatest<std::tuple<float, Vertex, Vertex>> best(count - pairs_.size());
  std::vector<float> memory;
  for (int first = 0; first < rows; first += rows_per_poll) {
    poll();
    const Block block = block_in(memory, std::min(rows_per_poll, rows - first), columns);
    ratios_.fill(rare_a_, first, rare_b_, 1, std::numeric_limits<float>::max(), block);
    for (int i = 0; i < block.rows; ++i) {
      for (int j = 0; j < block.columns; ++j) {
        const std::pair pair(rare_a_.vertices[first + i], rare_b_.vertices[j]);
        const std::tuple scored(block.row(i)[j], pair.first, pair.second);
        if (best.admits(scored) && !std::ranges::binary_search(listed, pair, {}, as_tuple))
          best.offer(scored);
      }
    }
  }
  for (const auto& [ratio, a, b] : best.take()) pairs_.push_back({a, b});
}

}  // namespace corrmatch::sprout
