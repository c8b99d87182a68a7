#pragma once

#include <vector>

#include "numeric/matrix.hpp"

namespace corrmatch::numeric {

/// For each row a column of its own, with the greatest total score. There are at least as many
/// columns as rows. A score of −∞ forbids a pair. Throws `std::invalid_argument` for NaN or +∞, and
/// when every assignment has a forbidden pair.
///
/// Scores without a clear answer can take cubic time. So the work is bounded, which never happens
/// below 1,500 columns, and the rows that are left then take their best free columns.
std::vector<int> assign(const Matrix& scores);

}  // namespace corrmatch::numeric
