// LAPACK's divide and conquer is several times faster than Eigen's QR iteration at 200 sets, and
// OpenBLAS brings it along, though with no header.
#include "engines/sets/algebra.hpp"

#include <cstddef>
#include <stdexcept>
#include <utility>

extern "C" void ssyevd_(const char* job, const char* triangle, const int* size, float* matrix,
                        const int* stride, float* values, float* work, const int* work_size,
                        int* indices, const int* indices_size, int* status, std::size_t job_length,
                        std::size_t triangle_length);

namespace corrmatch::sets {
namespace {

Spectrum solve(Matrix symmetric, char job) {
  const int size = symmetric.rows();
  const int stride = static_cast<int>(symmetric.stride());
  const int work_size = 1 + 70 * size + 2 * size * size;  // The least allowed, and room for blocks.
  const int indices_size = 3 + 5 * size;
  std::vector<float> values(size);
  std::vector<float> work(work_size);
  std::vector<int> indices(indices_size);
  int status = 0;
  if (size > 0) {
    ssyevd_(&job, "L", &size, symmetric.row(0), &stride, values.data(), work.data(), &work_size,
            indices.data(), &indices_size, &status, 1, 1);
  }
  if (status != 0) throw std::runtime_error("an eigendecomposition did not converge");
  return {std::move(values), std::move(symmetric)};
}

}  // namespace

Matrix product(const Matrix& left, const Matrix& right, numeric::Product how) {
  Matrix out(how.transpose_left ? left.columns() : left.rows(),
             how.transpose_right ? right.rows() : right.columns());
  const int inner = how.transpose_left ? left.rows() : left.columns();
  if (out.rows() > 0 && out.columns() > 0 && inner > 0) numeric::multiply(left, right, out, how);
  return out;
}

Matrix mean_products(const Matrix& left, const Matrix& right) {
  return product(left, right,
                 {.scale = 1 / static_cast<float>(left.rows()), .transpose_left = true});
}

std::vector<float> column_means(const Matrix& matrix) {
  std::vector<float> means(matrix.columns());
  for (int v = 0; v < matrix.rows(); ++v) {
    const float* row = matrix.row(v);
    for (std::size_t k = 0; k < means.size(); ++k) means[k] += row[k];
  }
  for (float& mean : means) mean /= static_cast<float>(matrix.rows());
  return means;
}

Spectrum decompose(Matrix symmetric) { return solve(std::move(symmetric), 'V'); }

std::vector<float> eigenvalues(Matrix symmetric) { return solve(std::move(symmetric), 'N').values; }

}  // namespace corrmatch::sets
