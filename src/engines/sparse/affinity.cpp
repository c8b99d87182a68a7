// Every trait is a count. Twice its square root has variance near 1 under Poisson noise, so two
// partners' values are treated as normal with some correlation r, which gives the ratio
// exp(−r Δ² / 2(1 − r²)) up to a factor for each item. Sinkhorn scaling supplies those factors.
#include "engines/sparse/affinity.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "numeric/balance.hpp"

namespace corrmatch::sparse {
namespace {

/// A trait that would split the items into more classes is left out, so that tables stay in cache.
constexpr std::size_t most_classes = 256;
/// Of an edge's direction, layer or weight in the two graphs: it guides, but rules nothing out.
constexpr double label_correlation = 0.55;
/// No pair of classes is impossible.
constexpr double least_ratio = 1e-3;

struct Trait {
  std::vector<float> a;  ///< The count of each item.
  std::vector<float> b;
  double correlation = 0;
  double step = 1;  ///< Values closer than this share a class.
};

/// The items of one graph, split by the traits so far.
struct Classes {
  std::vector<std::int32_t> of;
  std::vector<std::vector<double>> values{{}};  ///< Of each trait in each class.

  Classes split(const std::vector<float>& counts, double scale, double step) const {
    Classes finer{.of = of, .values = {}};
    std::map<std::pair<std::int32_t, double>, std::int32_t> numbers;
    for (std::size_t item = 0; item < of.size(); ++item) {
      const double value = step * std::round(2 * std::sqrt(counts[item] * scale) / step);
      const auto [entry, fresh] = numbers.try_emplace({of[item], value}, finer.values.size());
      if (fresh) finer.values.emplace_back(values[of[item]]).push_back(value);
      finer.of[item] = entry->second;
    }
    return finer;
  }

  std::vector<double> shares() const {
    std::vector<double> result(values.size());
    for (const std::int32_t c : of) result[c] += 1.0 / of.size();
    return result;
  }
};

double mean(const std::vector<float>& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0) / counts.size();
}

Affinity tabulate(std::size_t items_a, std::size_t items_b, const std::vector<Trait>& traits) {
  Classes a{.of = std::vector<std::int32_t>(items_a)};
  Classes b{.of = std::vector<std::int32_t>(items_b)};
  std::vector<double> stiffness;
  for (const Trait& trait : traits) {
    if (items_a == 0 || items_b == 0 || mean(trait.a) == 0 || mean(trait.b) == 0) continue;
    // A denser graph has greater counts throughout.
    const double scale = std::sqrt(mean(trait.b) / mean(trait.a));
    Classes finer_a = a.split(trait.a, scale, trait.step);
    Classes finer_b = b.split(trait.b, 1 / scale, trait.step);
    if (std::max(finer_a.values.size(), finer_b.values.size()) > most_classes) continue;
    a = std::move(finer_a);
    b = std::move(finer_b);
    stiffness.push_back(trait.correlation / (2 * (1 - trait.correlation * trait.correlation)));
  }
  std::vector<float> ratios;
  for (const auto& x : a.values) {
    for (const auto& y : b.values) {
      double cost = 0;
      for (std::size_t t = 0; t < x.size(); ++t) cost += stiffness[t] * std::pow(x[t] - y[t], 2);
      ratios.push_back(static_cast<float>(std::exp(-cost) + least_ratio));
    }
  }
  if (items_a > 0 && items_b > 0) numeric::balance(ratios, a.shares(), b.shares());
  return {std::move(a.of), std::move(b.of), static_cast<int>(a.values.size()),
          static_cast<int>(b.values.size()), std::move(ratios)};
}

std::vector<float> degrees(const Adjacency& graph) {
  std::vector<float> result(graph.size());
  for (Vertex u = 0; u < graph.size(); ++u) result[u] = graph.degree(u);
  return result;
}

/// For each arc of the skeleton: 0 if the term lacks it, and otherwise a count that grows with the
/// quartile of its weight.
std::vector<float> levels(const Adjacency& skeleton, const Adjacency& term) {
  constexpr std::array<float, 4> level_of_quartile{1, 2, 4, 7};
  std::vector<float> sorted(term.weights.begin(), term.weights.end());
  std::sort(sorted.begin(), sorted.end());
  std::vector<float> result(skeleton.arcs());
  for (Vertex u = 0; u < term.size(); ++u) {
    for (auto arc = term.offsets[u]; arc < term.offsets[u + 1]; ++arc) {
      const auto below = std::lower_bound(sorted.begin(), sorted.end(), term.weight(arc));
      const auto quartile = level_of_quartile.size() * (below - sorted.begin()) / term.arcs();
      result[skeleton.find(u, term.targets[arc])] = level_of_quartile[quartile];
    }
  }
  return result;
}

}  // namespace

std::vector<float> cycle_counts(const Adjacency& graph, int length) {
  std::vector<float> counts(graph.arcs());
  std::vector<int> adjacent(graph.size());
  std::vector<int> walks(graph.size());  // Of two steps from u, through its marked neighbours.
  const auto mark = [&](Vertex neighbour, int sign) {
    adjacent[neighbour] += sign;
    for (const Vertex z : graph.neighbours(neighbour)) walks[z] += sign;
  };
  // The paths from v back to u, while all of u's other neighbours are marked.
  const auto paths = [&](Vertex u, Vertex v) {
    if (length == 3) return walks[v];
    int total = 0;
    for (const Vertex w : graph.neighbours(v)) {
      if (w == u) continue;
      if (length == 4) {
        total += walks[w];
        continue;
      }
      for (const Vertex z : graph.neighbours(w)) {
        if (z != u && z != v) total += walks[z] - adjacent[w];
      }
    }
    return total;
  };
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (const Vertex v : graph.neighbours(u)) mark(v, 1);
    for (auto arc = graph.offsets[u]; arc < graph.offsets[u + 1]; ++arc) {
      mark(graph.targets[arc], -1);
      counts[arc] = paths(u, graph.targets[arc]);
      mark(graph.targets[arc], 1);
    }
    for (const Vertex v : graph.neighbours(u)) mark(v, -1);
  }
  return counts;
}

Affinity degree_affinity(const Problem& problem, double rho) {
  return tabulate(problem.a.size(), problem.b.size(),
                  {{degrees(problem.a.skeleton), degrees(problem.b.skeleton), rho, 0.5}});
}

Affinity arc_affinity(const Problem& problem, double rho, int longest_cycle) {
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  std::vector<Trait> traits;
  for (const Term& term : problem.objective.terms) {
    traits.push_back({levels(a, term.a), levels(b, term.b), label_correlation});
  }
  for (int length = 3; length <= longest_cycle; ++length) {
    // Given the edge, the cycle is in both graphs when its other edges are.
    traits.push_back({cycle_counts(a, length), cycle_counts(b, length), std::pow(rho, length - 1)});
  }
  return tabulate(a.arcs(), b.arcs(), traits);
}

}  // namespace corrmatch::sparse
