// The field is a fading sum of gradients with momentum, and the beliefs are its exponential, scaled
// to be doubly stochastic. Early steps climb a nearly concave objective, which has one peak; late
// ones climb the overlap, which drives the beliefs to a matching.
#include "engines/anneal/annealing.hpp"

#include "engines/anneal/gradient.hpp"
#include "engines/anneal/relaxation.hpp"
#include "graph/overlap.hpp"
#include "numeric/assignment.hpp"
#include "numeric/sinkhorn.hpp"
#include "numeric/threads.hpp"

namespace corrmatch::anneal {
namespace {

using numeric::Matrix;

// With most of the last change repeated, three sweeps of Sinkhorn scaling do the work of ten.
constexpr int sweeps = 3;
constexpr float lead = 0.7F;

/// Moves the field by the velocity, and readies the velocity for the next gradient.
void advance(Matrix& field, Matrix& velocity, const Matrix& bias, const Schedule& schedule,
             float rate) {
  numeric::in_blocks(field.rows(), [&](int first, int last, int) {
    float* position = field.row(first);
    float* speed = velocity.row(first);
    const float* push = bias.row(first);
    const float memory = schedule.memory;
    const float momentum = schedule.momentum;
    const float step = rate;
    const std::ptrdiff_t count = (last - first) * field.stride();
#pragma omp simd
    for (std::ptrdiff_t k = 0; k < count; ++k) {
      position[k] = memory * position[k] + step * speed[k];
      speed[k] = momentum * speed[k] + push[k];
    }
  });
}

/// Gives each pair of the earlier match the odds of its probability against an even spread.
void set_start(const Problem& problem, const Relaxation& relaxation, Matrix& field) {
  const Matching column_of = inverse(relaxation.columns, problem.b.size());
  const Adjacency& start = problem.start;
  for (int i = 0; i < field.rows(); ++i) {
    const Vertex u = relaxation.rows[i];
    for (auto arc = start.offsets[u]; arc < start.offsets[u + 1]; ++arc) {
      const Vertex j = column_of[start.targets[arc]];
      const float probability = std::clamp(start.weight(arc), 0.0F, 1.0F);
      if (j != no_vertex) field(i, j) = std::log1p(probability * field.columns());
    }
  }
}

}  // namespace

Matching anneal(const Problem& problem, Matching kept, const Schedule& schedule, Random& random,
                const std::function<void()>& poll) {
  if (std::ranges::find(kept, no_vertex) == kept.end()) return kept;
  Relaxation relaxation = relax(problem, kept, schedule, random);
  const int rows = relaxation.bias.rows();
  const int columns = relaxation.bias.columns();
  Gradient gradient(std::move(relaxation.terms), problem.a.directed);
  numeric::Sinkhorn sinkhorn(rows, columns, lead);
  Matrix velocity = relaxation.bias;
  Matrix field(rows, columns);
  Matrix beliefs(rows, columns);
  if (schedule.from_start && problem.start.arcs() > 0) set_start(problem, relaxation, field);
  sinkhorn.scale(field, beliefs, 0);
  // The curvature grows with the degree, and a step beyond its inverse makes the beliefs swing.
  const auto degree = static_cast<float>(
      1 + (mean_degree(problem.a.skeleton) + mean_degree(problem.b.skeleton)) / 2);
  const Ramp capacity{schedule.spread_evenly ? static_cast<float>(rows) / columns : 1, 1};
  for (int step = 0; step < schedule.steps; ++step) {
    poll();
    const float done = static_cast<float>(step) / schedule.steps;
    gradient.add(beliefs, schedule.softness.at(done), velocity);
    advance(field, velocity, relaxation.bias, schedule, schedule.rate.at(done) / degree);
    sinkhorn.scale(field, beliefs, sweeps, capacity.at(done));
  }
  const std::vector<int> chosen = numeric::assign(beliefs);
  for (int i = 0; i < rows; ++i) kept[relaxation.rows[i]] = relaxation.columns[chosen[i]];
  return kept;
}

Matching anneal(const Problem& problem, const Schedule& schedule, Random& random,
                const std::function<void()>& poll) {
  return anneal(problem, matching_of(problem.seeds, problem.a.size()), schedule, random, poll);
}

}  // namespace corrmatch::anneal
