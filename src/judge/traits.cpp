#include "judge/traits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <unordered_map>

namespace corrmatch::judge {
namespace {

/// The table of grade against grade is learnt from the match, so it must stay small.
constexpr std::size_t most_grades = 32;
/// Quantiles need no more weights than this.
constexpr std::int64_t sampled_weights = 4096;
/// Neighbours that are tested for a triangle with each edge. This keeps dense graphs linear.
constexpr Vertex sampled_neighbours = 32;

bool labelled(const Problem& problem) { return problem.terms.size() > 1 || problem.a.weighted; }

/// Hashes, for each arc of the skeleton, `code(rows)(weight)` over the terms that have it.
template <class Code>
std::vector<std::uint64_t> labels(const Problem& problem, bool of_b, const Code& code) {
  const Adjacency& skeleton = (of_b ? problem.b : problem.a).skeleton;
  std::vector<std::uint64_t> result(skeleton.arcs());
  std::uint64_t number = 0;
  for (const Term& term : problem.terms) {
    const Adjacency& rows = of_b ? term.b : term.a;
    const auto code_of = code(rows);
    ++number;
    for (Vertex u = 0; u < rows.size(); ++u) {
      auto place = skeleton.offsets[u];
      for (auto arc = rows.offsets[u]; arc < rows.offsets[u + 1]; ++arc) {
        while (skeleton.targets[place] != rows.targets[arc]) ++place;
        result[place] += scramble(number << 32 | code_of(rows.weight(arc)));
      }
    }
  }
  return result;
}

/// The weights that divide the arcs into `bins` equal parts.
std::vector<float> quantiles(const Adjacency& rows, int bins) {
  std::vector<float> sample;
  const std::int64_t stride = rows.arcs() / sampled_weights + 1;
  for (std::int64_t arc = 0; arc < rows.arcs(); arc += stride) sample.push_back(rows.weight(arc));
  std::sort(sample.begin(), sample.end());
  std::vector<float> limits;
  for (int i = 1; i < bins && !sample.empty(); ++i) {
    limits.push_back(sample[(sample.size() - 1) * i / bins]);
  }
  return limits;
}

/// The commonest labels get grades of their own, and the rest share grade 0.
void grade_edges(const Problem& problem, Traits& traits) {
  const int bins = std::max(2, 8 / static_cast<int>(problem.terms.size()));
  const auto bin = [&](const Adjacency& rows) {
    return [limits = quantiles(rows, bins)](float weight) -> std::uint32_t {
      return std::lower_bound(limits.begin(), limits.end(), weight) - limits.begin();
    };
  };
  const auto of_a = labels(problem, false, bin);
  const auto of_b = labels(problem, true, bin);
  std::unordered_map<std::uint64_t, std::int64_t> counts;
  for (const auto label : of_a) ++counts[label];
  for (const auto label : of_b) ++counts[label];
  std::vector<std::pair<std::int64_t, std::uint64_t>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [label, count] : counts) ranked.emplace_back(count, label);
  std::sort(ranked.begin(), ranked.end(), std::greater{});
  const std::int64_t too_rare = ranked.size() < most_grades ? 0 : ranked[most_grades - 1].first;
  std::unordered_map<std::uint64_t, std::uint8_t> grades;
  for (const auto& [count, label] : ranked) grades[label] = count > too_rare ? traits.grades++ : 0;
  for (const auto label : of_a) traits.a.grades.push_back(grades[label]);
  for (const auto label : of_b) traits.b.grades.push_back(grades[label]);
}

/// The common neighbours of `x` and the vertex whose neighbours bear `mark`.
float triangles(const Adjacency& graph, Vertex x, const std::vector<Vertex>& marks, Vertex mark) {
  const auto row = graph.neighbours(x);
  const std::size_t stride = (row.size() - 1) / sampled_neighbours + 1;
  int tested = 0;
  int found = 0;
  for (std::size_t i = 0; i < row.size(); i += stride, ++tested) found += marks[row[i]] == mark;
  return static_cast<float>(found * row.size()) / tested;
}

/// An edge arises from the degrees, as in the configuration model, or else by closing a triangle.
void expect_edges(const Adjacency& graph, EdgeTraits& traits) {
  const float arcs = graph.arcs();
  const float density = arcs / graph.size() / std::max(graph.size() - 1, 1);
  traits.expectedness.resize(graph.arcs());
  traits.clustering.resize(graph.size());
  std::vector<Vertex> marks(graph.size(), no_vertex);
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (const Vertex x : graph.neighbours(u)) marks[x] = u;
    for (auto arc = graph.offsets[u]; arc < graph.offsets[u + 1]; ++arc) {
      const Vertex x = graph.targets[arc];
      if (std::pair(graph.degree(x), x) > std::pair(graph.degree(u), u)) continue;
      const float product = static_cast<float>(graph.degree(u)) * graph.degree(x);
      const float by_degree = std::min(product / arcs, 1.0F);
      const float chance = std::max(by_degree, triangles(graph, x, marks, u) / std::sqrt(product));
      traits.expectedness[arc] = traits.expectedness[graph.find(x, u)] = std::log(chance / density);
      const float by_triangles = std::log(chance / by_degree);
      traits.clustering[u] += by_triangles / graph.degree(u);
      traits.clustering[x] += by_triangles / graph.degree(x);
    }
  }
}

/// The divergence of the degrees from the binomial law, less a nat for each degree that occurs.
double evenness(const Adjacency& graph) {
  const double others = graph.size() - 1;
  const double mean = mean_degree(graph);
  if (mean <= 0 || mean >= others) return 0;
  std::vector<Vertex> counts;
  for (Vertex u = 0; u < graph.size(); ++u) {
    if (graph.degree(u) >= std::ssize(counts)) counts.resize(graph.degree(u) + 1);
    ++counts[graph.degree(u)];
  }
  const double density = mean / others;
  double squares = 0;
  double divergence = 0;
  for (Vertex degree = 0; degree < std::ssize(counts); ++degree) {
    const double count = counts[degree];
    if (count == 0) continue;
    squares += count * (degree - mean) * (degree - mean);
    const double law = log_binomial(others, degree) + degree * std::log(density) +
                       (others - degree) * std::log1p(-density);
    divergence += count * (std::log(count / graph.size()) - law) - 1;
  }
  const bool narrow = squares < graph.size() * mean * (1 - density);
  return narrow ? std::max(divergence, 0.0) / graph.size() : 0;
}

}  // namespace

double log_binomial(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

Traits edge_traits(const Problem& problem) {
  Traits traits;
  traits.evenness = (evenness(problem.a.skeleton) + evenness(problem.b.skeleton)) / 2;
  if (labelled(problem)) grade_edges(problem, traits);
  if (!problem.model_like) {
    expect_edges(problem.a.skeleton, traits.a);
    expect_edges(problem.b.skeleton, traits.b);
  }
  return traits;
}

std::vector<std::uint64_t> exact_labels(const Problem& problem, bool of_b) {
  if (!labelled(problem)) return {};
  return labels(problem, of_b, [](const Adjacency&) {
    return [](float weight) { return std::bit_cast<std::uint32_t>(weight); };
  });
}

}  // namespace corrmatch::judge
