// Learning from pairs of vertices how far partners agree on each column.
#pragma once

#include "corrmatch/result.hpp"
#include "model/agreement.hpp"

namespace corrmatch {

/// A guess from which to begin. A bold one expects noise in every value, and no useless column.
Agreements guess_agreements(const Columns& table, bool bold);

/// The agreements of greatest likelihood for the pairs, on the `wanted` columns.
Agreements fit_agreements(const Columns& table, std::span<const Pair> pairs,
                          const std::vector<bool>& wanted);

/// The log likelihood ratio of a column's best agreement on the pairs, against none.
double agreement_evidence(const Columns& table, std::size_t column, std::span<const Pair> pairs);

/// Each column's agreement, and its mean evidence for these pairs.
std::vector<AttributeFit> describe_agreements(const Columns& table, const Agreements& agreements,
                                              std::span<const Pair> pairs);

/// As plain numbers, for messages and stores. They are none if they do not fit the table.
std::vector<double> packed(const Agreements& agreements);
std::optional<Agreements> unpacked(const Columns& table, std::span<const double> numbers);

}  // namespace corrmatch
