#include "numeric/product.hpp"

#include <cblas.h>

#include <algorithm>

namespace corrmatch::numeric {
namespace {

int leading(const Matrix& matrix) { return static_cast<int>(matrix.stride()); }

}  // namespace

void multiply(const Matrix& left, const Matrix& right, Matrix& out, Product how) {
  cblas_sgemm(CblasRowMajor, how.transpose_left ? CblasTrans : CblasNoTrans,
              how.transpose_right ? CblasTrans : CblasNoTrans, out.rows(), out.columns(),
              how.transpose_left ? left.rows() : left.columns(), how.scale, left.row(0),
              leading(left), right.row(0), leading(right), how.keep, out.row(0), leading(out));
}

void transpose(const Matrix& in, Matrix& out) {
  constexpr int band = 64;  // Columns whose rows of `out` stay in the first cache.
#pragma omp parallel for schedule(static) if (in.rows() > 128)
  for (int j = 0; j < in.columns(); j += band) {
    cblas_somatcopy(CblasRowMajor, CblasTrans, in.rows(), std::min(band, in.columns() - j), 1,
                    in.row(0) + j, leading(in), out.row(j), leading(out));
  }
}

}  // namespace corrmatch::numeric
