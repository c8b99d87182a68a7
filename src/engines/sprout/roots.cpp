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
constexpr std::size_t rows_per_poll = 16;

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

std::vector<Summary> rarest(const TreeModel::Side& side, double rho) {
  std::vector<double> by_degree(side.shares.size());
  for (Vertex degree = 0; degree < std::ssize(by_degree); ++degree)
    by_degree[degree] = degree_rarity(side, degree);
  Greatest<std::pair<double, Vertex>> shortlist(shortlist_size);
  for (Vertex u = 0; u < side.graph.size(); ++u) {
    if (side.graph.degree(u) > 0) shortlist.offer({by_degree[side.graph.degree(u)], -u});
  }
  Greatest<std::pair<double, Vertex>> rare(max_rare);
  for (const auto& [rarity, negated] : shortlist.take()) {
    const float first = summarise(side, -negated, no_vertex).moments[0];
    rare.offer({rarity + rho * first * first, negated});
  }
  std::vector<Summary> roots;
  for (const auto& [rarity, negated] : rare.take())
    roots.push_back(summarise(side, -negated, no_vertex));
  return roots;
}

}  // namespace

Roots::Roots(const TreeModel& model)
    : ratios_(model),
      rare_a_(rarest(model.a(), model.rho())),
      rare_b_(rarest(model.b(), model.rho())) {}

void Roots::extend(std::size_t count) {
  if (count <= pairs_.size()) return;
  const auto pool =
      static_cast<std::size_t>(std::sqrt(pairs_per_root * static_cast<double>(count)));
  const auto in_a = std::span(rare_a_).first(std::min(pool, rare_a_.size()));
  const auto in_b = std::span(rare_b_).first(std::min(pool, rare_b_.size()));
  const auto as_tuple = [](Pair pair) { return std::pair(pair.a, pair.b); };
  std::vector<Pair> listed = pairs_;
  std::ranges::sort(listed, {}, as_tuple);

  Greatest<std::tuple<float, Vertex, Vertex>> best(count - pairs_.size());
  std::vector<float> memory;
  for (std::size_t first = 0; first < in_a.size(); first += rows_per_poll) {
    poll();
    const auto rows = in_a.subspan(first, std::min(rows_per_poll, in_a.size() - first));
    const Block block =
        block_in(memory, static_cast<int>(rows.size()), static_cast<int>(in_b.size()));
    ratios_.fill(rows, in_b, 1, std::numeric_limits<float>::max(), block);
    for (int i = 0; i < block.rows; ++i) {
      for (int j = 0; j < block.columns; ++j) {
        const std::pair pair(rows[i].vertex, in_b[j].vertex);
        const std::tuple scored(block.row(i)[j], pair.first, pair.second);
        if (best.admits(scored) && !std::ranges::binary_search(listed, pair, {}, as_tuple))
          best.offer(scored);
      }
    }
  }
  for (const auto& [ratio, a, b] : best.take()) pairs_.push_back({a, b});
}

}  // namespace corrmatch::sprout
