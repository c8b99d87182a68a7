// Short lists solve easy inputs at a cost linear in the edges. Longer lists, and then all pairs,
// reach lower correlations. The times are fitted to one core of an AMD EPYC with AVX2.
#include "engines/sparse/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "engines/sparse/model.hpp"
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
/// All pairs may take this much memory, which most machines can give to every core.
constexpr double most_bytes = 1e9;

/// Assuming too little costs a few sweeps, and assuming too much lets false pairs take over. So a
/// run assumes about the least correlation that it can solve.
constexpr double rho_of_lists = 0.75;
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

double sum_of_squared_degrees(const Adjacency& graph) {
  double sum = 0;
  for (Vertex u = 0; u < graph.size(); ++u) sum += std::pow(graph.degree(u), 2);
  return sum;
}

bool nearly_regular(const Adjacency& graph) {
  const double mean = mean_degree(graph);
  return sum_of_squared_degrees(graph) / graph.size() - mean * mean < regular_dispersion * mean;
}

/// The arcs of the `count` vertices of highest degree.
double top_arcs(const Adjacency& graph, std::size_t count) {
  std::vector<Vertex> order = by_degree(graph);
  order.resize(std::min(count, order.size()));
  double sum = 0;
  for (const Vertex u : order) sum += graph.degree(u);
  return sum;
}

}  // namespace

Cost cost(const Problem& problem, const Schedule& schedule) {
  constexpr double sweeps = 12;
  const Adjacency& a = problem.a.skeleton;
  const Adjacency& b = problem.b.skeleton;
  const double hub_a = top_arcs(a, 1);
  const double padding = lanes() * top_arcs(b, 1);
  const double shared = 64.0 * (a.arcs() + b.arcs()) + 128.0 * (a.size() + b.size()) +
                        sizeof(float) * hub_a * padding;
  if (schedule.list_length == 0) {
    const double arc_pairs = a.arcs() * (b.arcs() + padding);
    const double vertex_pairs = 1.0 * a.size() * b.size();
    return {shared + sizeof(float) * (arc_pairs / 2 + 2 * vertex_pairs),
            sweeps * (1.6e-9 * arc_pairs + 7e-9 * vertex_pairs + 1e-6 * a.size())};
  }
  // A vertex's likely partners have about its own degree.
  const double length = std::min(schedule.list_length, b.size());
  const double listed = length * std::sqrt(sum_of_squared_degrees(a) * sum_of_squared_degrees(b) *
                                           a.size() / b.size());
  const auto [share_a, share_b] = Shortlists::scanned_shares(problem, schedule.scan_pairs);
  const double widest = std::max(share_b * b.arcs(), top_arcs(b, 2 * length)) + padding;
  return {shared + sizeof(float) * (listed + hub_a * widest + 4 * length * a.size()),
          2e-9 * share_a * a.arcs() * share_b * b.arcs() +
              sweeps * (5e-9 * listed + 3e-7 * length * a.size())};
}

std::vector<Schedule> schedules(const Problem& problem, const Settings& settings) {
  const double degree = mean_degree(problem.a.skeleton);
  const bool regular = nearly_regular(problem.a.skeleton) && nearly_regular(problem.b.skeleton);
  const Schedule all_pairs{.rho = regular ? rho_of_lists : threshold(degree)};
  const double pairs = 1.0 * problem.a.skeleton.arcs() * problem.b.skeleton.arcs();
  const bool all_fit = cost(problem, all_pairs).bytes < most_bytes;

  std::vector<Schedule> result;
  if (!problem.model_like) {
    result = {{rho_of_lists, short_list, short_scan},
              {rho_of_noisy_networks, short_list, short_scan},
              {rho_of_lists, long_list, long_scan}};
  } else {
    if (pairs > few_pairs || !all_fit) result.push_back({rho_of_lists, short_list, short_scan});
    if (pairs > short_scan || !all_fit) {
      result.push_back({(rho_of_lists + all_pairs.rho) / 2, long_list, long_scan});
    }
    if (all_fit) result.push_back(all_pairs);
  }
  for (Schedule& schedule : result) {
    if (settings.rho) schedule.rho = std::clamp(*settings.rho, least_rho, most_rho);
    if (regular) schedule.longest_cycle = 5;
  }
  return result;
}

}  // namespace corrmatch::sparse
