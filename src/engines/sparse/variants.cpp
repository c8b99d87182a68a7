// Short lists solve easy inputs at a cost linear in the edges. Longer lists, and then all pairs,
// reach lower correlations. The times are fitted to one core of an AMD EPYC with AVX2.
#include "engines/sparse/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engines/sparse/shortlists.hpp"

namespace corrmatch::sparse {
namespace {

constexpr int short_list = 32;
constexpr int long_list = 128;
/// Scans of about a tenth of a second and of two seconds.
constexpr double short_scan = 1e8;
constexpr double long_scan = 2e9;
/// With fewer pairs of arcs than this, keeping them all is no slower than keeping lists.
constexpr double few_pairs = 8e6;
/// All pairs may take this much memory, twice over with guesses. Most machines have it for each
/// core.
constexpr double most_bytes = 4e8;

/// Assuming too little costs a few sweeps, and assuming too much lets false pairs take over. So a
/// run assumes about the least correlation that it can solve.
constexpr double rho_of_lists = 0.75;
/// Of all pairs, when cycles take the place of degrees.
constexpr double rho_on_regular_graphs = 0.7;
/// Of real networks whose first run failed: their hubs make a low correlation solvable.
constexpr double rho_of_noisy_networks = 0.6;
/// A correlation that the user gives is kept where the messages are neither too faint nor too
/// rigid.
constexpr double least_rho = 0.5;
constexpr double most_rho = 0.85;
/// Of all pairs, which solve down to about this correlation at a given mean degree.
double threshold(double degree) { return 0.6 + 0.2 / std::max(degree, 1.0); }

/// Degrees tell vertices apart too little when their variance is below this share of their mean.
constexpr double regular_dispersion = 0.5;
/// Of counting cycles: a few tenths of a second.
constexpr double most_walks = 3e8;
/// The kernels index the pairs of arcs of two vertices, in all lanes, with 32 bits.
constexpr double most_hub_pairs = 1e8;

/// What the costs need to know of a graph.
struct Degrees {
  Degrees(const Adjacency& graph, const Shape& shape)
      : size(graph.size()),
        arcs(graph.arcs()),
        mean(shape.mean_degree),
        squares(shape.squared_degrees),
        nearly_regular(shape.dispersion * (1 - shape.density) < regular_dispersion) {
    std::vector<Vertex> all(graph.size());
    for (Vertex u = 0; u < graph.size(); ++u) all[u] = graph.degree(u);
    highest.resize(std::min(2 * long_list, graph.size()));
    std::partial_sort_copy(all.begin(), all.end(), highest.begin(), highest.end(),
                           std::greater<>());
  }

  /// The arcs of the `count` vertices of highest degree.
  double top_arcs(double count) const {
    const auto end = highest.begin() + std::min<std::ptrdiff_t>(count, std::ssize(highest));
    return std::accumulate(highest.begin(), end, 0.0);
  }

  double size;
  double arcs;
  double mean;
  double squares;
  bool nearly_regular;
  std::vector<Vertex> highest;
};

Variant costed(Variant variant, const Problem& problem, const Degrees& a, const Degrees& b) {
  constexpr double widest_lanes = 16;  // The plan must not depend on the processor.
  const double padding = widest_lanes * b.highest[0];
  double floats = 16 * (a.arcs + b.arcs) + 32 * (a.size + b.size) + a.highest[0] * padding;
  if (variant.list_length == 0) {
    constexpr double sweeps = 12;
    const double arc_pairs = a.arcs * (b.arcs + padding);
    floats += arc_pairs / 2 + 2 * a.size * b.size;
    variant.seconds = sweeps * (1.5e-9 * arc_pairs + 7e-9 * a.size * b.size + 1e-6 * a.size);
  } else {
    constexpr double sweeps = 8;
    const double length = std::min<double>(variant.list_length, b.size);
    // A vertex's likely partners have about its own degree.
    const double listed = length * std::sqrt(a.squares * b.squares * a.size / b.size);
    const auto [share_a, share_b] = Shortlists::scanned_shares(problem, variant.scan_pairs);
    const double widest = std::max(share_b * b.arcs, b.top_arcs(2 * length)) + padding;
    floats += listed + a.highest[0] * widest + 4 * length * a.size;
    variant.seconds = 2e-9 * share_a * a.arcs * share_b * b.arcs +
                      sweeps * (6e-9 * listed + 4e-7 * length * a.size);
  }
  variant.bytes = sizeof(float) * floats;
  return variant;
}

/// The longest cycles that are worth counting and affordable, or 2 for none.
int longest_cycle(const Degrees& a, const Degrees& b) {
  if (!a.nearly_regular || !b.nearly_regular) return 2;
  const double degree = std::max(a.mean, b.mean);
  int length = 5;
  while (length > 2 && b.size * std::pow(degree, std::max(length - 2, 2)) > most_walks) --length;
  return length;
}

}  // namespace

std::vector<Variant> variants(const Problem& problem, const Settings& settings) {
  const Degrees a(problem.a.skeleton, problem.profile.a);
  const Degrees b(problem.b.skeleton, problem.profile.b);
  const int cycle = longest_cycle(a, b);
  const auto variant = [&](double rho, int list_length = 0, double scan_pairs = 0) {
    if (settings.rho) rho = std::clamp(*settings.rho, least_rho, most_rho);
    return costed({rho, list_length, scan_pairs, cycle}, problem, a, b);
  };
  const Variant quick = variant(rho_of_lists, short_list, short_scan);
  if (!problem.profile.like_model) {
    return {quick, variant(rho_of_noisy_networks, short_list, short_scan),
            variant(rho_of_lists, long_list, long_scan)};
  }

  const Variant all_pairs = variant(cycle > 2 ? rho_on_regular_graphs : threshold(a.mean));
  const bool all_fit = all_pairs.bytes < most_bytes;
  std::vector<Variant> result;
  if (a.arcs * b.arcs > few_pairs || !all_fit) result.push_back(quick);
  if (a.arcs * b.arcs > short_scan || !all_fit) {
    result.push_back(variant((rho_of_lists + all_pairs.rho) / 2, long_list, long_scan));
  }
  if (all_fit) result.push_back(all_pairs);
  return result;
}

std::string refusal(const Problem& problem) {
  const double a = problem.profile.a.greatest_degree;
  const double b = problem.profile.b.greatest_degree;
  if (a * b <= most_hub_pairs) return {};
  return fmt::format(
      "the sparse engine takes graphs whose greatest degrees multiply to at most {:.0f}, and these "
      "have {:.0f} and {:.0f}; use another --engine",
      most_hub_pairs, a, b);
}

}  // namespace corrmatch::sparse
