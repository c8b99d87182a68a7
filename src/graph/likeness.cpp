#include "graph/likeness.hpp"

#include <cmath>

#include "graph/problem.hpp"
#include "graph/random.hpp"

namespace corrmatch {
namespace {

/// Standard deviations that a statistic may exceed its mean by. The model passes nearly always.
constexpr double deviations = 4;
/// The excess that is allowed at any size, since the engines for the model bear it well.
constexpr double slack = 1.2;
constexpr int sampled_wedges = 4000;

bool degrees_are_narrow(const Adjacency& graph, double density) {
  const double mean = mean_degree(graph);
  double squares = 0;
  for (Vertex u = 0; u < graph.size(); ++u) {
    squares += (graph.degree(u) - mean) * (graph.degree(u) - mean);
  }
  const double error = std::sqrt((2 + 1 / mean) / graph.size());
  return squares / graph.size() <= mean * (1 - density) * (slack + deviations * error);
}

bool triangles_are_few(const Adjacency& graph, double density) {
  Random random(0, 0);
  double wedges = 0;
  double closed = 0;
  for (int sample = 0; sample < sampled_wedges; ++sample) {
    const auto around = graph.neighbours(graph.targets[random.below(graph.arcs())]);
    const Vertex x = around[random.below(around.size())];
    const Vertex y = around[random.below(around.size())];
    wedges += x != y ? 1 : 0;
    closed += graph.find(x, y) >= 0 ? 1 : 0;
  }
  // A small graph has few triangles, and the sample meets each many times.
  const double repeats = 1 + 6 * wedges / (static_cast<double>(graph.arcs()) * mean_degree(graph));
  const double expected = wedges * density;
  return closed <= slack * expected + deviations * std::sqrt(repeats * (expected + repeats));
}

}  // namespace

bool looks_random(const Adjacency& graph) {
  if (graph.arcs() == 0) return false;
  const double density = mean_degree(graph) / (graph.size() - 1);
  return density < 1 && degrees_are_narrow(graph, density) && triangles_are_few(graph, density);
}

}  // namespace corrmatch
