// The field is a fading sum of gradients, and the beliefs are its exponential, scaled to be doubly
// stochastic. Early steps descend on a convex distance, which has one minimum; late ones ascend on
// the overlap, which drives the beliefs to a matching.
#include "engines/anneal/annealing.hpp"

#include <cmath>

#include "engines/anneal/gradient.hpp"
#include "engines/anneal/relaxation.hpp"
#include "graph/overlap.hpp"
#include "numeric/assignment.hpp"
#include "numeric/sinkhorn.hpp"
#include "numeric/threads.hpp"

namespace corrmatch::anneal {
namespace {

using numeric::Matrix;

/// field = memory · field + rate · bias.
void fade(Matrix& field, float memory, const Matrix& bias, float rate) {
  numeric::in_blocks(field.rows(), [&](int first, int last, int) {
    std::transform(field.row(first), field.row(last), bias.row(first), field.row(first),
                   [=](float old, float added) { return memory * old + rate * added; });
  });
}

}  // namespace

Matching anneal(const Problem& problem, Matching kept, const Schedule& schedule, Random& random,
                const std::function<void()>& poll) {
  Relaxation relaxation = relax(problem, kept, schedule, random);
  const int rows = relaxation.bias.rows();
  const int columns = relaxation.bias.columns();
  if (rows == 0) return kept;
  Gradient gradient(std::move(relaxation.terms), problem.a.directed);
  numeric::Sinkhorn sinkhorn(rows, columns);
  Matrix field(rows, columns);
  Matrix beliefs(rows, columns);
  beliefs.fill(1.0F / columns);
  for (int step = 0; step < schedule.steps; ++step) {
    poll();
    const float done = static_cast<float>(step) / schedule.steps;
    const float rate =
        schedule.first_rate * std::pow(schedule.last_rate / schedule.first_rate, done);
    const float convexity = schedule.convexity * std::max(0.0F, 1 - done / schedule.convex_share);
    fade(field, schedule.memory, relaxation.bias, rate);
    gradient.add(beliefs, convexity, rate, field);
    sinkhorn.scale(field, beliefs, schedule.sweeps);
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
