#include "judge/traits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <unordered_map>

#include "control/poll.hpp"
#include "graph/random.hpp"
#include "model/closure.hpp"
#include "model/labels.hpp"
#include "model/resemblance.hpp"
#include "numeric/steps.hpp"

namespace corrmatch::judge {
namespace {

/// The table of grade against grade is learnt from the match, so it must stay small.
constexpr std::size_t most_grades = 32;
/// Quantiles need no more weights than this.
constexpr std::int64_t sampled_weights = 4096;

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
  const int bins = std::max(2, 8 / static_cast<int>(problem.objective.terms.size()));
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

void expect_edges(const Problem& problem, bool of_b, EdgeTraits& traits) {
  const Adjacency& graph = (of_b ? problem.b : problem.a).skeleton;
  const Shape& shape = of_b ? problem.profile.b : problem.profile.a;
  const auto& attributes = problem.prior.attributes;
  const bool assortative = attributes && attributes->is_assortative();
  // The prior has paid for placing a row among its like, so that counts as its degree does.
  const auto by_degree = [&](const Closure& closure, Vertex u, Vertex x) {
    if (!assortative) return closure.by_degree(x);
    const float lift = attributes->edge_lift(of_b, std::min(u, x), std::max(u, x));
    return std::min(std::max(lift, 1.0F) * closure.by_degree(x), 1.0F);
  };
  const bool squares = shape.clusters_by_squares;
  const auto usual = static_cast<float>(shape.density);
  traits.expectedness.resize(graph.arcs());
  traits.clustering.resize(graph.size());
  constexpr std::int64_t step = 1024;
  std::vector<Closure> closures(graph.size() > step ? omp_get_max_threads() : 1, Closure(graph));
  const auto for_each_vertex = [&](const auto& visit) {
    numeric::in_steps(0, graph.size(), step, [&](std::int64_t first, std::int64_t last) {
      Closure& closure = closures[omp_get_thread_num() % closures.size()];
      for (auto u = static_cast<Vertex>(first); u < last; ++u) visit(u, closure);
    });
  };
  for_each_vertex([&](Vertex u, Closure& closure) {
    closure.turn_to(u);
    for (auto arc = graph.offsets[u]; arc < graph.offsets[u + 1]; ++arc) {
      const Vertex x = graph.targets[arc];
      if (std::pair(graph.degree(x), x) > std::pair(graph.degree(u), u)) continue;
      const float chance = std::max(by_degree(closure, u, x),
                                    squares ? closure.by_square(x) : closure.by_triangle(x));
      traits.expectedness[arc] = traits.expectedness[graph.find(x, u)] = std::log(chance / usual);
    }
  });
  for_each_vertex([&](Vertex u, Closure& closure) {
    closure.turn_to(u);
    for (auto arc = graph.offsets[u]; arc < graph.offsets[u + 1]; ++arc) {
      const float by_cluster =
          traits.expectedness[arc] - std::log(by_degree(closure, u, graph.targets[arc]) / usual);
      traits.clustering[u] += by_cluster / static_cast<float>(graph.degree(u));
    }
  });
}

/// The divergence of the degrees from the binomial law, less a nat for each degree that occurs.
double evenness(const Adjacency& graph, const Shape& shape) {
  const double others = graph.size() - 1;
  const double q = shape.density;
  if (q <= 0 || q >= 1 || shape.dispersion >= 1) return 0;
  std::vector<Vertex> counts(shape.greatest_degree + 1);
  for (Vertex u = 0; u < graph.size(); ++u) ++counts[graph.degree(u)];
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

double log_binomial(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

Traits edge_traits(const Problem& problem) {
  Traits traits;
  const Profile& profile = problem.profile;
  traits.evenness =
      (evenness(problem.a.skeleton, profile.a) + evenness(problem.b.skeleton, profile.b)) / 2;
  if (has_labels(problem)) grade_edges(problem, traits);
  if (!profile.like_model) {
    expect_edges(problem, false, traits.a);
    expect_edges(problem, true, traits.b);
  }
  return traits;
}

}  // namespace corrmatch::judge
