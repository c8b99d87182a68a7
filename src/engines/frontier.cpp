#include "engines/frontier.hpp"

#include <algorithm>
#include <utility>

namespace corrmatch {
namespace {

/// Rankings too short for the length have only dead ends, and exponentially many. A call gives up
/// after this many times the steps that its sequences need.
constexpr std::size_t patience = 16;

/// The same in any order. A collision would only skip a candidate.
std::uint64_t key(std::span<const Pair> sequence) {
  std::uint64_t sum = 0;
  for (const auto [u, v] : sequence) sum += scramble((u + std::uint64_t{1}) << 32 | v);
  return sum;
}

}  // namespace

Frontier::Frontier(std::vector<Ranking> rankings, std::size_t length)
    : length_(length), owes_empty_sequence_(length == 0) {
  for (Ranking& ranking : rankings)
    rankings_.push_back(std::make_shared<Ranking>(std::move(ranking)));
  if (length > 0 && !rankings_.empty()) add({{}, 1, rankings_.front()});
}

void Frontier::extend(const std::vector<Pair>& sequence, Ranking ranking) {
  // A run that resumes on another kind of processor may have tried what this one would not.
  const double chance = taken_.try_emplace(key(sequence), sequence.empty() ? 1 : 0).first->second;
  add({sequence, chance, std::make_shared<Ranking>(std::move(ranking))});
}

void Frontier::add(Node node) {
  nodes_.push_back(std::move(node));
  queue_next(nodes_.size() - 1);
}

void Frontier::queue_next(std::size_t index) {
  Node& node = nodes_[index];
  for (; node.next < node.ranking->size(); ++node.next) {
    const ScoredPair& pair = (*node.ranking)[node.next];
    const auto clashes = [&](Pair other) { return other.a == pair.a || other.b == pair.b; };
    if (std::ranges::any_of(node.sequence, clashes)) continue;
    return queue_.emplace(node.chance * (length_ > 0 ? 1.0 / ++node.place : pair.score), index);
  }
}

std::vector<Candidate> Frontier::take(std::size_t count, std::int32_t variant) {
  std::vector<Candidate> round;
  if (std::exchange(owes_empty_sequence_, false)) round.push_back({variant});
  std::size_t steps = patience * count * (length_ + 1);
  while (round.size() < count && !queue_.empty() && steps-- > 0) {
    const auto [chance, index] = queue_.top();
    queue_.pop();
    Node& node = nodes_[index];
    const ScoredPair& pair = (*node.ranking)[node.next++];
    Node child{node.sequence, chance, nullptr};
    child.sequence.push_back({pair.a, pair.b});
    const std::size_t size = child.sequence.size();
    if (size < length_) {
      child.ranking = rankings_[std::min(size, rankings_.size() - 1)];
      if (child.ranking == node.ranking) child.next = node.next;  // One order of its pairs will do.
    }
    queue_next(index);
    if (child.ranking) {
      add(std::move(child));
    } else if (length_ > 0 || taken_.try_emplace(key(child.sequence), chance).second) {
      round.push_back({variant, std::move(child.sequence)});
    }
  }
  return round;
}

}  // namespace corrmatch
