// A cycle is two paths with the same ends. Paths of two and three edges come from products with the
// graph, less the walks that step back.
#include "engines/dense/cycles.hpp"

#include <cmath>

#include "control/poll.hpp"
#include "graph/rows.hpp"
#include "numeric/eigen.hpp"
#include "numeric/product.hpp"
#include "numeric/sparse_product.hpp"

namespace corrmatch::dense {
namespace {

using numeric::Matrix;
using numeric::view;

/// Removes the row and column means of the entries off the diagonal, and clears the diagonal.
void centre(Matrix& m) {
  auto entries = view(m);
  entries.diagonal().setZero();
  const Eigen::VectorXf rows = entries.rowwise().mean();
  Eigen::RowVectorXf columns = Eigen::RowVectorXf::Constant(m.columns(), -rows.sum());
  for (int i = 0; i < m.rows(); ++i) columns += entries.row(i);
  columns /= static_cast<float>(m.rows());
  for (int i = 0; i < m.rows(); ++i) entries.row(i).array() -= columns.array() + rows[i];
  entries.diagonal().setZero();
}

Eigen::VectorXd row_products(const Matrix& x, const Matrix& y) {
  return view(x).cwiseProduct(view(y)).rowwise().sum().cast<double>();
}

/// Paths one edge longer than `paths`, without what `edges` explains.
Matrix extended(const Adjacency& graph, const Matrix& paths, const Matrix& edges) {
  Matrix longer(graph.size(), graph.size());
  poll();
  if (graph.weights.empty()) {
    numeric::multiply(graph, paths, longer);
  } else {
    numeric::multiply(edges, paths, longer);
  }
  centre(longer);
  const double norm = row_products(edges, edges).sum();
  if (norm > 0)
    view(longer) -= static_cast<float>(row_products(longer, edges).sum() / norm) * view(edges);
  return longer;
}

/// Gram–Schmidt, to variance 1. A column that the earlier ones explain, as the constant explains
/// the degrees of a regular graph, becomes zero.
void orthonormalise(Eigen::MatrixXd& columns) {
  constexpr double negligible = 1e-8;
  const auto n = static_cast<double>(columns.rows());
  for (int k = 0; k < columns.cols(); ++k) {
    const double before = columns.col(k).squaredNorm();
    for (int j = 0; j < k; ++j)
      columns.col(k) -= columns.col(k).dot(columns.col(j)) / n * columns.col(j);
    const double after = columns.col(k).squaredNorm();
    columns.col(k) *= after > negligible * before ? std::sqrt(n / after) : 0;
  }
}

}  // namespace

Matrix count_cycles(const Adjacency& graph) {
  // The first four are what the iteration finds by itself.
  enum Feature { constant, degree, degree_squared, neighbours_degrees, three, four, five, count };
  const Vertex n = graph.size();
  const double mean = graph.weights.empty() ? mean_degree(graph) : 0;
  Eigen::MatrixXd features = Eigen::MatrixXd::Zero(n, count);
  Matrix edges(n, n);
  for (Vertex u = 0; u < n; ++u) {
    for_each_arc(graph, u, [&](Vertex x, float weight) { edges(u, x) = weight; });
    const double excess = view(edges).row(u).sum() - mean;
    features(u, constant) = 1;
    features(u, degree) = excess;
    features(u, degree_squared) = excess * excess;
    for_each_arc(graph, u, [&](Vertex x, float weight) {
      features(x, neighbours_degrees) += weight * excess;
    });
  }
  centre(edges);
  const Matrix paths = extended(graph, edges, edges);
  features.col(three) = row_products(edges, paths);
  features.col(four) = row_products(paths, paths);
  features.col(five) = row_products(paths, extended(graph, paths, edges));
  orthonormalise(features);
  Matrix cycles(count - three, n);
  view(cycles) = features.rightCols(count - three).transpose().cast<float>();
  return cycles;
}

}  // namespace corrmatch::dense
