#include "judge/traits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <unordered_map>

#include "graph/random.hpp"

namespace corrmatch::judge {
namespace {

/// The table of grade against grade is learnt from the match, so it must stay small.
constexpr std::size_t most_grades = 32;
/// Quantiles need no more weights than this.
constexpr std::int64_t sampled_weights = 4096;
/// Neighbours that are tested for a triangle with each edge. This keeps dense graphs linear.
constexpr Vertex sampled_neighbours = 32;

/// And those that are tested as the far corner of a square.
constexpr Vertex sampled_corners = 8;
/// Edges that decide between triangles and squares, and the mean chance by which squares must win.
constexpr Vertex sampled_edges = 128;
constexpr double least_squares = 0.02;
/// Small graphs with hubs pass for random ones with the engines. Here they must not.
constexpr double most_dispersion = 1.4;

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

/// The chances that an edge arose from the degrees, as in the configuration model, or by closing a
/// triangle or a square. `turn_to(u)` comes before any question about an edge (u, x).
class Closure {
 public:
  explicit Closure(const Adjacency& graph) : graph_(graph), marks_(graph.size(), no_vertex) {}

  void turn_to(Vertex u) {
    u_ = u;
    for (const Vertex x : graph_.neighbours(u)) marks_[x] = u;
  }
  float by_degree(Vertex x) const { return std::min(product(x) / graph_.arcs(), 1.0F); }
  float by_triangle(Vertex x) const { return common_neighbours(x) / std::sqrt(product(x)); }
  float by_square(Vertex x) const {
    const auto row = graph_.neighbours(x);
    float squares = 0;
    int tested = 0;
    for (std::size_t i = 0; i < row.size(); i += (row.size() - 1) / sampled_corners + 1) {
      if (row[i] == u_) continue;
      squares += std::max(common_neighbours(row[i]) - 1, 0.0F);
      ++tested;
    }
    return squares / std::max(tested, 1) / graph_.degree(u_);
  }

 private:
  float product(Vertex x) const { return static_cast<float>(graph_.degree(u_)) * graph_.degree(x); }

  float common_neighbours(Vertex x) const {
    const auto row = graph_.neighbours(x);
    const std::size_t stride = (row.size() - 1) / sampled_neighbours + 1;
    int tested = 0;
    int found = 0;
    for (std::size_t i = 0; i < row.size(); i += stride, ++tested) found += marks_[row[i]] == u_;
    return static_cast<float>(found * row.size()) / tested;
  }

  const Adjacency& graph_;
  std::vector<Vertex> marks_;
  Vertex u_ = no_vertex;
};

/// Whether the graph is clustered without triangles, as two-mode networks and lattices are.
bool clusters_by_squares(const Adjacency& graph) {
  Closure closure(graph);
  double degree = 0;
  double triangle = 0;
  double square = 0;
  int edges = 0;
  for (Vertex u = 0; u < graph.size(); u += graph.size() / sampled_edges + 1) {
    if (graph.degree(u) == 0) continue;
    const Vertex x = graph.neighbours(u)[u % graph.degree(u)];
    closure.turn_to(u);
    degree += closure.by_degree(x);
    triangle += closure.by_triangle(x);
    square += closure.by_square(x);
    ++edges;
  }
  return square > degree + 10 * triangle + 2 + least_squares * edges;
}

void expect_edges(const Adjacency& graph, bool squares, EdgeTraits& traits) {
  const float usual = density(graph);
  traits.expectedness.resize(graph.arcs());
  traits.clustering.resize(graph.size());
  Closure closure(graph);
  for (Vertex u = 0; u < graph.size(); ++u) {
    closure.turn_to(u);
    for (auto arc = graph.offsets[u]; arc < graph.offsets[u + 1]; ++arc) {
      const Vertex x = graph.targets[arc];
      if (std::pair(graph.degree(x), x) > std::pair(graph.degree(u), u)) continue;
      const float by_degree = closure.by_degree(x);
      const float chance =
          std::max(by_degree, squares ? closure.by_square(x) : closure.by_triangle(x));
      traits.expectedness[arc] = traits.expectedness[graph.find(x, u)] = std::log(chance / usual);
      const float by_cluster = std::log(chance / by_degree);
      traits.clustering[u] += by_cluster / graph.degree(u);
      traits.clustering[x] += by_cluster / graph.degree(x);
    }
  }
}

/// The variance of the degrees, as a multiple of a random graph's.
double dispersion(const Adjacency& graph) {
  const double mean = mean_degree(graph);
  double squares = 0;
  for (Vertex u = 0; u < graph.size(); ++u)
    squares += (graph.degree(u) - mean) * (graph.degree(u) - mean);
  return squares > 0 ? squares / (graph.size() * mean * (1 - density(graph))) : 0;
}

/// The divergence of the degrees from the binomial law, less a nat for each degree that occurs.
double evenness(const Adjacency& graph) {
  const double others = graph.size() - 1;
  const double mean = mean_degree(graph);
  if (mean <= 0 || mean >= others || dispersion(graph) >= 1) return 0;
  std::vector<Vertex> counts;
  for (Vertex u = 0; u < graph.size(); ++u) {
    if (graph.degree(u) >= std::ssize(counts)) counts.resize(graph.degree(u) + 1);
    ++counts[graph.degree(u)];
  }
  const double q = density(graph);
  double divergence = 0;
  for (Vertex degree = 0; degree < std::ssize(counts); ++degree) {
    const double count = counts[degree];
    if (count == 0) continue;

    const double law =
        log_binomial(others, degree) + degree * std::log(q) + (others - degree) * std::log1p(-q);
    divergence += count * (std::log(count / graph.size()) - law) - 1;
  }
  return std::max(divergence, 0.0) / graph.size();
}

}  // namespace

double density(const Adjacency& graph) {
  return mean_degree(graph) / std::max(graph.size() - 1, 1);
}

double log_binomial(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

Traits edge_traits(const Problem& problem) {
  Traits traits;
  traits.evenness = (evenness(problem.a.skeleton) + evenness(problem.b.skeleton)) / 2;
  if (labelled(problem)) grade_edges(problem, traits);
  const bool squares_in_a = clusters_by_squares(problem.a.skeleton);
  const bool squares_in_b = clusters_by_squares(problem.b.skeleton);
  traits.model_like =
      problem.model_like && !squares_in_a && !squares_in_b &&
      dispersion(problem.a.skeleton) + dispersion(problem.b.skeleton) < 2 * most_dispersion;
  if (!traits.model_like) {
    expect_edges(problem.a.skeleton, squares_in_a, traits.a);
    expect_edges(problem.b.skeleton, squares_in_b, traits.b);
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
