// The iteration against its formula in docs/method.md, in plain double precision.
#include <Eigen/Core>

#include "engines/dense/iteration.hpp"
#include "engines/dense/prior.hpp"
#include "graph/rows.hpp"
#include "numeric/eigen.hpp"
#include "support/catch.hpp"
#include "support/instances.hpp"
#include "support/matrices.hpp"

using namespace corrmatch;
using Eigen::MatrixXd;

namespace {

MatrixXd centred(MatrixXd m) {
  m.rowwise() -= m.colwise().mean().eval();
  m.colwise() -= m.rowwise().mean().eval();
  return m;
}

MatrixXd standardised(const Adjacency& graph) {
  const double q = density(graph);
  MatrixXd m = MatrixXd::Constant(graph.size(), graph.size(), -q);
  for (Vertex u = 0; u < graph.size(); ++u) {
    m(u, u) = 0;
    for (const Vertex x : graph.neighbours(u)) m(u, x) += 1;
  }
  return centred(m) / std::sqrt(graph.size() * q * (1 - q));
}

double skewness(const Adjacency& graph) {
  const double q = density(graph);
  return (1 - 2 * q) / std::sqrt(q * (1 - q));
}

/// The beliefs at each step, for graphs of one size.
std::vector<MatrixXd> recurrence(const Problem& problem, const MatrixXd& prior, double rho,
                                 int steps) {
  const Vertex n = problem.a.size();
  const MatrixXd a = standardised(problem.a.skeleton);
  const MatrixXd b = standardised(problem.b.skeleton);
  const double skew = skewness(problem.a.skeleton) * skewness(problem.b.skeleton);
  const double cap = std::min({0.33, 1.5 / std::max(skew, 1.0), 12 / std::sqrt(n)});
  const auto without_seeds = [&](MatrixXd m) {
    for (const auto [u, v] : problem.seeds) m.row(u).setZero(), m.col(v).setZero();
    return m;
  };
  MatrixXd votes = MatrixXd::Zero(n, n);
  MatrixXd y = votes;
  MatrixXd z = votes;
  MatrixXd previous = votes;
  Eigen::VectorXd columns = Eigen::VectorXd::Ones(n);
  std::vector<MatrixXd> all;
  for (int step = 0; step < steps; ++step) {
    const MatrixXd kernel = (prior + rho * votes).array().exp();
    for (int sweep = 0; sweep < 2; ++sweep) {
      columns = (kernel.transpose() * (kernel * columns).cwiseInverse()).cwiseInverse();
    }
    const MatrixXd& p = all.emplace_back((kernel * columns).cwiseInverse().asDiagonal() * kernel *
                                         columns.asDiagonal());
    const Eigen::ArrayXXd shrinkage = 1 / (1 + p.array() / cap);
    const MatrixXd l = without_seeds(centred(n * p.array() * shrinkage));
    const double c = rho * (p.array() * shrinkage.square()).sum() / n;

    const MatrixXd next_y = a * l - c * z;
    const MatrixXd next_z = without_seeds(l * b - c * y);
    votes = a * next_z - c * (z * b - previous);
    y = next_y;
    z = next_z;
    previous = l.array() - rho * skew * l.array().square() / (2 * n);
  }
  return all;
}

}  // namespace

TEST_CASE("the fixed-point iteration follows its formula, step by step") {
  const auto [n, degree, seeded] =
      GENERATE(table<Vertex, double, int>({{150, 24, 0}, {129, 60, 0}, {150, 24, 1}}));
  const Instance pair = correlated_pair(n, degree, 0.6, 1);
  const test::Task task(pair, std::vector<Pair>(seeded, {5, pair.truth[5]}));
  constexpr float rho = 0.55F;
  // Rounding to 16 bits, and with a seed the columns that no longer sum to zero.
  const double tolerance = seeded == 0 ? 0.006 : 0.015;
  numeric::Matrix prior(n, n);
  dense::set_prior(task.problem, make_channels(task.problem), rho, prior);
  const auto expected = recurrence(task.problem, numeric::view(prior).cast<double>(), rho, 6);

  test::on_every_target([&] {
    dense::Iteration iteration(make_channels(task.problem));
    for (const MatrixXd& plain : expected) {
      iteration.believe(prior, task.problem.seeds, rho);
      const MatrixXd beliefs = numeric::view(iteration.beliefs()).cast<double>();
      // The mean distance between two rows of probabilities.
      CHECK((beliefs - plain).cwiseAbs().mean() * plain.cols() < tolerance);
      iteration.vote(task.problem.seeds, rho);
    }
  });
}
