// Graphs from matrices, against the matrices themselves.
#include <limits>

#include "corrmatch/eigen.hpp"
#include "graph/random.hpp"
#include "support/catch.hpp"

namespace corrmatch {
namespace {

Eigen::MatrixXd dense_of(const Adjacency& rows) {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(rows.size(), rows.size());
  for (Vertex u = 0; u < rows.size(); ++u) {
    for (const Vertex v : rows.neighbours(u)) matrix(u, v) = rows.weight(rows.find(u, v));
  }
  return matrix;
}

void check_holds(const Graph& graph, Eigen::MatrixXd matrix) {
  matrix.diagonal().setZero();
  CHECK(graph.directed == (matrix != matrix.transpose()));
  CHECK(graph.weighted == (matrix.array() != 0 && matrix.array() != 1).any());
  CHECK(dense_of(graph.layers.at(0).out) == matrix);
  CHECK(dense_of(graph.layers.at(0).in) == matrix.transpose());
  const Eigen::MatrixXd either = matrix.cwiseAbs() + matrix.cwiseAbs().transpose();
  CHECK(dense_of(graph.skeleton) == either.cwiseSign());
}

TEST_CASE("a graph holds its matrix, dense or sparse, and tells direction and weight from it") {
  Random random(1, 0);
  for (int trial = 0; trial < 400; ++trial) {
    const int n = 1 + random.below(6);
    const auto entry = [&] {
      return random.chance(0.5) ? 0 : trial % 2 == 0 ? 1 : random.below(4) - 1;
    };
    Eigen::MatrixXd matrix(n, n);
    for (int u = 0; u < n; ++u) {
      for (int v = 0; v <= u; ++v) matrix(u, v) = matrix(v, u) = entry();
    }
    for (int i = 0; i < trial % 3; ++i) matrix(random.below(n), random.below(n)) = entry();
    Dropped dropped;
    check_holds(make_graph(matrix, {}, &dropped), matrix);
    CHECK(dropped.self_loops == (matrix.diagonal().array() != 0).count());
    const Eigen::SparseMatrix<double> sparse = matrix.sparseView();
    check_holds(make_graph(sparse), matrix);
    check_holds(make_graph(sparse.transpose()), matrix.transpose());
  }
}

TEST_CASE("options replace what the matrix says") {
  const Eigen::MatrixXd arcs{{0, 2}, {3, 0}};
  const Eigen::MatrixXd edge{{0, 1}, {1, 0}};
  CHECK(dense_of(make_graph(arcs, {.directed = false}).layers[0].out) == 5 * edge);
  CHECK(dense_of(make_graph(arcs, {.weighted = false}).layers[0].out) == edge);
  CHECK(make_graph(edge, {.directed = true}).edges() == 2);
  CHECK(make_graph(edge, {.weighted = true}).weighted);
}

TEST_CASE("unusable matrices are refused") {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(2, 3);
  CHECK_THROWS_AS(make_graph(matrix), InputError);
  matrix.setZero(2, 2);
  for (const double value : {std::numeric_limits<double>::quiet_NaN(), 1e300}) {
    matrix(1, 0) = value;
    CHECK_THROWS_WITH(make_graph(matrix),
                      "the matrix's entry (1, 0) is not finite in single precision");
  }
  AdjacencyMatrix rows(3, 3);
  rows.add(2, 1);
  CHECK_THROWS_AS(rows.add(1, 1), InputError);
  CHECK_THROWS_AS(rows.add(3, 1), InputError);
  CHECK_THROWS_AS(make_graph({rows}), InputError);
}

TEST_CASE("random numbers are those of Random123's Philox4x64-10") {
  CHECK(Random(0, 0).bits() == 0x16554d9eca36314cU);
}

}  // namespace
}  // namespace corrmatch
