// The field is a fading sum of gradients with momentum, and the beliefs are its exponential, scaled
// to be doubly stochastic. Early steps climb a nearly concave objective, which has one peak; late
// ones climb the overlap, which drives the beliefs to a matching.
#include "engines/anneal/annealing.hpp"

#include "control/poll.hpp"
#include "engines/anneal/gradient.hpp"
#include "engines/anneal/relaxation.hpp"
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

}  // namespace

Matching anneal(const Problem& problem, Matching kept, const Schedule& schedule, Random& random) {
  if (std::ranges::find(kept, no_vertex) == kept.end()) return kept;
  Relaxation relaxation = relax(problem, kept, schedule, random);
  const int rows = relaxation.bias.rows();
  const int columns = relaxation.bias.columns();
  Gradient gradient(std::move(relaxation.objective));
  numeric::Sinkhorn sinkhorn(rows, columns, lead);
  Matrix velocity = relaxation.bias;
  Matrix field = std::move(relaxation.start);
  Matrix beliefs(rows, columns);

  sinkhorn.scale(field, beliefs, 0);
  // The curvature grows with the degree, and a step beyond its inverse makes the beliefs swing.
  const auto degree = static_cast<float>(1 + problem.profile.mean_degree());
  // The beliefs begin spread evenly over a larger B, or they crowd into its densest part.
  const Ramp capacity{static_cast<float>(rows) / columns, 1};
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

}  // namespace corrmatch::anneal
