#pragma once

#include <span>

namespace corrmatch::numeric {

/// Sinkhorn scaling of a small table of likelihood ratios, stored by rows. Each row and column gets
/// the mean 1 under the other's shares, unless its own share is 0.
void balance(std::span<float> ratios, std::span<const double> rows,
             std::span<const double> columns);

}  // namespace corrmatch::numeric
