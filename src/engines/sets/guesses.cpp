// A best-first walk over a tree of Lehmer codes. A code has at most three children, none likelier
// than itself, so the queue stays proportional to the sequences given out.
#include "engines/sets/guesses.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engines/sets/finish.hpp"

namespace corrmatch::sets {
namespace {

void standardise(std::vector<double>& values) {
  const auto size = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
  for (double& value : values) value -= mean;
  const double variance =
      std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / size;
  for (double& value : values) value = variance > 0 ? value / std::sqrt(variance) : 0;
}

/// What is known of a vertex without seeds: its degree, and the sum of its neighbours' degrees.
struct Profiles {
  std::vector<double> degree;
  std::vector<double> around;

  explicit Profiles(const Adjacency& graph) : degree(graph.size()), around(graph.size()) {
    for (Vertex u = 0; u < graph.size(); ++u) degree[u] = graph.degree(u);
    standardise(degree);
    for (Vertex u = 0; u < graph.size(); ++u) {
      for (const Vertex w : graph.neighbours(u)) around[u] += degree[w];
    }
    standardise(around);
  }
};

/// The sums have correlation ρ² where the degrees have ρ, so about twice the noise.
double distance(const Profiles& a, Vertex u, const Profiles& b, Vertex v) {
  return std::pow(a.degree[u] - b.degree[v], 2) + std::pow(a.around[u] - b.around[v], 2) / 2;
}

}  // namespace

Guesses::Guesses(const Problem& problem, int length)
    : size_b_(problem.b.size()),
      sequence_(free_vertices(problem.a.size(), problem.seeds, &Pair::a)) {
  if (length > std::ssize(sequence_)) return;
  const Profiles a(problem.a.skeleton);
  const Profiles b(problem.b.skeleton);
  std::ranges::stable_sort(sequence_, std::greater{}, [&](Vertex u) { return a.degree[u]; });
  sequence_.resize(length);
  for (const Vertex u : sequence_) {
    partners_.push_back(free_vertices(size_b_, problem.seeds, &Pair::b));
    std::ranges::stable_sort(partners_.back(), {}, [&](Vertex v) { return distance(a, u, b, v); });
  }
  queue_.emplace();
}

void Guesses::enqueue(std::vector<std::pair<int, int>> skips) {
  const auto [position, passed] = skips.back();
  if (position >= std::ssize(sequence_) || position + passed >= std::ssize(partners_[position]))
    return;
  std::int64_t product = 1;
  for (const auto& skip : skips) product *= skip.second + 1;
  queue_.push({product, std::move(skips)});
}

std::vector<Pair> Guesses::decode(const Code& code) const {
  std::vector<int> passed(sequence_.size());
  for (const auto& [position, count] : code.skips) passed[position] = count;
  std::vector<bool> used(size_b_);
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < sequence_.size(); ++i) {
    const Vertex partner =
        *std::ranges::find_if(partners_[i], [&](Vertex v) { return !used[v] && passed[i]-- == 0; });
    used[partner] = true;
    pairs.push_back({sequence_[i], partner});
  }
  return pairs;
}

std::optional<std::vector<Pair>> Guesses::next() {
  if (queue_.empty()) return std::nullopt;
  const Code code = queue_.top();
  queue_.pop();

  auto skips = code.skips;
  skips.emplace_back(skips.empty() ? 0 : skips.back().first + 1, 1);
  enqueue(skips);  // The next position passes one partner too,
  skips.pop_back();
  if (!skips.empty()) {
    const auto [position, passed] = skips.back();
    skips.back() = {position, passed + 1};
    enqueue(skips);  // or the last passes one more,
    skips.back() = {position + 1, 1};
    if (passed == 1) enqueue(skips);  // or the next passes one in its stead.
  }
  return decode(code);
}

}  // namespace corrmatch::sets
