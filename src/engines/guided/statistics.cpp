#include "engines/guided/statistics.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "model/resemblance.hpp"

namespace corrmatch::guided {
namespace {

/// A guess counts as so many pairs, or edges.
constexpr float guessed_pairs = 10;
constexpr float guessed_edges = 40;
/// Some edges are always taken to be noise.
constexpr float most_kept = 0.97F;
constexpr float least_kept = 0.15F;
/// Rows that the estimates look at.
constexpr std::size_t sampled_rows = 20'000;

}  // namespace

std::size_t Statistics::level(Vertex degree) {
  if (degree < 6) return degree;
  const auto bits = static_cast<std::size_t>(std::bit_width(static_cast<std::uint32_t>(degree)));
  return std::min(2 * bits - 1 + (degree >> (bits - 2) & 1), levels - 1);
}

Statistics::Statistics(const Problem& problem) : problem_(problem) {
  const auto standard = [](const Adjacency& graph) {
    std::array<float, levels> scores{};
    const std::vector<float> all = degree_levels(graph);
    for (Vertex u = 0; u < graph.size(); ++u) scores.at(level(graph.degree(u))) = all[u];
    return scores;
  };
  const auto of_a = standard(problem.a.skeleton);
  const auto of_b = standard(problem.b.skeleton);
  for (Vertex v = 0; v < problem.b.size(); ++v) ++shares_b_.at(level(problem.b.skeleton.degree(v)));
  for (float& share : shares_b_) share = (share + 1e-3F) / static_cast<float>(problem.b.size());
  for (std::size_t i = 0; i < levels; ++i) {
    float sum = 0;
    for (std::size_t j = 0; j < levels; ++j) {
      const float apart = of_a.at(i) - of_b.at(j);
      sum += guessed_.at(i).at(j) = shares_b_.at(j) / std::pow(1 + apart * apart / 4, 2.0F);
    }
    for (float& share : guessed_.at(i)) share /= sum;
  }
  set_degree_nats({});
  const auto ratio =
      static_cast<float>((problem.profile.b.mean_degree + 1) / (problem.profile.a.mean_degree + 1));
  kept_a *= std::min(ratio, 1.0F);
  kept_b /= std::max(ratio, 1.0F);
}

void Statistics::set_degree_nats(const Table& counts) {
  for (std::size_t i = 0; i < levels; ++i) {
    const float total = std::accumulate(counts.at(i).begin(), counts.at(i).end(), guessed_pairs);
    for (std::size_t j = 0; j < levels; ++j) {
      const float share = (counts.at(i).at(j) + guessed_pairs * guessed_.at(i).at(j)) / total;
      degree_nats_.at(i).at(j) = std::log(share / shares_b_.at(j));
    }
  }
}

void Statistics::learn(const Matching& likeliest, const std::vector<float>& beliefs) {
  const Adjacency& a = problem_.a.skeleton;
  const Adjacency& b = problem_.b.skeleton;
  std::vector<float> taken(b.size());
  std::vector<Vertex> rows;
  placed = 0;
  for (Vertex u = 0; u < a.size(); ++u) {
    if (likeliest[u] == no_vertex) continue;
    taken[likeliest[u]] = std::min(taken[likeliest[u]] + beliefs[u], 1.0F);
    placed += beliefs[u];
    if (beliefs[u] > 0.1F) rows.push_back(u);
  }
  Table counts{};
  double in_a = guessed_edges;
  double in_b = guessed_edges;
  double common = 0;
  for (std::size_t i = 0; i < rows.size(); i += rows.size() / sampled_rows + 1) {
    const Vertex u = rows[i];
    const Vertex v = likeliest[u];
    counts.at(level(a.degree(u))).at(level(b.degree(v))) += beliefs[u];
    for (const Vertex x : a.neighbours(u)) {
      in_a += beliefs[u] * beliefs[x];
      if (beliefs[x] > 0 && b.find(v, likeliest[x]) >= 0) common += beliefs[u] * beliefs[x];
    }
    for (const Vertex y : b.neighbours(v)) in_b += beliefs[u] * taken[y];
  }
  // While few are placed, they are those that happen to have common edges.
  if (placed < 0.2 * a.size()) return;
  kept_a = std::clamp(static_cast<float>((common + guessed_edges * kept_a) / in_a), least_kept,
                      most_kept);
  kept_b = std::clamp(static_cast<float>((common + guessed_edges * kept_b) / in_b), least_kept,
                      most_kept);
  set_degree_nats(counts);
}

}  // namespace corrmatch::guided
