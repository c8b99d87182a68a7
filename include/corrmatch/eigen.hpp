// Graphs from Eigen's dense and sparse matrices. Only this header needs Eigen.
#pragma once

#include <Eigen/SparseCore>
#include <utility>
#include <vector>

#include "corrmatch/adjacency_matrix.hpp"

namespace corrmatch {

template <class Derived>
AdjacencyMatrix adjacency_matrix(const Eigen::DenseBase<Derived>& matrix) {
  AdjacencyMatrix result(matrix.rows(), matrix.cols());
  const auto& values = matrix.derived().eval();
  for (Eigen::Index row = 0; row < values.rows(); ++row) {
    for (Eigen::Index column = 0; column < values.cols(); ++column) {
      result.add(column, static_cast<double>(values(row, column)));
    }
    result.end_row();
  }
  return result;
}

template <class Derived>
AdjacencyMatrix adjacency_matrix(const Eigen::SparseMatrixBase<Derived>& matrix) {
  // Each change of storage order sorts the entries, which some of Eigen's results leave unsorted.
  using Scalar = typename Derived::Scalar;
  using Index = typename Derived::StorageIndex;
  using ByRows = Eigen::SparseMatrix<Scalar, Eigen::RowMajor, Index>;
  const ByRows rows = Eigen::SparseMatrix<Scalar, Eigen::ColMajor, Index>(matrix.derived());
  AdjacencyMatrix result(rows.rows(), rows.cols(), rows.nonZeros());
  for (Eigen::Index row = 0; row < rows.rows(); ++row) {
    for (typename ByRows::InnerIterator entry(rows, row); entry; ++entry) {
      result.add(entry.col(), static_cast<double>(entry.value()));
    }
    result.end_row();
  }
  return result;
}

/// The graph whose adjacency matrix this is, by the rules of `AdjacencyMatrix`.
template <class Derived>
Graph make_graph(const Eigen::EigenBase<Derived>& matrix, const MatrixOptions& options = {},
                 Dropped* dropped = nullptr) {
  std::vector<AdjacencyMatrix> layers;
  layers.push_back(adjacency_matrix(matrix.derived()));
  return make_graph(std::move(layers), options, dropped);
}

}  // namespace corrmatch
