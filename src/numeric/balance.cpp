#include "numeric/balance.hpp"

namespace corrmatch::numeric {

void balance(std::span<float> ratios, std::span<const double> rows,
             std::span<const double> columns) {
  constexpr int sweeps = 30;  // Each shrinks the error by about the squared correlation.
  const auto scale = [&](std::size_t first, std::size_t stride, std::span<const double> shares) {
    double mean = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) mean += shares[i] * ratios[first + i * stride];
    const auto factor = static_cast<float>(1 / mean);
    for (std::size_t i = 0; i < shares.size(); ++i) ratios[first + i * stride] *= factor;
  };
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (columns[j] > 0) scale(j, columns.size(), rows);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] > 0) scale(i * columns.size(), 1, columns);
    }
  }
}

}  // namespace corrmatch::numeric
