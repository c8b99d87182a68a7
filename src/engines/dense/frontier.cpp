#include "engines/dense/frontier.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "graph/random.hpp"

namespace corrmatch::dense {
namespace {

/// By the length of a sequence, how much likelier its true extension is to succeed for each step of
/// work. A second pair about doubles the chance in two thirds of the steps. A fourth seldom
/// succeeds where three have failed.
constexpr std::array<double, 5> gain_of_extending{1, 2.5, 1.5, 0.7, 0.3};

/// The same in any order. A collision would only skip a candidate.
std::uint64_t key(std::span<const Pair> sequence) {
  std::uint64_t sum = 0;
  for (const auto [u, v] : sequence) sum += scramble((u + std::uint64_t{1}) << 32 | v);
  return sum;
}

}  // namespace

std::vector<double> likeliest_pairs(const numeric::Matrix& beliefs, std::span<const Pair> seeds,
                                    std::size_t count) {
  std::vector<bool> seeded(beliefs.rows());
  for (const Pair seed : seeds) seeded[seed.a] = true;
  std::vector<std::pair<float, std::int64_t>> best;
  const auto keep_best = [&] {
    const auto end = best.begin() + static_cast<std::ptrdiff_t>(std::min(count, best.size()));
    std::partial_sort(best.begin(), end, best.end(), std::greater());
    best.erase(end, best.end());
  };
  // Less than this is far below chance, as the columns of the seeds are.
  float least = 0.01F / static_cast<float>(beliefs.columns());
  for (int i = 0; i < beliefs.rows(); ++i) {
    const float* row = beliefs.row(i);
    int above = 0;
    for (int j = 0; j < beliefs.columns(); ++j) above += static_cast<int>(row[j] > least);
    if (above == 0 || seeded[i]) continue;
    for (int j = 0; j < beliefs.columns(); ++j) {
      if (row[j] > least) best.emplace_back(row[j], std::int64_t{i} * beliefs.columns() + j);
    }
    if (best.size() < 2 * count) continue;
    keep_best();
    least = best.back().first;
  }
  keep_best();
  std::vector<double> note;
  for (const auto& [belief, position] : best)
    note.insert(note.end(), {static_cast<double>(position), belief});
  return note;
}

void Frontier::extend(const std::vector<Pair>& sequence, std::span<const double> note) {
  // A run that resumes on another kind of processor may have tried what this one would not.
  const auto [entry, unplanned] = taken_.try_emplace(key(sequence), sequence.empty() ? 1.0F : 0.0F);
  const double chance =
      entry->second * gain_of_extending[std::min(sequence.size(), gain_of_extending.size() - 1)];
  Node node{sequence, {}};
  node.rest.reserve(note.size() / 2);
  for (std::size_t k = note.size(); k >= 2; k -= 2) {
    const auto position = static_cast<std::int64_t>(note[k - 2]);
    const Pair pair{static_cast<Vertex>(position / columns_),
                    static_cast<Vertex>(position % columns_)};
    node.rest.push_back({pair, static_cast<float>(chance * note[k - 1])});
  }
  nodes_.push_back(std::move(node));
  queue_next(nodes_.size() - 1);
}

void Frontier::queue_next(std::size_t node) {
  if (!nodes_[node].rest.empty()) queue_.emplace(nodes_[node].rest.back().chance, node);
}

std::vector<std::vector<Pair>> Frontier::take(std::size_t count) {
  std::vector<std::vector<Pair>> sequences;
  std::vector<Pair> sequence;
  while (sequences.size() < count && !queue_.empty()) {
    const auto [chance, index] = queue_.top();
    queue_.pop();
    Node& node = nodes_[index];
    sequence = node.sequence;
    sequence.push_back(node.rest.back().pair);
    node.rest.pop_back();
    queue_next(index);
    if (taken_.try_emplace(key(sequence), chance).second) sequences.push_back(sequence);
  }
  return sequences;
}

}  // namespace corrmatch::dense
